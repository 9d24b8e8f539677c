#include <algorithm>
#include <cmath>
#include <random>

#include <catch2/catch.hpp>

#include "image/compare.h"
#include "image/compare_average.h"
#include "image/decode.h"

using namespace angara;
using namespace angara::engine;
using Catch::Contains;

namespace {

Image row(std::vector<Channel> channels) {
    const int width = static_cast<int>(channels.front().values.size());
    return {width, 1, {0, 0, width, 1}, std::move(channels)};
}

constexpr int side = 32;

Image square(float value) {
    return {side, side, {0, 0, side, side}, {{"R", std::vector<float>(std::size_t{side} * side, value)}}};
}

/// Of three renders, with a noise of 0.1 around 1.
Image noisy_reference() {
    Image reference = square(1);
    reference.channels.push_back({"noise:R", square(0.1f).channels[0].values});
    reference.attributes[renders_attribute] = 3;
    return reference;
}

/// Against `noisy_reference`, an error's standard deviation is 0.1 * sqrt(3 * (1 + 1 / 3)) = 0.2.
CompareOptions noise_alone() { return {.absolute = 0, .relative = 0, .variance_factor = 3}; }

Image mattes(float id0, float share0, float id1, float share1) {
    return row({{"CryptoObject00.A", {share1}},
                {"CryptoObject00.B", {id1}},
                {"CryptoObject00.G", {share0}},
                {"CryptoObject00.R", {id0}}});
}

Image average_of(const std::vector<Image>& renders) {
    RenderAverage average;
    for (const Image& render : renders) average.add(render, "render.exr");
    return average.reference();
}

} // namespace

TEST_CASE("the figures are those of image minus reference over a layer's channels") {
    const Comparison result = compare_images(row({{"R", {4, 1}}, {"G", {1, -3}}, {"Z", {2, 2}}}),
                                             row({{"R", {1, 1}}, {"G", {1, 1}}, {"Z", {2, 2}}}));
    REQUIRE(result.layers.size() == 2);
    const LayerComparison& color = result.layers[0];
    CHECK(color.mean_error == -0.25);
    CHECK(color.mean_absolute_error == 1.75);
    CHECK(color.rmse == 2.5);
    CHECK(color.max_error == 4);
    CHECK(color.outliers == 2);
    CHECK(result.layers[1].layer.name == "depth");
    CHECK(result.layers[1].faults.empty());
    CHECK_FALSE(result.agrees());
}

TEST_CASE("a value may be off by the sum of both tolerances") {
    const CompareOptions options{.absolute = 0.5, .relative = 0.25};
    CHECK(compare_images(row({{"Z", {10.5f, 5.5f}}}), row({{"Z", {8, 8}}}), options).agrees());
    CHECK_FALSE(compare_images(row({{"Z", {8, 5.4f}}}), row({{"Z", {8, 8}}}), options).agrees());
}

TEST_CASE("a pixel is an outlier by its worst channel, wherever the largest error is") {
    const Image reference = row({{"R", {0}}, {"G", {100}}});
    CHECK(compare_images(row({{"R", {0.01f}}, {"G", {100.05f}}}), reference).layers[0].outliers == 1);
}

TEST_CASE("IDs are compared exactly, whatever the thresholds") {
    const Image image = row({{"object-id.id", {16777214, 3}}}), reference = row({{"object-id.id", {16777215, 3}}});
    CHECK(compare_images(image, reference, {.absolute = 9, .max_rmse = 9}).layers[0].outliers == 1);
    CHECK_FALSE(compare_images(image, reference, {.absolute = 9, .max_rmse = 9}).agrees());
}

TEST_CASE("a NaN fails under any threshold, and equal infinities agree") {
    CHECK_FALSE(compare_images(row({{"R", {NAN, 1}}}), row({{"R", {1, 1}}}), {.outliers = 1}).agrees());
    CHECK_FALSE(compare_images(row({{"Z", {1}}}), row({{"Z", {INFINITY}}}), {.max_rmse = 9}).agrees());
    CHECK(compare_images(row({{"Z", {INFINITY}}}), row({{"Z", {INFINITY}}})).agrees());
}

TEST_CASE("Cryptomatte is compared by each ID's coverage, not by rank") {
    CHECK(compare_images(mattes(7, 0.5f, 9, 0.5f), mattes(9, 0.5f, 7, 0.5f)).agrees());
    CHECK(compare_images(mattes(7, 0.75f, 9, 0.25f), mattes(9, 0.75f, 7, 0.25f)).layers[0].max_error == 0.5);
}

TEST_CASE("a mean's error is counted in standard deviations, without its largest term") {
    const LayerComparison result = compare_images(square(1.125f), noisy_reference(), noise_alone()).layers[0];
    CHECK(result.outliers == 0);
    CHECK(result.block_sigmas == Approx(63 * 0.125 / (8 * 0.2)));
    CHECK(result.image_sigmas == Approx(1023 * 0.125 / (32 * 0.2)));
    REQUIRE(result.faults.size() == 1);
    CHECK_THAT(result.faults[0], Contains("whole image"));
}

