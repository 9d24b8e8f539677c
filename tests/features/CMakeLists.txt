# Whole scenes with known answers, rendered by the program. They share the harness and the kernel cache of tests/cli.
foreach(topic cameras contacts fireflies glass graphs lamps media shells solids surfaces textures twins)
    add_test(NAME features_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST features_${topic} PROPERTY TIMEOUT 1800)
    set_property(TEST features_${topic} PROPERTY ENVIRONMENT PYTHONPATH=${angara_SOURCE_DIR}/tests/cli
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
