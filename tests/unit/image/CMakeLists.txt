angara_test(image SOURCES composite_test.cpp image_test.cpp LIBRARIES angara_image angara_test_reader)
angara_test(compare SOURCES compare_test.cpp LIBRARIES angara_image)
