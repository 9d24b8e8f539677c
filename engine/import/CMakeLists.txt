find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)

angara_module(import
    SOURCES bitmap_loader.cpp import.cpp json.cpp repair.cpp source_file.cpp
        gltf/accessor.cpp gltf/compression.cpp gltf/document.cpp gltf/gltf.cpp gltf/material.cpp gltf/nodes.cpp
        gltf/primitive.cpp gltf/textures.cpp
    PUBLIC angara_scene
    PRIVATE draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json TBB::tbb ${TINYGLTF_LIBRARY})
