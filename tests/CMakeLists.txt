option(AE_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(AE_INSTRUMENTED "Leave out builds that show a sanitizer nothing new" OFF)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_C_STANDARD 99)
list(APPEND AE_QUEUES ${AE_TIMER_LABEL}) # it may be a folder from elsewhere
list(REMOVE_DUPLICATES AE_QUEUES)

# The library is compiled some seventy times here, and that takes longer than the tests do.
add_compile_options($<$<CONFIG:Release>:-O1>)
set(as_shipped $<$<CONFIG:Release>:-O3>)

# Tests labelled plain-build are left out of the sanitizer and coverage presets.
function(add_plain_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS plain-build)
endfunction()

file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.c model/strands.c)
add_library(test_conformance OBJECT ${conformance_sources})
target_link_libraries(test_conformance PUBLIC test_fixture)

function(add_suite name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(${name} PRIVATE test_system test_fixture)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# The conformance suite on the objects ae-`queue`-`variant`.
function(add_conformance_suite queue variant)
    add_suite(conformance-${queue}-${variant} $<TARGET_OBJECTS:test_conformance>
              $<TARGET_OBJECTS:ae-${queue}-${variant}>)
endfunction()

function(add_variant queue variant poller)
    add_library(ae-${queue}-${variant} OBJECT "${PROJECT_SOURCE_DIR}/ae/ae.c")
    ae_configure(ae-${queue}-${variant} ${queue} ${poller})
    target_include_directories(ae-${queue}-${variant} PRIVATE "${PROJECT_SOURCE_DIR}/tests/doubles")
    add_conformance_suite(${queue} ${variant})
endfunction()

function(add_conformance_tests queue)
    add_variant(${queue} epoll epoll)
    add_variant(${queue} untuned epoll)
    target_compile_definitions(ae-${queue}-untuned PRIVATE AE_TUNING=0)
endfunction()

add_custom_target(threads)
add_custom_target(fuzzers)

foreach(queue IN LISTS AE_QUEUES)
    add_conformance_tests(${queue})
    target_compile_options(ae-${queue}-epoll PRIVATE ${as_shipped})
    add_plain_test(valgrind-${queue} valgrind --quiet --error-exitcode=9 --leak-check=full
                   $<TARGET_FILE:conformance-${queue}-epoll>)

    add_executable(threads-${queue} threads.c $<TARGET_OBJECTS:ae-${queue}-epoll>)
    target_include_directories(threads-${queue} PRIVATE "${AE_INCLUDE_DIR}")
    target_link_libraries(threads-${queue} PRIVATE PkgConfig::cmocka Threads::Threads)
    add_dependencies(threads threads-${queue})
    add_test(NAME threads-${queue} COMMAND threads-${queue})

    if(NOT AE_INSTRUMENTED)
        # The pair gets no flag but the strictest standard.
        set(pair "${CMAKE_CURRENT_BINARY_DIR}/amalgamation-${queue}")
        ae_amalgamate("${pair}" ${queue} "" "" OFF)
        add_library(ae-${queue}-amalgamation OBJECT "${pair}/ae.c")
        target_compile_options(ae-${queue}-amalgamation PRIVATE -std=c99 -pedantic-errors)
        add_conformance_suite(${queue} amalgamation)
        add_plain_test(exports-${queue} "${CMAKE_CURRENT_SOURCE_DIR}/packaging/exports"
                       $<TARGET_OBJECTS:ae-${queue}-amalgamation>)
    endif()
endforeach()

# A queue never meets the poller, so one queue is enough for the other pollers.
foreach(poller select kqueue evport)
    add_variant(wheel ${poller} ${poller})
endforeach()
foreach(error ENOSYS EPERM)
    add_test(NAME conformance-wheel-epoll-${error} COMMAND conformance-wheel-epoll ${error})
endforeach()

if(CMAKE_CROSSCOMPILING) # the other folders need programs and libraries of this machine
    set(parts model/CMakeLists.txt support/CMakeLists.txt)
else()
    file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
endif()
foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()

include(CheckFunctionExists)
check_function_exists(epoll_pwait2 AE_LIBC_HAS_EPOLL_PWAIT2)
if(NOT AE_LIBC_HAS_EPOLL_PWAIT2)
    target_sources(test_system PRIVATE cross/pwait2.c)
    target_link_options(test_system INTERFACE LINKER:--wrap=syscall)
endif()
