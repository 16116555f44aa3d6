pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)

add_executable(hiredis-adapter adapter.c)
target_link_libraries(hiredis-adapter PRIVATE ae::ae PkgConfig::hiredis PkgConfig::cmocka)
add_test(NAME hiredis-adapter
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with-redis" $<TARGET_FILE:hiredis-adapter>)
label_test(hiredis-adapter hiredis-adapter short sanitizer)
