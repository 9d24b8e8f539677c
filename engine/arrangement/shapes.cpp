#include "arrangement/shapes.h"

#include "scene/shapes.h"

namespace angara::engine::arrangement {
namespace {

constexpr int segments = 40;

Geometry random_geometry(Rng& rng) {
    const auto draw = [&](double low, double high) { return static_cast<float>(rng.log_uniform(low, high)); };
    const float rounding = draw(0.005, 0.06), radius = draw(0.15, 0.45), share = draw(0.3, 0.7);
    switch (rng.below(9)) {
    case 0: return make_sphere(0.5f, segments);
    case 1: return make_cylinder(radius, radius, 1, rounding, segments);
    case 2: return make_cylinder(0.5f, 0.5f, radius, rounding, segments);
    case 3: return make_cylinder(radius, share * share * radius, 1, rounding, segments);
    case 4: return make_torus(0.5f, 0.6f * radius, segments);
    case 5: {
        const float body = 0.1f + 0.3f * radius, shoulder = 0.2f + 0.8f * share, neck = 0.6f * share * body;
        return make_lathe({{{0, 0}},
                           {{body, 0}, rounding},
                           {{body, shoulder}, 0.1f},
                           {{neck, shoulder + 0.12f}, 0.05f},
                           {{neck, 1}, 0.01f},
                           {{0, 1}}},
                          segments);
    }
    case 6: {
        const float foot = 0.5f * std::sqrt(share), height = 2.5f * radius, wall = 0.035f;
        return make_lathe({{{0, 0}},
                           {{foot, 0}, 2 * rounding},
                           {{0.5f, height}, wall / 2},
                           {{0.5f - wall, height}, wall / 2},
                           {{foot - wall, wall}, 2 * rounding},
                           {{0, wall}}},
                          segments);
    }
    default: return make_box({1, 1.6f * radius, 1.4f * share}, rounding);
    }
}

} // namespace

Scene random_shape(Rng rng) {
    Scene scene;
    scene.meshes.push_back({"shape", {{std::make_shared<const Geometry>(random_geometry(rng))}}});
    scene.nodes.push_back({.name = "shape", .mesh = 0});
    return scene;
}

} // namespace angara::engine::arrangement
