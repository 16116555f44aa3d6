# Tests of how much work and memory the library takes, as counts. None of them reads a real clock.
foreach(queue IN LISTS AE_QUEUES)
    add_suite(memory-${queue} SOURCES memory.c LINK ae-${queue}-epoll LABELS short)
endforeach()

# The queues that promise bounded work. A file that is named after one runs on that one alone.
set(queues fifo heap rbtree skiplist wheel)
foreach(queue IN LISTS queues)
    set(queues_of_${queue} ${queue})
    # The compiler makes each basic block of this build call steps.c.
    add_variant(ae-${queue}-counted counted.c ${queue} epoll)
    target_compile_options(ae-${queue}-counted PRIVATE -O1 -fsanitize-coverage=trace-pc)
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
        add_suite(${suite}-${queue} SOURCES ${suite}.c steps.c LINK ae-${queue}-counted LABELS short)
    endforeach()
endforeach()
