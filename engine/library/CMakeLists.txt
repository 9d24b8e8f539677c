# The public API. Angara's own programs link these objects directly, which starts them sooner.
add_library(angara_api OBJECT
    input_map.cpp saving.cpp scene_animation.cpp scene_meshes.cpp
    geometry.cpp log_buffer.cpp material.cpp refinement.cpp renderer.cpp scene.cpp scene_state.cpp

    batch.cpp compare.cpp dataset.cpp devices.cpp image.cpp inspection.cpp merge.cpp options.cpp session.cpp
    benchmark.cpp bitmap_files.cpp latency.cpp staging.cpp text.cpp

    batch_job.cpp batch_scene.cpp develop.cpp stream.cpp
    dataset_arrangements.cpp dataset_inputs.cpp dataset_job.cpp dataset_models.cpp

    arrangement.cpp device_check.cpp display.cpp ies_profile.cpp picker.cpp volume.cpp)
target_link_libraries(angara_api PUBLIC angara_arrangement PRIVATE angara_inputmap)
set_target_properties(angara_api PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
add_library(angara_static STATIC)
target_link_libraries(angara_static PUBLIC angara_api)

# libangara: the same, over the engine's static libraries. Its users need none of their dependencies' headers.
add_library(angara_library SHARED)
add_library(angara::angara ALIAS angara_library)
target_include_directories(angara_library PUBLIC $<BUILD_INTERFACE:${angara_SOURCE_DIR}/engine/include>)
target_compile_features(angara_library PUBLIC cxx_std_20)
target_link_libraries(angara_library PRIVATE angara_api)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(angara_library PRIVATE "LINKER:--version-script=${exports}")
# SOVERSION rises with each release that changes the layout of a public type.
set_target_properties(angara_library PROPERTIES
    OUTPUT_NAME angara EXPORT_NAME angara VERSION 1.${angara_VERSION} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${angara_BINARY_DIR} LINK_DEPENDS ${exports})
