# angara_module(NAME SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
# One folder of engine/, as the static library angara_NAME.
function(angara_module name)
    cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
    add_library(angara_${name} STATIC ${ARG_SOURCES})
    target_include_directories(angara_${name} PUBLIC
        ${angara_SOURCE_DIR}/engine ${angara_SOURCE_DIR}/engine/include ${angara_SOURCE_DIR}/kernels)
    target_link_libraries(angara_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# angara_test(NAME SOURCES ... LIBRARIES ...)
# One folder of tests/, as the Catch2 program test_NAME.
function(angara_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(test_${name} ${ARG_SOURCES})
    target_link_libraries(test_${name} PRIVATE angara_test_main ${ARG_LIBRARIES})
    # Catch2's macros take three times as long to compile with optimisation.
    target_compile_options(test_${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endfunction()

# angara_test_if_present(NAME PATH COMMAND...)
# A test of data that is no part of the project. ctest reports it as skipped where PATH is absent.
function(angara_test_if_present name path)
    add_test(NAME ${name} COMMAND sh -c [[test -e "$0" || exit 77; exec "$@"]] ${path} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
