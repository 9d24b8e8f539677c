find_package(Catch2 2 REQUIRED)

add_library(angara_test_main STATIC support/main.cpp support/scratch.cpp)
target_include_directories(angara_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(angara_test_main PUBLIC Catch2::Catch2 angara_base PRIVATE angara_device)
target_compile_options(angara_test_main PRIVATE -O0)
target_compile_definitions(angara_test_main PUBLIC ANGARA_SOURCE_DIR="${angara_SOURCE_DIR}")

add_library(angara_test_reader OBJECT support/reader_folder.cpp)
target_compile_definitions(angara_test_reader PRIVATE ANGARA_READER_DIR="$<TARGET_FILE_DIR:angara_reader>")
add_dependencies(angara_test_reader angara_reader)

add_library(angara_test_chi_square STATIC support/chi_square.cpp)
target_include_directories(angara_test_chi_square PUBLIC .)
target_link_libraries(angara_test_chi_square PUBLIC angara_base)

set(kernel_cache ${angara_BINARY_DIR}/kernel-cache)
add_library(angara_test_device STATIC support/test_device.cpp)
target_include_directories(angara_test_device PUBLIC .)
target_link_libraries(angara_test_device PUBLIC angara_device)
target_compile_definitions(angara_test_device PRIVATE ANGARA_TEST_CACHE="${kernel_cache}")

find_package(OpenCL REQUIRED)
add_library(failing_opencl MODULE support/failing_opencl.cpp)
target_include_directories(failing_opencl PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(failing_opencl PRIVATE ${CMAKE_DL_LIBS})

file(GLOB lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt kernels/*/CMakeLists.txt)
list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
foreach(folder ${folders} fuzz mocks python)
    add_subdirectory(${folder})
endforeach()
