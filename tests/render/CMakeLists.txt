include(shared_layout.cmake)

angara_test(render
    SOURCES kernel_test.cpp renderer_test.cpp traversal_test.cpp
    LIBRARIES angara_render angara_test_device)
angara_test(live SOURCES live_test.cpp LIBRARIES angara_api angara_test_device)
target_include_directories(test_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
