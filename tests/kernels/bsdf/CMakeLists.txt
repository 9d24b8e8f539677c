angara_test(bsdf
    SOURCES energy_test.cpp probe.cpp sampling_test.cpp values_test.cpp
    LIBRARIES angara_bsdf_tables angara_test_chi_square angara_test_device)
