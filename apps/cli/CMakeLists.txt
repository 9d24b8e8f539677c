add_executable(angara_cli
    bench_command.cpp
    cache_command.cpp
    compare_command.cpp
    dataset_command.cpp
    dataset_job.cpp
    denoise_command.cpp
    devices_command.cpp
    info_command.cpp
    main.cpp
    render_command.cpp
    render_files.cpp
    render_job.cpp
    view_command.cpp)
target_link_libraries(angara_cli PRIVATE angara_apps angara_dataset)
set_target_properties(angara_cli PROPERTIES OUTPUT_NAME angara RUNTIME_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
add_dependencies(programs angara_cli)
