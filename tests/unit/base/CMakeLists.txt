angara_test(base SOURCES base_test.cpp)

add_executable(faulty_reader faulty_reader.cpp)
target_link_libraries(faulty_reader PRIVATE angara_reader_server)
angara_test(isolated SOURCES isolated_test.cpp)
target_compile_definitions(test_isolated PRIVATE ANGARA_FAULTY_READER="$<TARGET_FILE:faulty_reader>")
add_dependencies(test_isolated faulty_reader)
