angara_test(arrangement SOURCES body_test.cpp inputs_test.cpp layout_test.cpp LIBRARIES angara_static)
