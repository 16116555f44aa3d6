# What stands between the library and the system: a virtual clock, and faults on demand.
add_library(test_system OBJECT system.c ../doubles/kqueue.c ../doubles/port.c)
target_include_directories(test_system PUBLIC . ../doubles "${AE_INCLUDE_DIR}")
target_compile_definitions(test_system PUBLIC _GNU_SOURCE)
target_link_libraries(test_system PUBLIC Threads::Threads)
foreach(call clock_gettime epoll_create1 epoll_ctl epoll_pwait2 epoll_wait eventfd fcntl kevent
             kqueue pipe poll port_associate port_create port_getn read select write)
    target_link_options(test_system INTERFACE LINKER:--wrap=${call})
endforeach()

add_library(test_fixture OBJECT fixture.c)
target_link_libraries(test_fixture PUBLIC test_system PkgConfig::cmocka)

include(CheckFunctionExists)
check_function_exists(epoll_pwait2 AE_LIBC_HAS_EPOLL_PWAIT2)
if(NOT AE_LIBC_HAS_EPOLL_PWAIT2)
    target_sources(test_system PRIVATE ../cross/pwait2.c)
    target_link_options(test_system INTERFACE LINKER:--wrap=syscall)
endif()
