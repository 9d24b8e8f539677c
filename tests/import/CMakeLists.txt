find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

angara_test(import
    SOURCES classic_formats_test.cpp classic_models_test.cpp scene_file_test.cpp
    LIBRARIES angara_import ${MINIZIP_LIBRARY} nlohmann_json::nlohmann_json)

angara_test(gltf
    SOURCES gltf_animation_test.cpp gltf_compression_test.cpp gltf_test.cpp
    LIBRARIES angara_import draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

angara_test(save SOURCES save_test.cpp LIBRARIES angara_import angara_controller)
