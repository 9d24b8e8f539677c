# The tables' 16-bit numbers, as the text of a C++ initialiser.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bsdf_tables.bin)
file(READ bsdf_tables.bin table_bytes HEX)
string(REGEX REPLACE "(..)(..)" "0x\\2\\1," table_numbers "${table_bytes}")
file(CONFIGURE OUTPUT bsdf_tables.inc CONTENT "${table_numbers}\n")
angara_module(bsdf_tables SOURCES bsdf_tables.cpp)
target_include_directories(angara_bsdf_tables PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

find_package(Imath 3 REQUIRED)
angara_module(textures SOURCES texel_packing.cpp textures.cpp PUBLIC angara_image PRIVATE Imath::Imath TBB::tbb)

find_package(embree 3 REQUIRED)
angara_module(controller
    SOURCES
        attributes.cpp bvh.cpp emitters.cpp glass.cpp ids.cpp instances.cpp known_geometry.cpp materials.cpp meshes.cpp
        motion_arena.cpp motion_vectors.cpp names.cpp objects.cpp origin.cpp
        graph_sky.cpp
        object_random.cpp object_records.cpp ray_visibility.cpp tangents.cpp
        material_textures.cpp texel_sizes.cpp texture_planner.cpp
        decal/print_graph.cpp decal/printer.cpp decal/projection.cpp
        volume/bake.cpp volume/blackbody.cpp volume/field.cpp volume/volumes.cpp
        contacts.cpp flush_faces.cpp rim.cpp shells.cpp
        instance_tree.cpp paged_arena.cpp scene_changes.cpp top_level.cpp
        oriented_bvh.cpp special_leaves.cpp
        reinsertion.cpp triangle_pairs.cpp triangle_splits.cpp wide_bvh.cpp
        light_range.cpp resident_set.cpp scene_controller.cpp spares.cpp view.cpp
    PUBLIC angara_scene angara_light angara_textures
    PRIVATE angara_bsdf_tables angara_inputmap embree TBB::tbb)
