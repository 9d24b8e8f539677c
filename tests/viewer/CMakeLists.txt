angara_test(viewer SOURCES document_test.cpp session_test.cpp LIBRARIES angara_viewer_logic angara_test_device)

if(TARGET angara_view)
    add_test(NAME viewer_window COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_window
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST viewer_window PROPERTY TIMEOUT 1800)
    set_property(TEST viewer_window PROPERTY ENVIRONMENT
        PYTHONPATH=${angara_SOURCE_DIR}/tests/cli ANGARA_SCREENSHOTS=${CMAKE_CURRENT_BINARY_DIR}/screenshots
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endif()