TEST_CASE("one block that is off fails, though its pixels and the whole image pass") {
    Image image = square(1);
    for (int i = 0; i < 64; ++i) image.channels[0].values[(16 + i / 8) * side + 8 + i % 8] = 1.25f;
    const LayerComparison result = compare_images(image, noisy_reference(), noise_alone()).layers[0];
    REQUIRE(result.faults.size() == 1);
    CHECK_THAT(result.faults[0], Contains("9.8 sigma") && Contains("8,16"));
}

TEST_CASE("fireflies in up to one pixel of 200 pass") {
    Image image = square(1);
    for (std::size_t i = 0; i < 5; ++i) image.channels[0].values[i * 91] = 1e6;
    CHECK(compare_images(image, noisy_reference()).agrees());
    image.channels[0].values.back() = 1e6;
    CHECK_FALSE(compare_images(image, noisy_reference()).agrees());
}

TEST_CASE("heavy-tailed noise with half as much variance again raises no alarm") {
    std::mt19937 random{1}; // NOLINT(cert-msc32-c, cert-msc51-cpp): the test must repeat
    // The mean is 1, and the skewness 6.
    const auto render = [&](double variance_factor) {
        Image image = square(0);
        std::lognormal_distribution<double> light{-0.5, 1};
        for (float& value : image.channels[0].values)
            value = static_cast<float>(1 + 0.05 * std::sqrt(variance_factor) * (light(random) - 1));
        return image;
    };
    int false_alarms = 0, misses = 0;
    for (int trial = 0; trial < 200; ++trial) {
        RenderAverage average;
        for (int i = 0; i < 16; ++i) average.add(render(1), "");
        const Image reference = average.reference();
        Image image = render(1.5);
        false_alarms += compare_images(image, reference).agrees() ? 0 : 1;
        for (float& value : image.channels[0].values) value *= 1.04f;
        misses += compare_images(image, reference).agrees() ? 1 : 0;
    }
    CHECK(false_alarms == 0);
    CHECK(misses == 0);
}

TEST_CASE("noise that is known for another number of samples is a fault") {
    Image image = square(1), reference = noisy_reference();
    image.attributes["angara.samples"] = 16;
    reference.attributes["angara.samples"] = 64;
    CHECK_THAT(compare_images(image, reference).faults.at(0), Contains("16 samples and the reference 64"));
}

TEST_CASE("an average holds the mean, and the sample's standard deviation where there is any") {
    const Image average = average_of({row({{"R", {1}}, {"Z", {INFINITY}}}), row({{"R", {3}}, {"Z", {INFINITY}}}),
                                      row({{"R", {5}}, {"Z", {INFINITY}}})});
    CHECK(average.find("R")->values[0] == 3);
    CHECK(average.find("noise:R")->values[0] == 2);
    CHECK(average.find("Z")->values[0] == INFINITY);
    CHECK(average.find("noise:Z") == nullptr);
}

TEST_CASE("an average of Cryptomattes ranks each ID's mean coverage") {
    const Image average = average_of({mattes(7, 1, 0, 0), mattes(9, 0.75f, 7, 0.25f)});
    CHECK(compare_images(mattes(7, 0.625f, 9, 0.375f), average).layers[0].max_error == 0);
    CHECK(average.find("CryptoObject00.R")->values[0] == 7);
    CHECK(average.find("noise:CryptoObject")->values[0] == Approx(0.75 / std::sqrt(2.0)));
}

TEST_CASE("renders that do not belong together are not averaged") {
    Image seeded = square(1);
    seeded.attributes["angara.seed"] = std::string{"4"};
    CHECK_THROWS_WITH(average_of({square(1)}), Contains("at least two"));
    CHECK_THROWS_WITH(average_of({seeded, seeded}), Contains("its seed, 4"));
    CHECK_THROWS_WITH(average_of({square(1), noisy_reference()}), Contains("an average already"));
    CHECK_THROWS_WITH(average_of({square(1), row({{"R", {1}}})}), Contains("sizes differ"));
    CHECK_THROWS_WITH(average_of({row({{"G", {1}}}), row({{"R", {1}}})}), Contains("channels"));
    CHECK_THROWS_WITH(average_of({row({{"a.id", {1}}}), row({{"a.id", {2}}})}), Contains("its a is not"));
}

TEST_CASE("every reference is sharp enough to show 2% of brightness and a shift of one pixel") {
    int references = 0;
    for (const auto& file : std::filesystem::directory_iterator{ANGARA_SOURCE_DIR "/reference_images"}) {
        INFO(file.path());
        const Image reference = read_image(file.path());
        const auto is_caught = [&](const auto& change) {
            Image image = reference;
            // As noisy as one render is taken to be.
            image.attributes.erase(renders_attribute);
            for (Channel& channel : image.channels) change(channel.values);
            return !compare_images(image, reference, {.layers = {"color"}}).agrees();
        };
        for (const float gain : {0.98f, 1.0f, 1.02f}) {
            CHECK(is_caught([&](std::vector<float>& values) {
                      for (float& value : values) value *= gain;
                  }) == (gain != 1));
        }
        CHECK(is_caught(
            [&](std::vector<float>& values) { std::shift_left(values.begin(), values.end(), reference.width); }));
        CHECK(is_caught([&](std::vector<float>& values) {
            for (auto line = values.begin(); line != values.end(); line += reference.width)
                std::shift_left(line, line + reference.width, 1);
        }));
        ++references;
    }
    CHECK(references > 0);
}
