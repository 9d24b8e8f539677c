# What every program on top of the engine needs.
angara_module(api
    SOURCES
        benchmark.cpp info.cpp library.cpp log_buffer.cpp report.cpp shot.cpp version.cpp
        file_pattern.cpp finished.cpp frame_runner.cpp sequence.cpp
        live_benchmark.cpp live_render.cpp preview.cpp tev.cpp
    PUBLIC angara_import angara_controller angara_render angara_device angara_scene
    PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ANGARA_VERSION="${angara_VERSION}")

# The same code for other projects, which see only the public headers.
add_library(angara_library INTERFACE)
add_library(angara::angara ALIAS angara_library)
target_include_directories(angara_library INTERFACE ${angara_SOURCE_DIR}/engine/include)
target_compile_features(angara_library INTERFACE cxx_std_20)
target_link_libraries(angara_library INTERFACE $<LINK_ONLY:angara_api>)
