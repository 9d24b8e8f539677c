# The machinery behind the public Session, batches, checkpoints and farms.
find_package(ZLIB REQUIRED)

angara_module(session
    SOURCES
        corrections.cpp report.cpp setting_overrides.cpp shot.cpp version.cpp
        file_pattern.cpp fingerprints.cpp finished.cpp frame_runner.cpp sequence.cpp video.cpp
        live_render.cpp stager.cpp
        checkpoint_access.cpp checkpointer.cpp farm_protocol.cpp output_files.cpp remote_rank.cpp
        batch_report.cpp frame_writer.cpp output_checks.cpp
    PUBLIC angara_import angara_controller angara_render angara_device angara_scene
    PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ANGARA_VERSION="${angara_VERSION}")
