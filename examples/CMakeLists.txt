include(CheckIncludeFile)
check_include_file(sys/eventfd.h AE_HAVE_EVENTFD)

function(add_example name)
    add_executable(example-${name} ${name}.c ${ARGN})
    set_target_properties(example-${name} PROPERTIES OUTPUT_NAME ${name} C_STANDARD 99)
    target_link_libraries(example-${name} PRIVATE ae::ae)
endfunction()

add_example(timer)
add_example(echo server.c)
if(AE_HAVE_EVENTFD)
    add_example(proxy server.c)
endif()
