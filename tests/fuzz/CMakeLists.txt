# A data set's readers come by themselves, since their library would bring the whole renderer into the sanitizers' build.
set(dataset document.cpp outlines.cpp pinhole.cpp poses.cpp record.cpp regions.cpp)
list(TRANSFORM dataset PREPEND ${angara_SOURCE_DIR}/engine/dataset/)
add_library(angara_fuzz_targets OBJECT mutator.cpp targets.cpp ${dataset})
target_include_directories(angara_fuzz_targets PUBLIC ..)
target_compile_definitions(angara_fuzz_targets PUBLIC ANGARA_SOURCE_DIR="${angara_SOURCE_DIR}")
target_link_libraries(angara_fuzz_targets PUBLIC angara_film angara_import angara_reach nlohmann_json::nlohmann_json
    PRIVATE TBB::tbb)

angara_test(fuzz_replay SOURCES replay_test.cpp LIBRARIES angara_fuzz_targets angara_test_reader)

# `./dev fuzz` makes a build of this type, with clang and the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
    # Neither the mutator nor the checks should count as coverage.
    set_property(SOURCE mutator.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
    target_compile_options(angara_reach PRIVATE -fno-sanitize=fuzzer-no-link)
    foreach(target gltf text interchange archive image records)
        add_executable(fuzz_${target} libfuzzer.cpp ../support/scratch.cpp)
        target_compile_definitions(fuzz_${target} PRIVATE ANGARA_FUZZ_TARGET="${target}")
        target_link_libraries(fuzz_${target} PRIVATE angara_fuzz_targets angara_test_reader TBB::tbb)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
