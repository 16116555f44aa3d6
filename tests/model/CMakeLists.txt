file(GLOB model_sources CONFIGURE_DEPENDS *.c)
list(FILTER model_sources EXCLUDE REGEX "/(fuzz|inspect|one_unit|seeded|soak)[.]c$")
add_library(test_model OBJECT ${model_sources})
target_link_libraries(test_model PUBLIC test_system)
target_compile_options(test_model PRIVATE ${as_shipped})

# The test model-`name`, with the library's assertions on. Labels may follow.
function(add_model name queue tuning)
    add_variant(ae-${name}-inspected inspect.c ${queue} epoll AE_TUNING=${tuning} AE_DEBUG)
    target_compile_options(ae-${name}-inspected PRIVATE -UNDEBUG)
    add_suite(model-${name} SOURCES seeded.c LINK test_model ae-${name}-inspected LABELS ${ARGN})
endfunction()

foreach(queue IN LISTS AE_QUEUES)
    add_model(${queue} ${queue} 1 short sanitizer)
    add_model(${queue}-untuned ${queue} 0 ${untuned_labels_of_${queue}})
    add_suite(soak-${queue} SOURCES soak.c LINK ae-${queue}-epoll)

    if(AE_BUILD_FUZZERS)
        add_program(fuzz-${queue} SOURCES fuzz.c LINK test_model test_system ae-${queue}-inspected
                    ARGUMENTS -seed=1 -runs=4000 -max_len=600 -len_control=0 LABELS fuzz)
        target_link_options(fuzz-${queue} PRIVATE -fsanitize=fuzzer)
        target_compile_options(ae-${queue}-inspected PRIVATE -fsanitize=fuzzer-no-link)
    endif()
endforeach()
label_test(soak-wheel soak-wheel short)

# From here on the optimiser sees the callers and the library together, and acts on strict aliasing.
add_library(test_model_lto OBJECT ${model_sources} seeded.c ../conformance/copying.c)
target_link_libraries(test_model_lto PUBLIC test_fixture)
target_compile_options(test_model_lto PUBLIC -O2 -flto -fstrict-aliasing)
target_link_options(test_model_lto PUBLIC -O2 -flto -fstrict-aliasing
                    $<$<C_COMPILER_ID:GNU>:-flto-partition=one>)

foreach(queue IN LISTS AE_QUEUES)
    add_suite(lto-${queue} SOURCES inspect.c LINK test_model_lto LABELS aliasing)
    ae_configure(lto-${queue} ${queue} epoll)
endforeach()
label_test(lto-wheel lto-wheel short)

foreach(level O2 O3)
    add_suite(one-unit-${level} SOURCES one_unit.c LABELS short aliasing)
    ae_configure(one-unit-${level} ${AE_TIMER_LABEL} epoll)
    target_compile_options(one-unit-${level} PRIVATE -${level} -fstrict-aliasing)
endforeach()
