// Alpha, the shadow and the light passes. The colour's filter here returns the truth, so only their own errors show.
#include "picture.h"

#include "denoise/pipeline.h"

namespace angara::test {
namespace {

constexpr int side = 48, samples = 16;

class Layers : public Picture {
public:
    Layers() : Picture{side, side} { image.attributes[engine::samples_attribute] = samples; }

    /// The share of the samples that succeed.
    std::vector<float> counted(const Field& probability) {
        return values_of([&](int x, int y) {
            int count = 0;
            for (int i = 0; i < samples; ++i) count += random_() * 0x1p-32f < probability(x, y) ? 1 : 0;
            return static_cast<float>(count) / samples;
        });
    }

    std::vector<float>& operator[](const std::string& name) {
        if (!image.find(name)) image.channels.push_back({name, values_of(constant(0))});
        return std::ranges::find(image.channels, name, &engine::Channel::name)->values;
    }

    /// Adds grey light to a pass and to the picture.
    void add_pass(const std::string& name, const std::vector<float>& values) {
        for (const std::string component : {"R", "G", "B"}) {
            (*this)[fmt::format("{}.{}", name, component)] = values;
            std::ranges::transform((*this)[component], values, (*this)[component].begin(), std::plus{});
        }
    }

    void denoise_to(const Field& color) {
        const std::vector<float> values = values_of(color);
        denoise_image(image, [&](auto&&...) { return engine::ColorPlanes{values, values, values}; });
    }

