# Each program is compiled with its dialect's amalgamation as a host would be: with no flag for it.
foreach(host IN LISTS AE_HOSTS)
    set(pair "${CMAKE_CURRENT_BINARY_DIR}/ae-${host}")
    ae_amalgamate("${pair}" wheel "" ${host} OFF)
    add_library(ae-${host} OBJECT "${pair}/ae.c")
    target_include_directories(ae-${host} PUBLIC "${pair}" ../doubles)
    target_link_libraries(ae-${host} INTERFACE PkgConfig::cmocka Threads::Threads)
    target_compile_options(ae-${host} PRIVATE -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror)

    add_program(host-${host} SOURCES ${host}.c LINK ae-${host} LABELS short sanitizer)
    target_compile_options(host-${host} PRIVATE -Wall -Wextra -Werror)
endforeach()

add_program(threads-valkey SOURCES polling_thread.c LINK ae-valkey-8.1 LABELS short sanitizer thread)

# Valkey's three calls, on the virtual clock. Its 8.0 dialect has the types that the fixture expects.
add_suite(host-valkey-polling SOURCES polling.c LINK ae-valkey-8.0 LABELS short sanitizer)
