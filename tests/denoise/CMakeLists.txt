angara_test(denoise SOURCES halo_test.cpp layers_test.cpp matrix_test.cpp regression_test.cpp
    LIBRARIES angara_denoise angara_test_device)

add_test(NAME denoise_program COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_denoise
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST denoise_program PROPERTY TIMEOUT 1800)
set_property(TEST denoise_program PROPERTY ENVIRONMENT
    PYTHONPATH=${angara_SOURCE_DIR}/tests/cli:${angara_SOURCE_DIR}/tests/features:${angara_SOURCE_DIR}/tests/aov
    ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
