add_library(angara_test_device STATIC ../support/test_device.cpp)
target_include_directories(angara_test_device PUBLIC ..)
target_link_libraries(angara_test_device PUBLIC angara_device)
target_compile_definitions(angara_test_device PRIVATE ANGARA_TEST_CACHE="${angara_BINARY_DIR}/kernel-cache")
