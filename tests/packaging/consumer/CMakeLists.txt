# A user's project. It takes ae from AE_FOLDER, from AE_URL, or else as an installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(AE_FOLDER)
    add_subdirectory("${AE_FOLDER}" ae)
elseif(AE_URL)
    include(FetchContent)
    FetchContent_Declare(ae GIT_REPOSITORY "${AE_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(ae)
else()
    find_package(ae ${AE_VERSION} REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE ae::ae)
install(TARGETS consumer)
