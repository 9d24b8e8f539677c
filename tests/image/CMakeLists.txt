angara_test(image SOURCES image_test.cpp LIBRARIES angara_image)
