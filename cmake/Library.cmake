# Builds the library with a given queue and poller, as an object or as the amalgamation.

# Stops unless the variable `option` is empty or one of the names after it.
function(ae_check_name option)
    if(NOT "${${option}}" STREQUAL "" AND NOT "${${option}}" IN_LIST ARGN)
        list(JOIN ARGN ", " names)
        message(FATAL_ERROR "${option} is '${${option}}'. The valid names are:\n  ${names}")
    endif()
endfunction()

function(ae_check_poller_exists)
    set(headers_of_epoll sys/epoll.h)
    set(headers_of_kqueue sys/types.h sys/event.h)
    set(headers_of_select sys/select.h)
    set(headers_of_evport port.h)
    if(NOT AE_POLLER STREQUAL "")
        include(CheckIncludeFiles)
        check_include_files("${headers_of_${AE_POLLER}}" AE_HAVE_${AE_POLLER})
        if(NOT AE_HAVE_${AE_POLLER})
            message(FATAL_ERROR "AE_POLLER is '${AE_POLLER}', which this system does not have.")
        endif()
    endif()
endfunction()

# `target` compiles ae/ae.c with the queue `label`. An empty `poller` is the system's best.
function(ae_configure target label poller)
    get_property(source GLOBAL PROPERTY "ae queue ${label}")
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    if(NOT EXISTS "${PROJECT_SOURCE_DIR}/timers/${source}")
        target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/queues")
    endif()
    target_compile_definitions(${target} PRIVATE "AE_QUEUE_NAME=\"${label}\""
                               "AE_QUEUE_SOURCE=\"${source}\"" $<$<CONFIG:Debug>:AE_DEBUG>)
    if(NOT poller STREQUAL "")
        string(TOUPPER "${poller}" poller)
        target_compile_definitions(${target} PRIVATE AE_POLLER_${poller})
    endif()
endfunction()

# Adds the rule that writes both pairs of files in `folder`. `poller` and `host` may be empty.
function(ae_amalgamate folder label poller host trace)
    get_property(source GLOBAL PROPERTY "ae queue ${label}")
    file(GLOB_RECURSE parts "${PROJECT_SOURCE_DIR}/ae/*.[ch]" "${PROJECT_SOURCE_DIR}/timers/*.[ch]")
    if(NOT EXISTS "${PROJECT_SOURCE_DIR}/timers/${source}")
        set(source "${PROJECT_BINARY_DIR}/queues/${source}")
        cmake_path(GET source PARENT_PATH links)
        file(GLOB own_parts "${links}/timers/${label}/*.[ch]" "${links}/timers/${label}/*/*.h")
        list(APPEND parts ${own_parts})
    endif()
    # In a file, so that a changed choice writes the pair again under every generator.
    file(CONFIGURE OUTPUT "${folder}-choices.cmake" @ONLY CONTENT [[
set(QUEUE "@label@")
set(QUEUE_SOURCE [=[@source@]=])
set(POLLER "@poller@")
set(TRACE "@trace@")
set(TUNING "@AE_TUNING@")
set(EPOLL_PWAIT2 "@AE_EPOLL_PWAIT2@")
set(HEADER [=[@AE_INCLUDE_DIR@/ae.h]=])
set(HOST "@host@")
set(VERSION "@PROJECT_VERSION@")
]])
    set(script "${PROJECT_SOURCE_DIR}/cmake/Amalgamate.cmake")
    add_custom_command(OUTPUT "${folder}/ae.c" "${folder}/ae.h" "${folder}/ae_timer_queue.c"
                              "${folder}/ae_timer_queue.h"
                       COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" -P "${script}"
                       DEPENDS ${parts} "${script}" "${folder}-choices.cmake" VERBATIM)
endfunction()
