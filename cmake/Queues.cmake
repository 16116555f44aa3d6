# Finds queues, under timers/ or anywhere else. Each has a label, which is safe in a target's name.
# The global property "ae queue LABEL" is the file to include for the queue.

# Sets `result` to the name of the one .c file in `folder`. Errors call the folder `shown`.
function(ae_find_source result folder shown)
    file(GLOB sources LIST_DIRECTORIES false RELATIVE "${folder}" "${folder}/[!.]*.c")
    list(LENGTH sources count)
    if(NOT count EQUAL 1)
        message(FATAL_ERROR "A queue's folder must have exactly one .c file. This has ${count}:\n"
                            "  ${shown}")
    endif()
    file(STRINGS "${folder}/${sources}" old_interface REGEX "queueInit *[(].*TimerStore")
    if(old_interface)
        message(FATAL_ERROR "This queue is for version 1.0. CHANGELOG.md says how to port it:\n"
                            "  ${shown}")
    endif()
    set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Sets AE_QUEUES to the names of the folders under timers/, which are also their labels.
function(ae_find_queues)
    set(timers "${PROJECT_SOURCE_DIR}/timers")
    file(GLOB queues CONFIGURE_DEPENDS RELATIVE "${timers}" "${timers}/[!.]*/[!.]*.c")
    list(TRANSFORM queues REPLACE "/.*" "")
    foreach(queue IN LISTS queues)
        if(NOT queue MATCHES "^[A-Za-z0-9][A-Za-z0-9_-]*$")
            message(FATAL_ERROR "timers/${queue}: a queue's name takes letters, digits, _ and -")
        endif()
        ae_find_source(source "${timers}/${queue}" "timers/${queue}")
        set_property(GLOBAL PROPERTY "ae queue ${queue}" "${queue}/${source}")
    endforeach()
    set(AE_QUEUES "${queues}" PARENT_SCOPE)
endfunction()

# Fills the new folder `to` with links to all that is in `from`.
function(ae_link_entries from to)
    file(REMOVE_RECURSE "${to}")
    file(MAKE_DIRECTORY "${to}")
    file(GLOB watched CONFIGURE_DEPENDS "${from}/[!.]*.[ch]") # a new source runs CMake again
    file(GLOB entries RELATIVE "${from}" "${from}/[!.]*")
    string(REGEX REPLACE "[^;]*[][][^;]*" "" entries "${entries}") # a bracket would break the list
    foreach(entry ${entries})
        file(CREATE_LINK "${from}/${entry}" "${to}/${entry}" SYMBOLIC)
    endforeach()
endfunction()

# Adds the queue in `folder`, an absolute path, and sets `result` to its label.
#
# The folder compiles as if it lay under timers/, so that "../queue.h" is ours: the build tree gets a
# timers/ of links, with the folder in it. Compilers and build tools never see the folder's own
# path, so that may have any characters.
function(ae_add_folder result folder)
    string(MD5 hash "${folder}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(links "${PROJECT_BINARY_DIR}/queues/${hash}")
    file(MAKE_DIRECTORY "${links}")
    file(CREATE_LINK "${folder}" "${links}/original" SYMBOLIC)
    if(NOT IS_DIRECTORY "${links}/original")
        message(FATAL_ERROR "This is not a folder:\n  ${folder}")
    endif()
    ae_find_source(source "${links}/original" "${folder}")

    string(REGEX MATCH "([^/]*)/*$" name "${folder}")
    set(name "${CMAKE_MATCH_1}")
    string(REGEX REPLACE "[^A-Za-z0-9_-]" "_" label "${name}")
    get_property(taken GLOBAL PROPERTY "ae queue ${label}" SET)
    if(taken)
        string(APPEND label "-${hash}")
    endif()
    ae_link_entries("${PROJECT_SOURCE_DIR}/timers" "${links}/timers")
    ae_link_entries("${links}/original" "${links}/timers/${label}")
    string(REGEX REPLACE "[^A-Za-z0-9_.-]" "_" plain_source "${source}")
    file(CREATE_LINK "${links}/original/${source}" "${links}/timers/${label}/${plain_source}" SYMBOLIC)

    # Whatever else the queue includes from "../" is a neighbour of its own.
    file(GLOB parts "${links}/timers/${label}/*.[ch]")
    foreach(part IN LISTS parts)
        file(STRINGS "${part}" neighbours REGEX "^ *# *include *\"[.][.]/")
        list(TRANSFORM neighbours REPLACE "^[^\"]*\"[.][.]/([^/\"]+).*" "\\1")
        foreach(neighbour IN LISTS neighbours)
            if(NOT EXISTS "${links}/timers/${neighbour}")
                file(CREATE_LINK "../original/../${neighbour}" "${links}/timers/${neighbour}" SYMBOLIC)
            endif()
        endforeach()
    endforeach()

    string(REGEX REPLACE "[\\\"?]" "\\\\\\0" name "${name}") # as a C string
    file(CONFIGURE OUTPUT "${links}/queue.c" @ONLY CONTENT [[
#undef AE_QUEUE_NAME
#define AE_QUEUE_NAME "@name@"
#include "timers/@label@/@plain_source@"
]])
    set_property(GLOBAL PROPERTY "ae queue ${label}" "${hash}/queue.c")
    set(${result} "${label}" PARENT_SCOPE)
endfunction()

# Sets `result` to the label of AE_TIMER's queue. A folder's path is made absolute in the cache, since
# a later run of CMake may start somewhere else.
function(ae_choose_queue result)
    if(AE_TIMER IN_LIST AE_QUEUES)
        set(${result} ${AE_TIMER} PARENT_SCOPE)
        return()
    endif()
    # The only way to learn where CMake was started: an untyped entry that becomes a PATH.
    set(AE_STARTED_IN . CACHE UNINITIALIZED "" FORCE)
    set(AE_STARTED_IN . CACHE PATH "")
    file(REAL_PATH "${AE_STARTED_IN}" started_in)
    unset(AE_STARTED_IN CACHE)
    string(REGEX REPLACE "^~/" "$ENV{HOME}/" given "${AE_TIMER}") # a shell leaves -DNAME=~/ alone
    foreach(base "${started_in}" "${CMAKE_SOURCE_DIR}")
        cmake_path(ABSOLUTE_PATH given BASE_DIRECTORY "${base}" OUTPUT_VARIABLE folder)
        if(NOT AE_TIMER STREQUAL "" AND EXISTS "${folder}")
            cmake_path(NORMAL_PATH folder)
            set_property(CACHE AE_TIMER PROPERTY VALUE "${folder}")
            ae_add_folder(label "${folder}")
            set(${result} ${label} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    list(JOIN AE_QUEUES ", " names)
    message(FATAL_ERROR "AE_TIMER is '${AE_TIMER}'. It must be a folder, or one of:\n  ${names}")
endfunction()
