find_package(OpenCL REQUIRED)
add_library(mock_driver MODULE mock_driver.cpp)
target_include_directories(mock_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME nvidia-opencl SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock)

add_library(mock_tbb SHARED mock_tbb.cpp)
set_target_properties(mock_tbb PROPERTIES OUTPUT_NAME tbb SOVERSION 12 LIBRARY_OUTPUT_DIRECTORY intel)
add_library(mock_intel_driver MODULE mock_driver.cpp)
target_include_directories(mock_intel_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(mock_intel_driver PRIVATE NEEDS_NEWER_TBB)
target_link_libraries(mock_intel_driver PRIVATE mock_tbb)
target_link_options(mock_intel_driver PRIVATE LINKER:-z,now)
set_target_properties(mock_intel_driver PROPERTIES
    OUTPUT_NAME intelocl LIBRARY_OUTPUT_DIRECTORY intel EXPORT_COMPILE_COMMANDS OFF)

add_executable(worker_program worker_program.cpp)
target_link_libraries(worker_program PRIVATE angara_device ${CMAKE_DL_LIBS})

angara_test(device
    SOURCES device_test.cpp statistics_test.cpp
    LIBRARIES angara_test_device angara_test_reader nlohmann_json::nlohmann_json OpenCL::OpenCL)
angara_test(cache SOURCES cache_folder_test.cpp cache_threads_test.cpp process_test.cpp LIBRARIES angara_device)
add_dependencies(test_cache mock_driver mock_intel_driver worker_program)

include(thread_sanitizer.cmake)
