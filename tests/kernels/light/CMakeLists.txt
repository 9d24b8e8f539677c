# A library of its own, so that its loops over samples are optimised.
add_library(angara_test_light_probe STATIC probe.cpp)
target_link_libraries(angara_test_light_probe PUBLIC angara_light angara_test_main PRIVATE angara_test_device)

angara_test(light
    SOURCES distant_light_test.cpp local_light_test.cpp
    LIBRARIES angara_test_light_probe angara_test_chi_square)
