angara_test(corrections SOURCES corrections_test.cpp LIBRARIES angara_api)

set(topics checkpoints merge revisions)
if(TARGET angara_mpi)
    angara_test(device_share SOURCES device_share_test.cpp ../../apps/mpi/device_share.cpp)
    target_include_directories(test_device_share PRIVATE ../../apps)
    list(APPEND topics mpi)
endif()

foreach(topic ${topics})
    add_test(NAME farm_${topic} COMMAND ${ANGARA_TEST_PYTHON} -B -m unittest -v test_${topic}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST farm_${topic} PROPERTY TIMEOUT 1800)
    set_property(TEST farm_${topic} PROPERTY ENVIRONMENT PYTHONPATH=${angara_SOURCE_DIR}/tests/cli
        ANGARA_PROGRAM=$<TARGET_FILE:angara_cli> ANGARA_CACHE_DIR=${angara_BINARY_DIR}/kernel-cache)
endforeach()
