# The commands, as a user runs them. They build the harness themselves, in build/bench.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py ../harness/test_*.py ../report/test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)[.]py$" "\\1-\\2" name "${script}")
    add_plain_test(${name} "${PROJECT_SOURCE_DIR}/scripts/python" "${script}")
endforeach()

add_plain_test(new-queue "${CMAKE_CURRENT_SOURCE_DIR}/new-queue")
