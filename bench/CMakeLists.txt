enable_language(CXX)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
# Static where the package allows, so that no peer pays for calls through the PLT.
find_library(LIBEVENT_LIBRARY NAMES libevent_core.a event_core REQUIRED)
find_library(LIBEV_LIBRARY NAMES libev.a ev REQUIRED)
find_library(LIBUV_LIBRARY NAMES libuv_a.a libuv.a uv REQUIRED)

set(CMAKE_CXX_STANDARD 17)
include_directories(harness "${AE_INCLUDE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp workloads/*.cpp engines/lib*.cpp)
add_executable(harness ${sources})
# libevent goes first: libev has an emulation of it under the same names.
target_link_libraries(harness PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json
                      ${CSV_LIBRARY} ${LIBEVENT_LIBRARY} ${LIBEV_LIBRARY} ${LIBUV_LIBRARY}
                      Threads::Threads ${CMAKE_DL_LIBS})

string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}" flags)
set(compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
file(CONFIGURE OUTPUT toolchain.txt CONTENT "@compiler@\n@flags@\n" @ONLY)

# One binary holds every queue, so each copy of the library gets its own public names.
file(READ ../ae/ae.h header)
string(REGEX MATCHALL "ae[A-Z][A-Za-z]*\\(" calls "${header}")
list(TRANSFORM calls REPLACE "\\(" "")
list(REMOVE_DUPLICATES calls)
foreach(queue IN LISTS AE_QUEUES)
    if(queue MATCHES "^lib(ev|uv|event)$")
        message(FATAL_ERROR "timers/${queue}: the benchmark has a peer of that name.")
    endif()
    list(FIND AE_QUEUES ${queue} number)
    add_library(engine-${queue} OBJECT engines/ae_copy.c engines/ae.cpp)
    ae_configure(engine-${queue} ${queue} epoll)
    foreach(call IN LISTS calls ITEMS aeExactNearest)
        target_compile_definitions(engine-${queue} PRIVATE ${call}=${call}${number})
    endforeach()
    target_link_libraries(harness PRIVATE engine-${queue})
endforeach()
