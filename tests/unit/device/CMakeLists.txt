find_package(OpenCL REQUIRED)
add_library(mock_driver MODULE mock_driver.cpp)
target_include_directories(mock_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME nvidia-opencl SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock)

add_executable(worker_program worker_program.cpp)
target_link_libraries(worker_program PRIVATE angara_device ${CMAKE_DL_LIBS})

angara_test(device
    SOURCES device_test.cpp statistics_test.cpp
    LIBRARIES angara_test_device nlohmann_json::nlohmann_json)
angara_test(cache SOURCES cache_folder_test.cpp cache_threads_test.cpp process_test.cpp LIBRARIES angara_device)
add_dependencies(test_cache mock_driver worker_program)

include(thread_sanitizer.cmake)
