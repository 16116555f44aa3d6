option(AE_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_C_STANDARD 99)

# Tests labelled plain-build are left out of the sanitizer and coverage presets.
function(add_plain_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS plain-build)
endfunction()

add_library(test_system OBJECT support/system.c doubles/kqueue.c doubles/port.c)
target_include_directories(test_system PUBLIC support doubles "${AE_INCLUDE_DIR}")
target_compile_definitions(test_system PUBLIC _GNU_SOURCE)
foreach(call clock_gettime epoll_create1 epoll_ctl epoll_pwait2 epoll_wait fcntl kevent kqueue poll
             port_associate port_create port_getn select)
    target_link_options(test_system INTERFACE LINKER:--wrap=${call})
endforeach()

file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.c)
add_library(test_fixture OBJECT support/fixture.c)
add_library(test_conformance OBJECT ${conformance_sources})
add_library(test_model OBJECT model/model.c model/driver.c)
target_link_libraries(test_fixture PUBLIC test_system PkgConfig::cmocka)
target_link_libraries(test_conformance PUBLIC test_fixture)
target_link_libraries(test_model PUBLIC test_system)

function(add_suite name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_system test_fixture)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_custom_target(threads)
add_custom_target(fuzzers)

foreach(queue IN LISTS AE_QUEUES)
    foreach(poller epoll select kqueue evport)
        add_library(ae-${queue}-${poller} OBJECT ../ae/ae.c)
        ae_configure(ae-${queue}-${poller} ${queue} ${poller})
        target_include_directories(ae-${queue}-${poller} PRIVATE doubles)
        add_suite(conformance-${queue}-${poller} $<TARGET_OBJECTS:test_conformance>
                  $<TARGET_OBJECTS:ae-${queue}-${poller}>)
    endforeach()
    foreach(error ENOSYS EPERM)
        add_test(NAME conformance-${queue}-epoll-${error} COMMAND conformance-${queue}-epoll ${error})
    endforeach()
    add_plain_test(valgrind-${queue} valgrind --quiet --error-exitcode=9 --leak-check=full
                   $<TARGET_FILE:conformance-${queue}-epoll>)

    # The pair gets no flag but the strictest standard.
    set(pair "${CMAKE_CURRENT_BINARY_DIR}/amalgamation-${queue}")
    ae_amalgamate("${pair}" ${queue} "" OFF)
    add_library(ae-${queue}-pair OBJECT "${pair}/ae.c")
    target_compile_options(ae-${queue}-pair PRIVATE -std=c99 -pedantic-errors)
    add_suite(conformance-${queue}-amalgamation $<TARGET_OBJECTS:test_conformance>
              $<TARGET_OBJECTS:ae-${queue}-pair>)
    add_plain_test(exports-${queue} "${CMAKE_CURRENT_SOURCE_DIR}/packaging/exports"
                   $<TARGET_OBJECTS:ae-${queue}-pair>)

    add_library(ae-${queue}-inspected OBJECT model/inspect.c)
    ae_configure(ae-${queue}-inspected ${queue} epoll)
    target_include_directories(ae-${queue}-inspected PRIVATE "${AE_INCLUDE_DIR}")
    set(model $<TARGET_OBJECTS:test_model> $<TARGET_OBJECTS:ae-${queue}-inspected>)
    add_suite(model-${queue} model/seeded.c ${model})

    add_suite(soak-${queue} soak.c $<TARGET_OBJECTS:ae-${queue}-epoll>)
    set_tests_properties(soak-${queue} PROPERTIES LABELS plain-build)

    add_executable(threads-${queue} threads.c $<TARGET_OBJECTS:ae-${queue}-epoll>)
    target_include_directories(threads-${queue} PRIVATE "${AE_INCLUDE_DIR}")
    target_link_libraries(threads-${queue} PRIVATE PkgConfig::cmocka Threads::Threads)
    add_dependencies(threads threads-${queue})
    add_test(NAME threads-${queue} COMMAND threads-${queue})

    if(AE_BUILD_FUZZERS)
        add_executable(fuzz-${queue} model/fuzz.c ${model})
        target_link_libraries(fuzz-${queue} PRIVATE test_system)
        target_link_options(fuzz-${queue} PRIVATE -fsanitize=fuzzer)
        target_compile_options(ae-${queue}-inspected PRIVATE -fsanitize=fuzzer-no-link)
        add_dependencies(fuzzers fuzz-${queue})
        add_test(NAME fuzz-${queue} COMMAND fuzz-${queue} -seed=1 -runs=4000 -max_len=600 -len_control=0)
    endif()
endforeach()

add_subdirectory(commands)
add_subdirectory(examples)
add_subdirectory(hiredis)
add_subdirectory(packaging)
add_subdirectory(trace)
