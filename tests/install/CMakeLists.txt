foreach(topic help library programs)
    add_test(NAME install_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    # `cmake --install` writes a list of files into the build folder.
    set_tests_properties(install_${topic} PROPERTIES TIMEOUT 1800 RESOURCE_LOCK install ENVIRONMENT
        "ANGARA_BUILD_DIR=${angara_BINARY_DIR};ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache")
endforeach()
