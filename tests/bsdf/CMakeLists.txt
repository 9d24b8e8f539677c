add_library(angara_test_chi_square STATIC ../support/chi_square.cpp)
target_include_directories(angara_test_chi_square PUBLIC ..)
target_link_libraries(angara_test_chi_square PUBLIC angara_base)
