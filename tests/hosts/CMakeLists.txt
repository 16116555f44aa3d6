# Each program is compiled with its dialect's amalgamation as a host would be: with no flag for it.
# `pair` is the amalgamation's object library; linking it also gives its ae.h.
function(add_host_pair pair host poller)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${pair}")
    ae_amalgamate("${folder}" wheel "${poller}" ${host} OFF)
    add_library(${pair} OBJECT "${folder}/ae.c")
    target_include_directories(${pair} PUBLIC "${folder}" ../doubles)
    target_compile_options(${pair} PRIVATE -std=c99 -pedantic -Wall -Wextra -Wconversion -Werror)
endfunction()

foreach(host IN LISTS AE_HOSTS)
    add_host_pair(ae-${host} ${host} "")
    add_executable(host-${host} ${host}.c)
    target_link_libraries(host-${host} PRIVATE ae-${host} PkgConfig::cmocka Threads::Threads)
    target_compile_options(host-${host} PRIVATE -Wall -Wextra -Werror)
    add_test(NAME host-${host} COMMAND host-${host})
endforeach()

add_executable(threads-valkey polling_thread.c)
target_link_libraries(threads-valkey PRIVATE ae-valkey-8.1 PkgConfig::cmocka Threads::Threads)
add_dependencies(threads threads-valkey)
add_test(NAME threads-valkey COMMAND threads-valkey)

# Valkey's three calls, on the virtual clock. Its 8.0 dialect has the types that the fixture expects.
add_executable(host-valkey-polling polling.c)
target_link_libraries(host-valkey-polling PRIVATE ae-valkey-8.0 test_system test_fixture
                                                  Threads::Threads)
add_test(NAME host-valkey-polling COMMAND host-valkey-polling)
