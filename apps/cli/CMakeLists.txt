find_package(CLI11 2 REQUIRED)

add_executable(angara_cli
    arguments.cpp bench_command.cpp cache_command.cpp compare_command.cpp
    console.cpp denoise_command.cpp devices_command.cpp main.cpp render_command.cpp signals.cpp values.cpp)
target_link_libraries(angara_cli PRIVATE angara_api CLI11::CLI11)
set_target_properties(angara_cli PROPERTIES OUTPUT_NAME angara RUNTIME_OUTPUT_DIRECTORY ${angara_BINARY_DIR})
# Parsing runs once, and CLI11 takes twice as long to compile with full optimisation.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
