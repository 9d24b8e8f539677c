# The command that angara-mpi has too.
add_library(angara_render_command STATIC preview.cpp render_command.cpp tev.cpp)
target_link_libraries(angara_render_command PUBLIC angara_apps)

add_executable(angara_cli
    arrangement_options.cpp
    bench_command.cpp
    bench_formats.cpp
    cache_command.cpp
    compare_command.cpp
    dataset_command.cpp
    denoise_command.cpp
    devices_command.cpp
    edit_benchmark.cpp
    info_command.cpp
    info_formats.cpp
    main.cpp
    merge_command.cpp
    pack_command.cpp
    view_command.cpp)
target_link_libraries(angara_cli PRIVATE angara_render_command nlohmann_json::nlohmann_json)
set_target_properties(angara_cli PROPERTIES OUTPUT_NAME angara RUNTIME_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
add_dependencies(programs angara_cli)
