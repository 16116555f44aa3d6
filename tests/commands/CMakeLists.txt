# The commands, as a user runs them. They build the harness themselves, in build/bench.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py ../harness/test_*.py ../report/test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)[.]py$" "\\1-\\2" name "${script}")
    add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/scripts/python" "${script}")
    set_property(TEST ${name} PROPERTY COST 100) # the longest go first, so that none runs on alone
    file(STRINGS "${script}" browser REGEX "^(from|import) (browser|selenium)")
    if(NOT name MATCHES "-slow_" AND NOT browser)
        label_test(${name} "" short)
    endif()
endforeach()

if(AE_BUILD_FUZZERS) # the page's commands fuzz its queue
    add_test(NAME new-queue COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/new-queue")
    set_property(TEST new-queue PROPERTY COST 100)
    label_test(new-queue "" fuzz)
endif()
