find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)

angara_module(import
    SOURCES bitmap_loader.cpp classic_material.cpp file_access.cpp import.cpp json.cpp json_text.cpp repair.cpp
        folder_listings.cpp ies.cpp python_reader.cpp source_file.cpp
        archive/read.cpp archive/read_rig.cpp archive/write.cpp archive/zip.cpp
        dae/animations.cpp dae/cameras.cpp dae/controllers.cpp dae/dae.cpp dae/document.cpp dae/looks.cpp dae/meshes.cpp
        dae/transforms.cpp
        fbx/animations.cpp fbx/corrections.cpp fbx/curves.cpp fbx/deformers.cpp fbx/document.cpp fbx/fbx.cpp
        fbx/hierarchy.cpp fbx/materials.cpp fbx/meshes.cpp fbx/optics.cpp fbx/records.cpp fbx/smoothing.cpp
        fbx/textures.cpp
        interchange/curve.cpp interchange/deformation.cpp interchange/holes.cpp interchange/model_builder.cpp
        interchange/shape.cpp
        gltf/accessor.cpp gltf/animations.cpp gltf/document.cpp gltf/draco.cpp gltf/gltf.cpp gltf/material.cpp
        gltf/meshes.cpp gltf/meshopt.cpp gltf/nodes.cpp gltf/primitive.cpp gltf/textures.cpp gltf/uri.cpp
        obj/lines.cpp obj/map_options.cpp obj/mtl.cpp obj/obj.cpp obj/polypaint.cpp obj/statements.cpp
        ply/elements.cpp ply/extra_properties.cpp ply/ply.cpp ply/point_cloud.cpp polygon_mesh.cpp text_encoding.cpp variant_sets.cpp
        scene_file/addresses.cpp scene_file/describe.cpp scene_file/describe_material.cpp scene_file/difference.cpp
        scene_file/mesh_edits.cpp
        scene_file/edits.cpp scene_file/expansion.cpp scene_file/fields.cpp scene_file/inputs.cpp scene_file/library.cpp
        scene_file/materials.cpp scene_file/models.cpp scene_file/objects.cpp scene_file/save.cpp
        scene_file/scene_file.cpp scene_file/settings.cpp scene_file/shape.cpp scene_file/values.cpp
        scene_file/attributes.cpp scene_file/decals.cpp scene_file/lamp_files.cpp scene_file/refinement.cpp
        scene_file/additions.cpp scene_file/alignment.cpp
        scene_file/vocabulary.cpp scene_file/volumes.cpp vdb/vdb.cpp
        stl/facet_colors.cpp stl/stl.cpp stl/text.cpp three_mf/mesh.cpp three_mf/package.cpp three_mf/palette.cpp
        three_mf/project.cpp three_mf/properties.cpp three_mf/three_mf.cpp
    PUBLIC angara_scene
    PRIVATE angara_refine draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json TBB::tbb
        pugixml::pugixml ZLIB::ZLIB ${B64_LIBRARY} ${MINIZIP_LIBRARY})
