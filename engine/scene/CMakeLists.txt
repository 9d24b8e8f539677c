find_package(embree 3 REQUIRED)
angara_module(scene
    SOURCES
        bitmap_choice.cpp decal.cpp editing.cpp equality.cpp
        graph_checks.cpp node_table.cpp surface_graph.cpp texture_lookup.cpp texture_uses.cpp
        blender_nodes.cpp color_ramp.cpp mapping_curve.cpp node_lookups.cpp spectrum.cpp
        lens.cpp mikktspace.cpp named_attributes.cpp polygon.cpp vertex_attributes.cpp visibility.cpp
        ground.cpp hull.cpp light_samples.cpp motion.cpp own_light.cpp paths.cpp pose.cpp ray_caster.cpp rig.cpp
        scene.cpp shapes.cpp staging.cpp studio.cpp surface_point.cpp turntable.cpp validate.cpp variants.cpp
        curves.cpp mesh_keys.cpp stand_in.cpp vertex_motion.cpp
        ies_profile.cpp lamp_emission.cpp
        grid.cpp volume.cpp volume_material.cpp volume_picking.cpp
    PUBLIC angara_image
    PRIVATE embree TBB::tbb)
