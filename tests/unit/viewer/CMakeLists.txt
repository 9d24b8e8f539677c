angara_test(viewer SOURCES document_test.cpp application_test.cpp studio_test.cpp
    LIBRARIES angara_viewer_logic angara_test_device)
