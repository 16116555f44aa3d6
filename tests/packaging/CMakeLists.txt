file(STRINGS route routes REGEX "^route_.*[(][)] {$")
list(TRANSFORM routes REPLACE "^route_(.*)[(].*" "\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS route)
foreach(route IN LISTS routes)
    add_test(NAME packaging-${route} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/route" ${route})
    set_property(TEST packaging-${route} PROPERTY ENVIRONMENT
                 "CC=${CMAKE_C_COMPILER}" "CMAKE=${CMAKE_COMMAND}" VERSION=${PROJECT_VERSION})
endforeach()
