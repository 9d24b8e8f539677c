#include "picture.h"

#include "denoise/tile_filter.h"

namespace angara::test {
namespace {

TEST_CASE("an image that is linear in its features comes back unchanged, even where it claims to be noisy") {
    Picture picture{40, 32};
    const Field tilt = [](int x, int y) { return 0.3f * std::sin(0.9f * x) * std::cos(0.7f * y); };
    const Field light = [&](int x, int y) { return 1 + 0.02f * x - 0.01f * y + tilt(x, y); };
    picture.paint("normal.X", tilt);
    picture.paint_halves(light, light);
    CHECK(picture.error(picture.denoised(), light) < 1e-5);

    std::mt19937 random{1};
    picture.paint("noise.", [&](int, int) { return random() % 2 == 0 ? 0.02f : -0.02f; });
    Image result = picture.image;
    denoise_by_regression(result, device(), {.debug_layers = true});
    CHECK(sum_of(result.find("bandwidth.Y")->values) > 2 * 40 * 32);
    CHECK(picture.error(result.find("G")->values, light) < 0.004);
}

TEST_CASE("noise goes, while a texture, the edge of a shadow and the mean stay, at any brightness") {
    const float brightness = GENERATE(1e-5f, 1.0f, 1e6f);
    Picture picture{48, 40};
    const Field light = [&](int x, int y) { return brightness * checks(x, y) * (x + y > 44 ? 1.0f : 0.1f); };
    picture.paint("albedo.", checks);
    picture.paint_noisy(light, 0.5f);
    const std::vector<float> result = picture.denoised();
    CHECK(picture.error(result, light) < picture.noisy_error(light) / 3);
    CHECK(sum_of(result) == Approx(sum_of(picture.values_of(light))).epsilon(0.02));
}

TEST_CASE("detail that no guide shows is kept once it stands above the noise") {
    const float amount = GENERATE(0.1f, 0.01f, 0.001f);
    Picture picture{32, 32};
    const Field light = [](int x, int y) { return 1 + 0.5f * std::sin(1.0f * x * x + 3.0f * y * y * y); };
    picture.paint_noisy(light, amount);
    CHECK(picture.error(picture.denoised(), light) < 1.2 * picture.noisy_error(light));
}

TEST_CASE("no bit depends on the size of the tiles") {
    const int length = 2 * engine::TileFilter::margin(engine::default_denoise_tuning()) + 45;
    const bool wide = GENERATE(true, false);
    Picture picture{wide ? length : 5, wide ? 5 : length};
    picture.paint("albedo.", checks);
    picture.paint("a.normal.X", [](int x, int y) { return 0.1f * std::sin(1.0f * x * x + y * y); });
    picture.paint_noisy(checks, 1);
    const std::vector<float> whole = picture.denoised();
    CHECK(picture.denoised({.tile_size = 150}) == whole);
    CHECK(picture.denoised({.tile_size = 50}) == whole);
}

TEST_CASE("an outline keeps its object's colour") {
    Picture picture{32, 32};
    const Field alpha = [](int x, int y) { return std::clamp(11 - std::hypot(x - 16.0f, y - 16.0f), 0.0f, 1.0f); };
    picture.paint("A", alpha);
    picture.paint_noisy(alpha, 0.3f);
    const std::vector<float> result = picture.denoised(), coverage = picture.values_of(alpha);
    for (std::size_t i = 0; i < result.size(); ++i) REQUIRE(result[i] == Approx(coverage[i]).epsilon(0.15));
}

TEST_CASE("a single pixel, and a black image, come back as they were") {
    Picture single{1, 1};
    single.paint_halves(constant(0.25f), constant(0.75f));
    CHECK(single.denoised().front() == Approx(0.5).epsilon(1e-3));

    Picture black{17, 9};
    CHECK(sum_of(black.denoised()) == 0);
    for (const char* name : {"normal.", "albedo.", "nearness."}) black.paint(name, constant(0));
    CHECK(sum_of(black.denoised()) == 0);
}

TEST_CASE("a pixel that is not a number harms no other") {
    Picture picture{16, 16};
    picture.paint_noisy(constant(1), 0.2f);
    for (engine::Channel& channel : picture.image.channels) channel.values[100] = channel.name == "A" ? 1 : INFINITY;
    picture.image.channels[0].values[100] = NAN;
    std::vector<float> result = picture.denoised();
    result[100] = 1;
    CHECK(picture.error(result, constant(1)) < 0.05);
}

} // namespace
} // namespace angara::test
