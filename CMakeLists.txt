cmake_minimum_required(VERSION 3.21)
project(ae-timers VERSION 1.2.0 LANGUAGES C
        DESCRIPTION "The ae event loop, with a timer queue chosen at build time")

include(cmake/Queues.cmake)
include(cmake/Library.cmake)
ae_find_queues()
# A dialect is a header with a version in its name.
file(GLOB AE_HOSTS RELATIVE "${PROJECT_SOURCE_DIR}/ae/hosts" ae/hosts/[a-z]*-*.h)
list(TRANSFORM AE_HOSTS REPLACE "[.]h$" "")

set(AE_TIMER wheel CACHE STRING "The timer queue: a name under timers/, or the path of a folder")
set(AE_POLLER "" CACHE STRING "epoll, kqueue, select or evport; empty for the system's best")
set(AE_HOST "" CACHE STRING "The program whose ae the amalgamation replaces; empty for none")
set_property(CACHE AE_TIMER PROPERTY STRINGS ${AE_QUEUES})
set_property(CACHE AE_HOST PROPERTY STRINGS "" ${AE_HOSTS})
option(AE_TUNING "Postpone lazily and prefetch; OFF leaves the plain structure" ON)
option(AE_EPOLL_PWAIT2 "Use epoll_pwait2; OFF is for sandboxes that kill the process on it" ON)
option(AE_TRACE "Record timer calls to the file named by AE_TRACE_FILE" OFF)
option(AE_BUILD_TESTS "Build the tests (needs cmocka)" OFF)
option(AE_BUILD_BENCH "Build the benchmark (needs C++17 and google-benchmark)" OFF)
option(AE_BUILD_EXAMPLES "Build the example programs" ${AE_BUILD_TESTS})
option(AE_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo or MinSizeRel" FORCE)
endif()

ae_choose_queue(AE_TIMER_LABEL)
ae_check_name(AE_HOST ${AE_HOSTS})
ae_check_name(AE_POLLER epoll kqueue select evport)
ae_check_poller_exists()

add_library(ae ae/ae.c)
add_library(ae::ae ALIAS ae)
ae_configure(ae ${AE_TIMER_LABEL} "${AE_POLLER}")
set_target_properties(ae PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET default)
target_compile_definitions(ae PRIVATE $<$<BOOL:${AE_TRACE}>:AE_TRACE> AE_TUNING=$<BOOL:${AE_TUNING}>
                                      $<$<NOT:$<BOOL:${AE_EPOLL_PWAIT2}>>:AE_EPOLL_PWAIT2=0>)
# Lets one public function inline another in position-independent code.
target_compile_options(ae PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# Unwind tables, so that a C++ exception can pass from a callback to the loop's caller.
target_compile_options(ae PRIVATE $<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-fexceptions>)

# Copies, so that the private headers beside ae.h cannot shadow a host's own clock.h or loop.h.
# The one of ae.h has the other pasted in, and so stands alone.
set(AE_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include/ae")
configure_file(timers/ae_timer_queue.h "${AE_INCLUDE_DIR}/ae_timer_queue.h" COPYONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ae/ae.h)
file(READ timers/ae_timer_queue.h queue_header)
file(READ ae/ae.h loop_header)
string(REGEX REPLACE "#include \"../timers/[^\n]*\n" "${queue_header}" loop_header "${loop_header}")
file(CONFIGURE OUTPUT "${AE_INCLUDE_DIR}/ae.h" CONTENT "@loop_header@" @ONLY)
target_include_directories(ae INTERFACE "$<BUILD_INTERFACE:${AE_INCLUDE_DIR}>"
                                        "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")

ae_amalgamate("${PROJECT_BINARY_DIR}/amalgamation" ${AE_TIMER_LABEL} "${AE_POLLER}" "${AE_HOST}"
              "${AE_TRACE}")
if(NOT TARGET amalgamate) # a host project may have its own
    add_custom_target(amalgamate DEPENDS "${PROJECT_BINARY_DIR}/amalgamation/ae.c")
endif()

if(AE_INSTALL)
    include(cmake/Install.cmake)
endif()
if(AE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(AE_BUILD_BENCH)
    add_subdirectory(bench)
endif()
if(AE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
