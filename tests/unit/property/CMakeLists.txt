add_library(angara_reach STATIC reach.cpp)
target_include_directories(angara_reach PUBLIC ../..)
target_link_libraries(angara_reach PUBLIC angara_controller)

angara_test(property SOURCES edit_history_test.cpp property_test.cpp random_scene.cpp writers.cpp
    LIBRARIES angara_import angara_reach nlohmann_json::nlohmann_json)
