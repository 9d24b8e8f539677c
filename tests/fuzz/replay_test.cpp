// The fuzz targets without a fuzzer: on their seeds, on what fuzzing once found, and on seeded mutations.
#include <random>

#include <catch2/catch.hpp>

#include "base/file.h"
#include "fuzz/mutator.h"
#include "fuzz/targets.h"

using namespace angara::engine;
using namespace angara::test;

namespace {

void mutate_bytes(std::string& bytes, std::mt19937& random) {
    const std::size_t at = random() % (bytes.size() + 1), length = 1 + random() % 8;
    switch (random() % 5) {
    case 0: bytes.erase(at, length); break;
    case 1: bytes.insert(at, bytes.substr(random() % (bytes.size() + 1), 4 * length)); break;
    case 2: bytes.replace(at, length, length, random() % 2 == 0 ? '\0' : '\xff'); break;
    default: bytes.replace(at, 1, 1, static_cast<char>(random()));
    }
}

} // namespace

TEST_CASE("every seed is accepted, and every finding is accepted or refused") {
    const std::string target = GENERATE("gltf", "text", "interchange", "archive", "image", "records");
    REQUIRE(stored_inputs("seeds", target).size() > 3);
    for (const auto& path : stored_inputs("seeds", target)) {
        CAPTURE(path);
        CHECK(run_target(target, read_file(path)));
    }
    for (const auto& path : stored_inputs("findings", target)) {
        CAPTURE(path);
        CHECK_NOTHROW(run_target(target, read_file(path)));
    }
}

TEST_CASE("a mutated or shortened file gives an input error, or a scene that kernels can follow") {
    const std::string target = GENERATE("gltf", "text", "interchange", "archive", "image", "records");
    const Mutator mutator{target};
    int accepted = 0, refused = 0;
    for (const auto& path : stored_inputs("seeds", target)) {
        const std::string original = read_file(path);
        for (std::uint32_t seed = 0; seed < 100; ++seed) {
            CAPTURE(path, seed);
            std::mt19937 random{seed};
            std::string input = original;
            if (seed % 10 == 0) input.resize(random() % input.size());
            for (std::uint32_t i = 0; seed % 10 != 0 && i <= seed % 3; ++i)
                input = mutator.mutate(input, random(), [&](std::string& bytes) { mutate_bytes(bytes, random); });
            CHECK_NOTHROW(++(run_target(target, input) ? accepted : refused));
        }
    }
    CHECK(accepted > 100);
    CHECK(refused > 100);
}
