angara_test(compare SOURCES compare_test.cpp LIBRARIES angara_image)

add_test(NAME regression COMMAND ${ANGARA_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/suite.py
    --program $<TARGET_FILE:angara_cli> --output ${angara_BINARY_DIR}/regression)
add_test(NAME regression_faults COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_faults
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME compare_command COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_command
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

set_tests_properties(regression regression_faults compare_command PROPERTIES TIMEOUT 1800 ENVIRONMENT
    "ANGARA_PROGRAM=$<TARGET_FILE:angara_cli>;ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache;PYTHONPATH=${angara_SOURCE_DIR}/tests/cli")
