cmake_minimum_required(VERSION 3.25)
project(angara VERSION 0.1.0 DESCRIPTION "A multi-GPU path tracer" LANGUAGES C CXX)

option(ANGARA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ANGARA_INSTALL "Give cmake --install Angara's files" ${PROJECT_IS_TOP_LEVEL})
option(ANGARA_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

include(cmake/toolchain.cmake)
include(cmake/targets.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(engine)
add_subdirectory(apps/reader)

# Another project gets only the library and its reader.
if(PROJECT_IS_TOP_LEVEL)
    # What `./dev build` makes: each program that can be built here adds itself.
    add_custom_target(programs)
    add_dependencies(programs angara_library)
    add_subdirectory(apps/common)
    add_subdirectory(apps/cli)
    add_subdirectory(python)
    add_subdirectory(apps/viewer)
    add_subdirectory(apps/mpi)
    add_subdirectory(examples/library)
    add_subdirectory(tools)

    if(ANGARA_BUILD_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()

if(ANGARA_INSTALL)
    include(cmake/install.cmake)
endif()
