foreach(name timer echo proxy poll_loop)
    if(TARGET example-${name})
        add_test(NAME example-${name} COMMAND "${PROJECT_SOURCE_DIR}/scripts/python"
                                              "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
        set_property(TEST example-${name} PROPERTY ENVIRONMENT "EXAMPLE=$<TARGET_FILE:example-${name}>")
        label_test(example-${name} example-${name} short sanitizer)
    endif()
endforeach()
