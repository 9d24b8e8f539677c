angara_test(rebuilding SOURCES rebuilding_test.cpp LIBRARIES angara_controller)
angara_test(motion SOURCES blur_test.cpp vectors_test.cpp LIBRARIES angara_render angara_test_device)
