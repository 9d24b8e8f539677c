find_package(OpenCL REQUIRED)
add_executable(write_programs write_programs.cpp)
target_link_libraries(write_programs PRIVATE angara_render angara_import OpenCL::OpenCL)
