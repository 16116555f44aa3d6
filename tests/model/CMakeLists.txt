file(GLOB model_sources CONFIGURE_DEPENDS *.c)
list(FILTER model_sources EXCLUDE REGEX "/(fuzz|inspect|one_unit|seeded|soak)[.]c$")
add_library(test_model OBJECT ${model_sources})
target_link_libraries(test_model PUBLIC test_system)
target_compile_options(test_model PRIVATE ${as_shipped})

# The test model-`name`, on the objects ae-`name`-inspected.
function(add_model_test name queue tuning)
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    add_library(ae-${name}-inspected OBJECT "${here}/inspect.c")
    ae_configure(ae-${name}-inspected ${queue} epoll)
    target_compile_definitions(ae-${name}-inspected PRIVATE AE_TUNING=${tuning} AE_DEBUG)
    target_compile_options(ae-${name}-inspected PRIVATE -UNDEBUG)
    target_include_directories(ae-${name}-inspected PRIVATE "${AE_INCLUDE_DIR}")
    add_suite(model-${name} "${here}/seeded.c" $<TARGET_OBJECTS:test_model>
              $<TARGET_OBJECTS:ae-${name}-inspected>)
endfunction()

function(add_model_tests queue)
    add_model_test(${queue} ${queue} 1)
    add_model_test(${queue}-untuned ${queue} 0)
endfunction()

foreach(queue IN LISTS AE_QUEUES)
    add_model_tests(${queue})

    add_suite(soak-${queue} soak.c $<TARGET_OBJECTS:ae-${queue}-epoll>)
    set_tests_properties(soak-${queue} PROPERTIES LABELS plain-build)

    if(AE_BUILD_FUZZERS)
        add_executable(fuzz-${queue} fuzz.c $<TARGET_OBJECTS:test_model>
                       $<TARGET_OBJECTS:ae-${queue}-inspected>)
        target_link_libraries(fuzz-${queue} PRIVATE test_system)
        target_link_options(fuzz-${queue} PRIVATE -fsanitize=fuzzer)
        target_compile_options(ae-${queue}-inspected PRIVATE -fsanitize=fuzzer-no-link)
        add_dependencies(fuzzers fuzz-${queue})
        add_test(NAME fuzz-${queue} COMMAND fuzz-${queue} -seed=1 -runs=4000 -max_len=600 -len_control=0)
    endif()
endforeach()

# The optimiser sees the caller and the library together, and may act on strict aliasing.
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/one_unit.c")
    add_suite(one-unit-wheel one_unit.c)
    ae_configure(one-unit-wheel wheel epoll)
    target_compile_options(one-unit-wheel PRIVATE -O2 -fstrict-aliasing)
endif()
