find_package(Catch2 2 REQUIRED)

add_library(angara_test_main STATIC support/main.cpp support/scratch.cpp)
target_include_directories(angara_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(angara_test_main PUBLIC Catch2::Catch2 angara_base)
target_compile_options(angara_test_main PRIVATE -O0)
target_compile_definitions(angara_test_main PUBLIC ANGARA_SOURCE_DIR="${angara_SOURCE_DIR}")

foreach(folder base image scene import device bsdf light inputmap controller scheduler render cli formats features motion dataset farm regression aov denoise odd viewer property fuzz install)
    add_subdirectory(${folder})
endforeach()
