option(AE_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_C_STANDARD 99)
list(APPEND AE_QUEUES ${AE_TIMER_LABEL}) # it may be a folder from elsewhere
list(REMOVE_DUPLICATES AE_QUEUES)

# The library is compiled dozens of times here, and that takes longer than the tests do.
add_compile_options($<$<CONFIG:Release>:-O1>)
set(as_shipped $<$<CONFIG:Release>:-O3>)

# The release preset runs every test. Each other preset builds the target LABEL-tests, and runs the
# tests with that label.
foreach(label short sanitizer thread aliasing fuzz)
    add_custom_target(${label}-tests)
endforeach()

# Gives the test `name`, which runs `target`, the labels that follow. `target` may be empty.
function(label_test name target)
    set_property(TEST ${name} APPEND PROPERTY LABELS ${ARGN})
    if(target)
        foreach(label IN LISTS ARGN)
            add_dependencies(${label}-tests ${target})
        endforeach()
    endif()
endfunction()

# A test that is one program: add_program(name SOURCES ... LINK ... LABELS ...)
function(add_program name)
    cmake_parse_arguments(given "" "" "SOURCES;LINK;LABELS;ARGUMENTS" ${ARGN})
    add_executable(${name} ${given_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(${name} PRIVATE ${given_LINK})
    add_test(NAME ${name} COMMAND ${name} ${given_ARGUMENTS})
    label_test(${name} ${name} ${given_LABELS})
endfunction()

# The same, for cmocka tests on the virtual clock of support/.
function(add_suite name)
    add_program(${name} ${ARGN} LINK test_system test_fixture)
endfunction()

# The library as objects, from ae/ae.c or from a `source` that includes it. Macros may follow.
function(add_variant name source queue poller)
    add_library(${name} OBJECT "${source}")
    ae_configure(${name} ${queue} ${poller})
    target_compile_definitions(${name} PRIVATE ${ARGN})
    target_include_directories(${name} PUBLIC "${AE_INCLUDE_DIR}"
                               PRIVATE "${PROJECT_SOURCE_DIR}/tests/doubles")
endfunction()
set(library "${PROJECT_SOURCE_DIR}/ae/ae.c")

# The queues that differ most when they are not tuned get that build in the short run too.
set(untuned_labels_of_wheel short sanitizer)
set(untuned_labels_of_heap short sanitizer)

file(GLOB sources CONFIGURE_DEPENDS conformance/*.c model/strands.c)
add_library(test_conformance OBJECT ${sources})
target_link_libraries(test_conformance PUBLIC test_fixture)

# The conformance suite on the objects ae-`variant`. Labels may follow.
function(add_conformance variant)
    add_suite(conformance-${variant} LINK test_conformance ae-${variant} LABELS ${ARGN})
endfunction()

foreach(queue IN LISTS AE_QUEUES)
    add_variant(ae-${queue}-epoll "${library}" ${queue} epoll)
    target_compile_options(ae-${queue}-epoll PRIVATE ${as_shipped})
    add_conformance(${queue}-epoll short sanitizer)
    add_test(NAME valgrind-${queue} COMMAND valgrind --quiet --error-exitcode=9 --leak-check=full
                                            $<TARGET_FILE:conformance-${queue}-epoll>)
    add_program(threads-${queue} SOURCES threads.c LABELS short sanitizer thread
                LINK ae-${queue}-epoll PkgConfig::cmocka Threads::Threads)

    add_variant(ae-${queue}-untuned "${library}" ${queue} epoll AE_TUNING=0)
    add_conformance(${queue}-untuned ${untuned_labels_of_${queue}})

    # The pair gets no flag but the strictest standard.
    set(pair "${CMAKE_CURRENT_BINARY_DIR}/amalgamation-${queue}")
    ae_amalgamate("${pair}" ${queue} "" "" OFF)
    add_library(ae-${queue}-amalgamation OBJECT "${pair}/ae.c")
    target_compile_options(ae-${queue}-amalgamation PRIVATE -std=c99 -pedantic-errors)
    add_conformance(${queue}-amalgamation)
    add_test(NAME exports-${queue} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/exports"
                                           $<TARGET_OBJECTS:ae-${queue}-amalgamation>)
endforeach()
foreach(test conformance-wheel-amalgamation exports-wheel)
    label_test(${test} conformance-wheel-amalgamation short)
endforeach()

# A queue never meets the poller, so one queue is enough for the other pollers.
foreach(poller select kqueue evport)
    add_variant(ae-wheel-${poller} "${library}" wheel ${poller})
    add_conformance(wheel-${poller} short sanitizer)
endforeach()
foreach(error ENOSYS EPERM)
    add_test(NAME conformance-wheel-epoll-${error} COMMAND conformance-wheel-epoll ${error})
    label_test(conformance-wheel-epoll-${error} conformance-wheel-epoll short sanitizer)
endforeach()

add_subdirectory(support)
add_subdirectory(model)
if(CMAKE_CROSSCOMPILING) # the rest needs programs and libraries of this machine
    return()
endif()
foreach(folder commands examples hiredis hosts packaging recipes trace work)
    add_subdirectory(${folder})
endforeach()

add_test(NAME pictures COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/pictures/check")
label_test(pictures "" short)
add_test(NAME need-packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/need-packages")
label_test(need-packages "" short)
