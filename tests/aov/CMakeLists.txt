angara_test(plane_duty SOURCES plane_duty_test.cpp LIBRARIES angara_render)

foreach(topic geometry identities light alpha see_through output)
    add_test(NAME aov_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_aov_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST aov_${topic} PROPERTY TIMEOUT 1800)
    set_property(TEST aov_${topic} PROPERTY ENVIRONMENT
        PYTHONPATH=${angara_SOURCE_DIR}/tests/cli:${angara_SOURCE_DIR}/tests/features
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
