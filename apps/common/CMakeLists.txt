find_package(CLI11 2 REQUIRED)

# What the programs share: options, the console and signals.
add_library(angara_apps STATIC
    completion.cpp console.cpp exhaustion.cpp import_options.cpp manual_page.cpp options.cpp parser.cpp
    settings_options.cpp signals.cpp values.cpp)
target_include_directories(angara_apps PUBLIC ${angara_SOURCE_DIR}/apps)
target_link_libraries(angara_apps PUBLIC angara_static PRIVATE CLI11::CLI11)
# Parsing runs once, and CLI11 takes twice as long to compile with full optimisation.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O1)
add_dependencies(angara_apps angara_reader)
