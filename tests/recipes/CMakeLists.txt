set(page "${PROJECT_SOURCE_DIR}/docs/recipes.md")
set(code "${CMAKE_CURRENT_BINARY_DIR}/page.c")
add_custom_command(OUTPUT "${code}" DEPENDS "${page}" Extract.cmake VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DOUTPUT=${code}"
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/Extract.cmake")
set_source_files_properties("${code}" PROPERTIES COMPILE_OPTIONS
                            "-Wall;-Wextra;-Wno-unused-parameter;-pedantic;-Werror")

# The name has it run under ThreadSanitizer too.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_suite(threads-recipes ${sources} "${code}" $<TARGET_OBJECTS:ae-wheel-epoll>)
target_include_directories(threads-recipes PRIVATE .)
target_link_libraries(threads-recipes PRIVATE Threads::Threads)
add_dependencies(threads threads-recipes)
