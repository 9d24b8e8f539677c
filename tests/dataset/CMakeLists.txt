foreach(topic cameras annotations light shards)
    add_test(NAME dataset_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_dataset_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST dataset_${topic} PROPERTY TIMEOUT 1800)
    # `./dev test` installs pycocotools into test-python.
    set_property(TEST dataset_${topic} PROPERTY ENVIRONMENT
        PYTHONPATH=${angara_SOURCE_DIR}/tests/cli:${angara_SOURCE_DIR}/tests/features:${angara_BINARY_DIR}/test-python
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
