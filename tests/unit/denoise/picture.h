// Painted images for the denoiser, whose true values are known.
#pragma once

#include <catch2/catch.hpp>

#include <cmath>
#include <functional>
#include <numeric>
#include <random>

#include "denoise/regression.h"
#include "film/denoise_channels.h"
#include "support/test_device.h"

namespace angara::test {

using engine::Image;
using Field = std::function<float(int x, int y)>;

inline Field constant(float value) {
    return [value](int, int) { return value; };
}

/// A grey image of a white wall, until its channels are painted.
struct Picture {
    Picture(int width, int height) : image{width, height, {0, 0, width, height}} {
        for (const auto& names : {std::vector<std::string>{"R", "G", "B", "A"}, engine::noise_channel_names(),
                                  engine::guide_channel_names()}) {
            for (const std::string& name : names)
                image.channels.push_back({name, std::vector<float>(std::size_t{1} * width * height)});
        }
        for (const char* name : {"A", "normal.Z", "albedo.", "nearness."}) paint(name, constant(1));
    }

    std::vector<float> values_of(const Field& field) const {
        std::vector<float> values;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) values.push_back(field(x, y));
        }
        return values;
    }

    /// The channel of that name, and those in whose names it follows a dot.
    void paint(const std::string& name, const Field& field) {
        const std::vector<float> values = values_of(field);
        for (engine::Channel& channel : image.channels) {
            if (channel.name == name || channel.name.find("." + name, 1) != std::string::npos) channel.values = values;
        }
    }

    void paint_halves(const Field& a, const Field& b) {
        const std::vector<float> first = values_of(a), second = values_of(b);
        for (std::size_t c = 0; c < 3; ++c) {
            for (std::size_t i = 0; i < first.size(); ++i) {
                image.channels[c].values[i] = (first[i] + second[i]) / 2;
                image.channels[gpu::CHANNEL_NOISE + c].values[i] = (first[i] - second[i]) / 2;
            }
        }
    }

    /// Each half is off by up to `amount` times the light.
    void paint_noisy(const Field& light, float amount) {
        std::mt19937 random{1};
        const Field sample = [&](int x, int y) { return light(x, y) * (1 + amount * (random() * 0x1p-31f - 1)); };
        paint_halves(sample, sample);
    }

    std::vector<float> denoised(const engine::RegressionOptions& options = {}) const {
        Image result = image;
        denoise_by_regression(result, device(), options);
        CHECK(result.find("noisy.G")->values == image.find("G")->values);
        CHECK(result.find("A")->values == image.find("A")->values);
        return result.find("G")->values;
    }

    double error(const std::vector<float>& values, const Field& truth) const {
        const std::vector<float> expected = values_of(truth);
        const auto squared = [](double a, double b) { return (a - b) * (a - b); };
        return std::sqrt(std::inner_product(values.begin(), values.end(), expected.begin(), 0.0, std::plus{}, squared) /
                         values.size());
    }

    double noisy_error(const Field& truth) const { return error(image.find("G")->values, truth); }

    Image image;
};

inline double sum_of(const std::vector<float>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

inline float checks(int x, int y) { return (x / 3 + y / 5) % 2 == 0 ? 0.2f : 0.8f; }

} // namespace angara::test
