angara_test(fields SOURCES fields_test.cpp LIBRARIES angara_dataset nlohmann_json::nlohmann_json)

# Writes the pages of the manual and the parts of the schema that follow from tables; `./dev docs` runs it.
add_executable(write_reference reference_pages.cpp write_reference.cpp)
target_link_libraries(write_reference PRIVATE angara_import nlohmann_json::nlohmann_json)
target_compile_options(write_reference PRIVATE -O0)
add_test(NAME fields_reference COMMAND write_reference --check ${angara_SOURCE_DIR}/docs)
