#include "scene/volume.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "scene/hull.h"

namespace angara::engine {
namespace {

/// Adds the corners of the voxels that lie furthest in each of 124 directions. They frame a cloud much more closely
/// than its box does.
void add_outline(const SparseGrid& grid, std::vector<vec3>& points) {
    const std::vector<IndexBox> boxes = occupied_boxes(grid);
    if (boxes.empty()) return;
    IndexBox{ivec3{-2}, ivec3{2}}.for_each([&](const ivec3& direction) {
        const glm::bvec3 is_up = glm::greaterThan(direction, ivec3{0});
        const auto corner = [&](const IndexBox& box) {
            return glm::mix(dvec3{box.low} - 0.5, dvec3{box.high} + 0.5, is_up);
        };
        const auto height = [&](const IndexBox& box) { return glm::dot(corner(box), dvec3{direction}); };
        const vec3 point{grid.transform * glm::dvec4{corner(std::ranges::max(boxes, {}, height)), 1}};
        if (std::ranges::count(points, point) == 0) points.push_back(point);
    });
}

} // namespace

void check_volume(const Volume& volume) {
    if (volume.grids.size() > max_volume_grids)
        fail(ErrorKind::input, "{} grids are past a volume's limit of {}", volume.grids.size(), max_volume_grids);
    if (glm::clamp(volume.size, 1e-9f, 1e9f) != volume.size)
        fail(ErrorKind::input, "each side of a volume's box must be from 1e-9 to 1e9");
    for (const auto& [name, grid] : volume.grids) {
        try {
            check_grid(grid);
        } catch (const Error& error) {
            fail(error.kind(), "grid \"{}\": {}", name, error.what());
        }
    }
}

Geometry volume_geometry(Volume volume) {
    check_volume(volume);
    // Velocities often fill a simulation's whole domain, and colours show only where there is a density.
    const bool has_numbers =
        std::ranges::any_of(volume.grids, [](const auto& entry) { return entry.second.channels == 1; });
    Geometry geometry;
    for (const auto& [name, grid] : volume.grids) {
        if (grid.channels == 1 || !has_numbers) add_outline(grid, geometry.positions);
    }
    if (volume.grids.empty()) geometry.positions = corners_of({-volume.size / 2.0f, volume.size / 2.0f});
    geometry.volume = std::make_shared<const Volume>(std::move(volume));
    return geometry;
}

std::uint64_t count_voxels(const Volume& volume) {
    std::uint64_t count = 0;
    for (const auto& [name, grid] : volume.grids) count += grid.values.size() / grid.channels;
    return count;
}

} // namespace angara::engine
