set(page "${PROJECT_SOURCE_DIR}/docs/recipes.md")
set(code "${CMAKE_CURRENT_BINARY_DIR}/page.c")
add_custom_command(OUTPUT "${code}" DEPENDS "${page}" Extract.cmake VERBATIM
                   COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DOUTPUT=${code}"
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/Extract.cmake")
set_source_files_properties("${code}" PROPERTIES COMPILE_OPTIONS
                            "-Wall;-Wextra;-Wno-unused-parameter;-pedantic;-Werror")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_suite(doc-recipes SOURCES ${sources} "${code}" LINK ae-wheel-epoll LABELS short sanitizer thread)
target_include_directories(doc-recipes PRIVATE .)
