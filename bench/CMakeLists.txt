enable_language(CXX)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_CXX_STANDARD 17)
include_directories(harness)

# The linker sends the engines' clock reads and polls to harness/simulated_clock.cpp.
set(wrap -Wl,--wrap=clock_gettime,--wrap=gettimeofday,--wrap=epoll_wait,--wrap=epoll_pwait)

# The two programs share everything but main and the ends of a span.
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp workloads/*.cpp)
list(FILTER sources EXCLUDE REGEX "/harness/(main|span|counter)[.]cpp$")
file(GLOB peers CONFIGURE_DEPENDS engines/*.cpp)
add_library(workloads OBJECT ${sources} ${peers})
target_link_options(workloads PUBLIC ${wrap})

# A peer's file has a line "// Links: FLAGS". Its library is static, so that the simulated clock
# reaches it. libevent goes before libev, which has an emulation of it under the same names.
list(REVERSE peers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${peers})
foreach(peer IN LISTS peers)
    file(STRINGS "${peer}" links REGEX "^// Links: ")
    string(REPLACE "// Links: " "" links "${links}")
    target_link_libraries(workloads PUBLIC ${links})
endforeach()
target_link_libraries(workloads PUBLIC nlohmann_json::nlohmann_json Threads::Threads
                      ${CMAKE_DL_LIBS})

add_executable(harness harness/main.cpp harness/span.cpp)
target_link_libraries(harness PRIVATE workloads benchmark::benchmark)
add_executable(counter EXCLUDE_FROM_ALL harness/counter.cpp) # needs valgrind's headers
target_link_libraries(counter PRIVATE workloads)
set_target_properties(harness counter PROPERTIES ENABLE_EXPORTS ON)

# No queue is built here. build-engine joins one to an adapter, as a module that the programs load.
foreach(adapter ae class)
    add_library(${adapter}-adapter STATIC adapters/${adapter}.cpp)
    set_target_properties(${adapter}-adapter PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                        VISIBILITY_INLINES_HIDDEN ON)
    add_dependencies(harness ${adapter}-adapter)
endforeach()

string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}" flags)
set(cxx_flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
set(compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
string(REPLACE "'" "'\\''" root "${PROJECT_SOURCE_DIR}")
configure_file(adapters/build-engine.in build-engine @ONLY)
file(CONFIGURE OUTPUT toolchain.txt CONTENT "@compiler@\n@flags@\n" @ONLY)
