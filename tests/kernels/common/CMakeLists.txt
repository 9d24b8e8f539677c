include(shared_layout.cmake)

angara_test(kernels SOURCES kernel_test.cpp traversal_test.cpp LIBRARIES angara_render angara_test_device)
target_include_directories(test_kernels PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
