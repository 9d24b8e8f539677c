# Programs as they were written against release 0.1. Every file but this one is that release's, and is never edited.
cmake_minimum_required(VERSION 3.25)
project(release_0_1 LANGUAGES CXX)

add_subdirectory(example)

find_package(angara 0.1 REQUIRED)
find_package(Catch2 2 REQUIRED)
add_executable(library_tests cli/library_test.cpp cli/library_edit_test.cpp support/main.cpp support/scratch.cpp)
target_include_directories(library_tests PRIVATE .)
target_link_libraries(library_tests PRIVATE angara::angara Catch2::Catch2)
# They read one scene of the checkout.
target_compile_definitions(library_tests PRIVATE ANGARA_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/../../..")
