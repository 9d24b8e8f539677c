angara_test(denoise SOURCES halo_test.cpp layers_test.cpp matrix_test.cpp regression_test.cpp tiling_test.cpp
    LIBRARIES angara_denoise angara_test_device)
