#pragma once

#include <algorithm>

#include <catch2/catch.hpp>

#include "angara/angara.h"

namespace angara::test {

inline const RenderSettings small{.width = 12, .height = 8, .samples = 4, .filter = PixelFilter::box};

inline Renderer& shared_renderer() {
    static Renderer renderer;
    return renderer;
}

inline std::vector<float> rendered(const Scene& scene, std::string_view channel = "R",
                                   const RenderSettings& settings = small) {
    const Image image = shared_renderer().render(scene, settings).value();
    return {image.channel(channel).begin(), image.channel(channel).end()};
}

inline bool is_everywhere(std::span<const float> values, float expected) {
    return !values.empty() && std::ranges::all_of(values, [&](float value) { return value == Approx(expected); });
}

inline std::optional<ErrorKind> failure_of(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

/// It reflects nothing.
inline Material glowing(float radiance) {
    return Material{}.set("base_color", 0).set("specular", 0).set("emission", radiance);
}

} // namespace angara::test
