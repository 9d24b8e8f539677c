#pragma once

#include <catch2/catch.hpp>

#include "angara/arrangement.h"
#include "angara/error.h"

namespace angara::test {

inline ModelSource box_model(const Vec3& size, const Point& centre = {}) {
    Scene scene;
    scene.add_mesh("box", Mesh::box(size), scene.add_material("paint", Material{}), Transform::translation(centre));
    return {.scene = scene};
}

/// A brick that lies far from its own origin, a bar and a cube, and no generated shapes.
inline ArrangementOptions three_boxes() {
    return {.models = {box_model({0.1f, 0.15f, 0.2f}, {3, 2, 1}), box_model({0.3f, 0.04f, 0.04f}),
                       box_model({0.1f, 0.1f, 0.1f})},
            .shape_count = {0, 0}};
}

/// Every object's place, every lamp's strength and every material's colour.
inline std::vector<double> numbers_of(const Arrangement& arrangement) {
    const Scene& scene = arrangement.scene;
    std::vector<double> numbers;
    for (const ObjectDescription& object : scene.objects_without_paths()) {
        for (const auto& row : scene.transform(object.id).rows) numbers.insert(numbers.end(), row.begin(), row.end());
        if (const std::optional<Light> light = scene.light(object.id)) numbers.push_back(light->color.x);
    }
    for (const MaterialDescription& material : scene.materials())
        numbers.push_back(scene.material(material.id).factor("base_color").x);
    return numbers;
}

} // namespace angara::test
