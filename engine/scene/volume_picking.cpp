#include "scene/volume_picking.h"

#include <numbers>

#include <glm/matrix.hpp>

#include "scene/vertex_attributes.h"
#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

/// Where a ray enters a box, and where it leaves. For a miss, the first is not the lesser.
std::pair<double, double> span_within(const Bounds& box, const dvec3& origin, const dvec3& direction) {
    if (box.empty()) return {0, 0};
    const dvec3 a = (dvec3{box.low} - origin) / direction, b = (dvec3{box.high} - origin) / direction;
    const dvec3 near = glm::min(a, b), far = glm::max(a, b);
    return {std::max({0.0, near.x, near.y, near.z}), std::min({far.x, far.y, far.z})};
}

/// Where the integral of a grid reaches `depth`. The ray is in the space of its indices.
std::optional<double> march(const SparseGrid& grid, const dvec3& origin, const dvec3& direction, double depth) {
    const IndexBox voxels = occupied_box(grid);
    const auto [enter, leave] = span_within({vec3{voxels.low - 1}, vec3{voxels.high + 1}}, origin, direction);
    if (!(enter < leave)) return std::nullopt;
    const GridSampler sampler{grid};
    const int steps = static_cast<int>(2 * glm::length(direction) * (leave - enter)) + 1;
    const double step = (leave - enter) / steps;
    for (int i = 0; i < steps; ++i) {
        const double value = std::max(sampler(origin + (enter + (i + 0.5) * step) * direction).x, 0.0f);
        if (value * step > depth) return enter + i * step + depth / value;
        depth -= value * step;
    }
    return std::nullopt;
}

} // namespace

std::optional<double> half_opaque_distance(const Geometry& geometry, const Material& material, const dmat4& to_world,
                                           const dvec3& origin, const dvec3& direction) {
    if (!geometry.volume) return std::nullopt;
    const VolumeMaterial& own = volume_material_of(material);
    const double metres = glm::length(glm::dmat3{to_world} * direction);
    const double depth = std::numbers::ln2 / (own.values.density * units_in_a_metre(own, to_world) * metres);
    const auto& grids = geometry.volume->grids;
    if (const auto grid = grids.find(own.values.density_attribute); grid != grids.end()) {
        const dmat4 to_grid = glm::inverse(grid->second.transform);
        return march(grid->second, to_grid * glm::dvec4{origin, 1}, to_grid * glm::dvec4{direction, 0}, depth);
    }
    const auto [enter, leave] = span_within(finite_box(geometry.positions), origin, direction);
    return enter + depth < leave ? std::optional{enter + depth} : std::nullopt;
}

} // namespace angara::engine
