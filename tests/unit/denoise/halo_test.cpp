// No firefly or glint may change the pixels around it.
#include "picture.h"

namespace angara::test {
namespace {

constexpr int side = 56, middle = side / 2;

/// A wall of brightness 1.
Picture noisy_wall(float noise) {
    Picture picture{side, side};
    picture.paint_noisy(constant(1), noise);
    return picture;
}

/// As one sample does that finds a light, in half 0 or 1.
void add_spark(Picture& picture, int x, int y, float brightness, int half = 0) {
    for (std::size_t c = 0; c < 3; ++c) {
        picture.image.channels[c].values[y * side + x] += brightness;
        picture.image.channels[gpu::CHANNEL_NOISE + c].values[y * side + x] += half == 0 ? brightness : -brightness;
    }
}

/// The greatest difference between two results, further than `radius` from the middle.
float change_beyond(int radius, const std::vector<float>& a, const std::vector<float>& b) {
    float greatest = 0;
    for (int i = 0; i < side * side; ++i) {
        if (std::max(std::abs(i % side - middle), std::abs(i / side - middle)) > radius)
            greatest = std::max(greatest, std::abs(a[i] - b[i]));
    }
    return greatest;
}

TEST_CASE("fireflies vanish without a trace, also where they lie close together") {
    const float brightness = GENERATE(5.0f, 1e5f);
    Picture picture = noisy_wall(0.1f);
    const std::vector<float> plain = picture.denoised();
    add_spark(picture, 9, 40, brightness);
    add_spark(picture, middle, middle, brightness);
    add_spark(picture, middle + 2, middle + 1, brightness, 1);
    add_spark(picture, middle - 1, middle + 2, brightness);
    CHECK(change_beyond(-1, picture.denoised(), plain) < 0.03);
}

TEST_CASE("a glint keeps its brightness and its size, though each of its pixels has it in one half only") {
    Picture picture = noisy_wall(0.1f);
    const std::vector<float> plain = picture.denoised();
    for (int i = 0; i < 9; ++i) add_spark(picture, middle - 1 + i % 3, middle - 1 + i / 3, 800, i % 2);
    const std::vector<float> result = picture.denoised();
    CHECK(result[middle * side + middle] == Approx(801).margin(0.1));
    CHECK(change_beyond(1, result, plain) < 0.03);
}

TEST_CASE("a single bright sample stays if the guide rays met a light there") {
    Picture picture = noisy_wall(0.1f);
    add_spark(picture, middle, middle, 800);
    picture.paint("a.emission.", [](int x, int y) { return x == middle && y == middle ? 800.0f : 0.0f; });
    CHECK(picture.denoised()[middle * side + middle] == Approx(801).margin(0.1));
}

TEST_CASE("one very bright pixel stays if both halves saw it") {
    Picture picture{side, side};
    const Field spark = [](int x, int y) { return x == middle && y == middle ? 1e6f : 1.0f; };
    picture.paint_halves(spark, spark);
    CHECK_THAT(picture.denoised(), Catch::Approx(picture.values_of(spark)).epsilon(1e-4));
}

TEST_CASE("a patch of rare light, such as a caustic, does not brighten the wall around it") {
    Picture picture = noisy_wall(0.3f);
    const std::vector<float> plain = picture.denoised();
    for (int y = -6; y <= 6; y += 3) {
        for (int x = -6; x <= 6; x += 3) add_spark(picture, middle + x, middle + y, 100, (x + y) & 1);
    }
    CHECK(change_beyond(12, picture.denoised(), plain) < 0.05);
}

TEST_CASE("rare light keeps its energy where it is widespread") {
    Picture picture{side, side};
    std::mt19937 random{1};
    const Field sample = [&](int, int) { return random() % 32 == 0 ? 17.0f : 0.5f + random() * 0x1p-32f; };
    picture.paint_halves(sample, sample);
    const std::vector<float> result = picture.denoised();
    CHECK(sum_of(result) == Approx(sum_of(picture.image.find("G")->values)).epsilon(0.03));
    CHECK(picture.error(result, constant(1.5f)) < picture.noisy_error(constant(1.5f)) / 2);
}

} // namespace
} // namespace angara::test
