angara_test(device_share SOURCES device_share_test.cpp ${angara_SOURCE_DIR}/apps/mpi/device_share.cpp)
target_include_directories(test_device_share PRIVATE ${angara_SOURCE_DIR}/apps)
