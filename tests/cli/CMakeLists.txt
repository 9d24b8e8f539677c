angara_test(staging SOURCES staging_test.cpp LIBRARIES angara_scene)
angara_test(library SOURCES library_test.cpp library_edit_test.cpp LIBRARIES angara::angara)

# Debian's numpy and OpenImageIO belong to the system's Python, which need not be the first on the path.
find_program(ANGARA_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
set(rendering_tests library)

foreach(topic gltf first_light catalogue video adaptive batch preview options failures reports workers cache scene_files)
    add_test(NAME cli_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    list(APPEND rendering_tests cli_${topic})
endforeach()

# A checker in the folder shared/ beside the project. The test is skipped where that is absent.
function(angara_shared_check name script)
    add_test(NAME ${name} COMMAND sh -c [[test -f "$1" || exit 77; exec "$0" -B "$@"]]
        ${ANGARA_TEST_PYTHON} ${angara_SOURCE_DIR}/../shared/tools/${script} $<TARGET_FILE:angara_cli> ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    set(rendering_tests ${rendering_tests} ${name} PARENT_SCOPE)
endfunction()

angara_shared_check(known_answers check_cases.py core materials aovs inputs light)
angara_shared_check(reference_scenes check_references.py)

set_tests_properties(${rendering_tests} PROPERTIES TIMEOUT 1800
    ENVIRONMENT "ANGARA_PROGRAM=$<TARGET_FILE:angara_cli>;ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache")
