#include "scene/volume_picking.h"

#include <numbers>

#include <glm/matrix.hpp>

#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara::engine {

std::optional<double> half_opaque_distance(const Geometry& geometry, const Material& material, const dmat4& to_world,
                                           const dvec3& origin, const dvec3& direction) {
    if (!geometry.volume) return std::nullopt;
    Bounds box;
    for (const vec3& point : geometry.positions) box.grow(point);
    const dvec3 a = (dvec3{box.low} - origin) / direction, b = (dvec3{box.high} - origin) / direction;
    const dvec3 near = glm::min(a, b), far = glm::max(a, b);
    const double enter = std::max({0.0, near.x, near.y, near.z}), leave = std::min({far.x, far.y, far.z});
    if (box.empty() || !(enter < leave)) return std::nullopt;

    const VolumeMaterial& own = volume_material_of(material);
    const double scale =
        own.values.density * units_in_a_metre(own, to_world) * glm::length(glm::dmat3{to_world} * direction);
    const auto grid = geometry.volume->grids.find(own.values.density_attribute);
    if (grid == geometry.volume->grids.end()) {
        const double distance = enter + std::numbers::ln2 / scale;
        return distance < leave ? std::optional{distance} : std::nullopt;
    }

    const GridSampler density{grid->second};
    const dmat4 to_grid = glm::inverse(grid->second.transform);
    const double voxels = glm::length(glm::dmat3{to_grid} * direction) * (leave - enter);
    const int steps = static_cast<int>(std::min(2 * voxels, 8.0 * max_grid_side)) + 1;
    const double step = (leave - enter) / steps;
    double depth = std::numbers::ln2;
    for (int i = 0; i < steps; ++i) {
        const dvec3 point = origin + (enter + (i + 0.5) * step) * direction;
        const double extinction = scale * std::max(density(to_grid * glm::dvec4{point, 1}).x, 0.0f);
        if (extinction * step > depth) return enter + i * step + depth / extinction;
        depth -= extinction * step;
    }
    return std::nullopt;
}

} // namespace angara::engine