    /// How many times smaller a channel's error has become.
    double gain(const std::string& name, const Field& truth) {
        return error(image.find("noisy." + name)->values, truth) / error(image.find(name)->values, truth);
    }

private:
    std::mt19937 random_{1};
};

float disc(int x, int y, float blur) {
    return std::clamp(0.5f + (12 - std::hypot(x - 24.0f, y - 24.0f)) / blur, 0.0f, 1.0f);
}

TEST_CASE("a blurred outline loses its grain, and the colour's filter gets the colour for the new alpha") {
    Layers layers;
    const Field blurred = [](int x, int y) { return disc(x, y, 12); };
    layers["A"] = layers.counted(blurred);
    layers["G"] = layers["A"];
    denoise_image(layers.image, [](const engine::DenoiseInput& input, const engine::Grid&) {
        return engine::ColorPlanes{*input[0], *input[1], *input[2]};
    });
    CHECK(layers.gain("A", blurred) > 2.5);
    CHECK_THAT(layers["G"], Catch::Approx(layers["A"]).margin(1e-5));
    CHECK(layers["A"].front() == 0);
    CHECK(layers["A"][24 * side + 24] == 1);
}

TEST_CASE("a sharp outline, and fine detail that many samples show, stay as they are") {
    Layers outline;
    outline.paint("A", [](int x, int y) { return disc(x, y, 2); });
    outline.denoise_to(constant(0));
    CHECK(outline["A"] == outline.image.find("noisy.A")->values);

    Layers fur;
    const Field strands = [](int x, int y) { return 0.5f + 0.3f * std::sin(1.0f * x * x + 3.0f * y * y * y); };
    fur.paint("A", strands);
    fur.image.attributes[engine::samples_attribute] = 1024;
    fur.denoise_to(constant(0));
    CHECK(fur.error(fur["A"], strands) < 1e-3);
}

TEST_CASE("a shadow loses its grain and keeps its hard edge, beside an object that stays opaque") {
    Layers layers;
    const Field object = [](int x, int) { return x < 8 ? 1.0f : 0.0f; };
    const Field shadow = [&](int x, int y) { return (1 - object(x, y)) * (y < 20 ? 0.8f : 0.2f - 0.003f * x); };
    layers["shadow.A"] = layers.counted(shadow);
    std::ranges::transform(layers.values_of(object), layers["shadow.A"], layers["A"].begin(), std::plus{});
    layers.denoise_to(constant(0));
    CHECK(layers.gain("shadow.A", shadow) > 4);
    CHECK(layers.gain("A", [&](int x, int y) { return object(x, y) + shadow(x, y); }) > 4);
    for (const int y : {19, 20}) {
        const auto row = layers["shadow.A"].begin() + y * side;
        CHECK(std::accumulate(row + 9, row + side, 0.0) / (side - 9) == Approx(shadow(28, y)).margin(0.03));
    }
    CHECK(layers["A"][30 * side + 7] == 1);
    CHECK(layers["shadow.A"][30 * side + 7] == 0);
}

TEST_CASE("passes lose their noise and add up, while a clean one keeps its texture and a black one stays black") {
    const bool has_all = GENERATE(true, false);
    Layers layers;
    const Field bounced = [](int x, int) { return 0.2f + 0.01f * x; };
    const Field whole = [&](int x, int y) { return checks(x, y) + bounced(x, y); };
    layers.add_pass("direct", layers.values_of(checks));
    layers.add_pass("indirect", layers.counted(bounced));
    layers.add_pass("emission", layers.values_of(constant(0)));
    if (has_all) layers.add_pass("background", layers.values_of(constant(0)));
    layers.paint("albedo.", checks);
    layers.paint("noise.", constant(0.12f));
    layers.denoise_to(whole);

    CHECK(layers.gain("indirect.G", bounced) > 5);
    CHECK(layers.error(layers["direct.G"], checks) < 0.01);
    CHECK(sum_of(layers["emission.G"]) == 0);
    std::vector<float> sum = layers["direct.G"];
    std::ranges::transform(sum, layers["indirect.G"], sum.begin(), std::plus{});
    CHECK(layers.error(sum, whole) < 1e-6);
}

TEST_CASE("a pass that is alone gets its own part of the picture, even beside a firefly of another") {
    Layers layers;
    layers.add_pass("diffuse", layers.counted(constant(0.3f)));
    for (const char* name : {"R", "G", "B"}) {
        for (float& value : layers[name]) value += 0.5f;
        layers[name][24 * side + 24] = 1e4f;
    }
    layers.paint("noise.", [](int x, int y) { return x == 24 && y == 24 ? 1e4f - 0.8f : 0.12f; });
    layers.denoise_to(constant(0.8f));
    CHECK(layers.gain("diffuse.G", constant(0.3f)) > 4);
    CHECK(std::ranges::min(layers["diffuse.G"]) > 0.2);
}

TEST_CASE("what shows through glass loses its grain, and so does the reflection that is left of the picture") {
    Layers layers;
    const Field through = [](int x, int y) { return 0.8f * disc(x, y, 1e-3f); };
    const Field shadow = [&](int x, int y) { return 0.3f * through(x, y); };
    const Field whole = [&](int x, int y) { return 2 * (1 - through(x, y)) + through(x, y); };
    const std::vector<float> share = layers.counted(through);
    layers.add_pass("glass.light", share);
    for (const char* name : {"glass.share.R", "glass.share.G", "glass.share.B"}) layers[name] = share;
    for (const char* name : {"R", "G", "B"}) {
        for (float& value : layers[name]) value = 2 * (1 - value) + value;
    }
    layers["glass.shadow.A"] = layers.counted(constant(0.3f));
    std::ranges::transform(layers["glass.shadow.A"], share, layers["glass.shadow.A"].begin(), std::multiplies{});
    layers.paint("albedo.", [&](int x, int y) { return 1 - through(x, y); });
    layers.paint("noise.", [&](int x, int y) { return 0.12f * through(x, y); });
    layers.denoise_to(whole);

    CHECK(layers.gain("glass.share.G", through) > 4);
    CHECK(layers.gain("glass.shadow.A", shadow) > 4);
    // The picture is exact here, so the light's error is that of the reflection.
    CHECK(layers.gain("glass.light.G", through) > 3);
    CHECK(layers["glass.share.G"][24 * side + 10] < 1e-3);
}

TEST_CASE("values that are not numbers in alpha or a pass harm no other pixel") {
    Layers layers;
    layers["A"] = layers.counted(constant(0.5f));
    layers.add_pass("light_default", layers["A"]);
    layers["A"][100] = layers["light_default.G"][200] = NAN;
    layers.denoise_to(constant(0.5f));
    CHECK(layers.error(layers["A"], constant(0.5f)) < 0.04);
    CHECK(layers.error(layers["light_default.G"], constant(0.5f)) < 1e-6);
}

} // namespace
} // namespace angara::test
