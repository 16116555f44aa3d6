# Tests of how much work and memory the library takes, as counts. None of them reads a real clock.
if(AE_INSTRUMENTED)
    return()
endif()

foreach(queue IN LISTS AE_QUEUES)
    add_suite(memory-${queue} memory.c $<TARGET_OBJECTS:ae-${queue}-epoll>)
endforeach()

# The queues that promise bounded work. A file that is named after one runs on that one alone.
set(queues fifo heap rbtree skiplist wheel)
foreach(queue IN LISTS queues)
    set(queues_of_${queue} ${queue})
    # The compiler makes each basic block of this build call steps.c.
    add_library(ae-${queue}-counted OBJECT counted.c)
    ae_configure(ae-${queue}-counted ${queue} epoll)
    target_compile_options(ae-${queue}-counted PRIVATE -O1 -fsanitize-coverage=trace-pc)
    target_include_directories(ae-${queue}-counted PRIVATE "${AE_INCLUDE_DIR}")
endforeach()
set(queues_of_tuning heap wheel)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(TRANSFORM suites REPLACE "[.]c$" "")
list(REMOVE_ITEM suites counted memory steps)
foreach(suite IN LISTS suites)
    if(NOT DEFINED queues_of_${suite})
        set(queues_of_${suite} ${queues})
    endif()
    foreach(queue IN LISTS queues_of_${suite})
        add_suite(${suite}-${queue} ${suite}.c steps.c $<TARGET_OBJECTS:ae-${queue}-counted>)
    endforeach()
endforeach()
