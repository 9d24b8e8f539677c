add_library(angara_test_chi_square STATIC ../support/chi_square.cpp)
target_include_directories(angara_test_chi_square PUBLIC ..)
target_link_libraries(angara_test_chi_square PUBLIC angara_base)

angara_test(bsdf
    SOURCES energy_test.cpp probe.cpp sampling_test.cpp values_test.cpp
    LIBRARIES angara_bsdf_tables angara_test_chi_square angara_test_device)
