# Debian's numpy and OpenImageIO belong to the system's Python, which need not be the first on the path.
find_program(ANGARA_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# One test for each FOLDER/test_TOPIC.py, named FOLDER_TOPIC, so that ctest can run two at a time.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(file ${files})
    string(REGEX REPLACE "^(.+)/test_(.+)\\.py$" "\\1_\\2" name ${file})
    string(REGEX REPLACE "^(aov|blender|dataset|package)_(aov|blender|dataset|package)_" "\\1_" name ${name})
    add_test(NAME ${name} COMMAND ${ANGARA_TEST_PYTHON} -B -m pytest ${file} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "= [0-9]+ skipped in")
    # `cmake --install` writes a list of files into the build folder.
    if(name MATCHES "^install_")
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK install)
    endif()
endforeach()

add_test(NAME regression COMMAND ${ANGARA_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/regression/suite.py
    --program $<TARGET_FILE:angara_cli> --output ${angara_BINARY_DIR}/regression)

# The checkers in the folder shared/ beside the project.
set(checkers ${angara_SOURCE_DIR}/../shared/tools)
angara_test_if_present(known_answers ${checkers}
    ${ANGARA_TEST_PYTHON} -B ${checkers}/check_cases.py $<TARGET_FILE:angara_cli> core materials aovs inputs light formats)
angara_test_if_present(reference_scenes ${checkers}
    ${ANGARA_TEST_PYTHON} -B ${checkers}/check_references.py $<TARGET_FILE:angara_cli>)

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES TIMEOUT 1800
    ENVIRONMENT "ANGARA_BUILD_DIR=${angara_BINARY_DIR};ANGARA_CACHE_DIR=${kernel_cache}")
