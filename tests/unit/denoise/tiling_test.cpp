#include "denoise/tiling.h"

#include <array>

#include <catch2/catch.hpp>

#include "angara/error.h"

namespace angara::engine {
namespace {

constexpr int margin = 136;

DeviceInfo gpu_with(std::uint64_t mebibytes) {
    return {.name = "card", .type = DeviceType::gpu, .memory = mebibytes << 20, .largest_buffer = mebibytes << 20};
}

TEST_CASE("a picture that fits the device is one tile") {
    CHECK(choose_tiling({48, 48}, margin, gpu_with(5)).tiles().size() == 1);
    CHECK(choose_tiling({1920, 1080}, margin, gpu_with(8192)).tiles().size() == 1);
}

TEST_CASE("tiles cover the picture, fit the device, and at most quintuple the work") {
    const glm::ivec2 size = GENERATE(values<glm::ivec2>({{1, 1}, {500, 500}, {1921, 1080}, {16000, 3}, {7680, 4320}}));
    const DeviceInfo device = gpu_with(GENERATE(200, 300, 1000, 8000));
    const DenoiseTiling tiling = choose_tiling(size, margin, device);
    CHECK(tiling.bytes() <= device.memory);
    int covered = 0, filtered = 0;
    for (const DenoiseTile& tile : tiling.tiles()) {
        REQUIRE(all(lessThanEqual(tile.outer_size, tiling.largest())));
        covered += (tile.high.x - tile.low.x) * (tile.high.y - tile.low.y);
        filtered += tile.outer_size.x * tile.outer_size.y;
    }
    CHECK(covered == size.x * size.y);
    CHECK(filtered <= 5 * covered);
}

TEST_CASE("a picture is refused only if no device can denoise it") {
    CHECK_NOTHROW(check_denoiser_fits(1920, 1080, std::array{gpu_with(20), gpu_with(512), gpu_with(20)}));
    CHECK_THROWS_WITH(check_denoiser_fits(1920, 1080, std::array{gpu_with(20), gpu_with(30)}),
                      Catch::Contains("the denoiser needs") && Catch::Contains("30.0 MiB"));
}

} // namespace
} // namespace angara::engine
