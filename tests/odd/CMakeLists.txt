# Odd but legal scenes, rendered by the program with the harness of tests/cli and the pieces of tests/features.
foreach(topic empty far memory meshes oclgrind transparency)
    add_test(NAME odd_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST odd_${topic} PROPERTY TIMEOUT 1800)
    set_property(TEST odd_${topic} PROPERTY ENVIRONMENT
        PYTHONPATH=${angara_SOURCE_DIR}/tests/cli:${angara_SOURCE_DIR}/tests/features
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
