angara_test(arrangement SOURCES body_test.cpp inputs_test.cpp layout_test.cpp reuse_test.cpp
    LIBRARIES angara_static angara_test_device)
