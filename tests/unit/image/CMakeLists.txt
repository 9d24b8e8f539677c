find_package(OpenEXR 3 REQUIRED)
angara_test(image SOURCES color_test.cpp composite_test.cpp image_test.cpp
    LIBRARIES angara_image angara_test_reader OpenEXR::OpenEXR)
angara_test(compare SOURCES compare_test.cpp LIBRARIES angara_image)
