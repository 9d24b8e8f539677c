find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)

angara_test(import
    SOURCES classic_formats_test.cpp classic_models_test.cpp scene_file_test.cpp
        dae_test.cpp fbx_records_test.cpp fbx_test.cpp
        model_frame_test.cpp polypaint_test.cpp stl_test.cpp three_mf_test.cpp
    LIBRARIES angara_import angara_test_reader ${MINIZIP_LIBRARY} nlohmann_json::nlohmann_json ZLIB::ZLIB)

angara_test(gltf
    SOURCES gltf_animation_test.cpp gltf_compression_test.cpp gltf_test.cpp
    LIBRARIES angara_import angara_test_reader draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)

angara_test(save SOURCES save_test.cpp LIBRARIES angara_import angara_test_reader angara_controller nlohmann_json::nlohmann_json)

angara_test(archive SOURCES archive_test.cpp LIBRARIES angara_import)

# Their cases are hidden from the programs' own runs, since Catch2 2 cannot skip one.
angara_test_if_present(import_assimp_models /usr/share/assimp/models $<TARGET_FILE:test_import> [assimp-models])
angara_test_if_present(gltf_shared_models ${angara_SOURCE_DIR}/../shared $<TARGET_FILE:test_gltf> [shared])
