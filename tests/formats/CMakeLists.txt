# Texture and model files that other programs wrote, whole and damaged, given to the program.
foreach(topic texture_files damaged_files models)
    add_test(NAME formats_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST formats_${topic} PROPERTY TIMEOUT 1800)
    set_property(TEST formats_${topic} PROPERTY ENVIRONMENT PYTHONPATH=${angara_SOURCE_DIR}/tests/cli
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
