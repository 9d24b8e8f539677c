#include "arrangement/room.h"

#include "arrangement/viewpoint.h"

namespace angara::engine::arrangement {
namespace {

/// It faces the cross product of its second side and its first.
Panel panel(const dvec3& centre, const dvec3& first, const dvec3& second) {
    const dvec3 normal = glm::normalize(glm::cross(second, first)) * glm::length(first);
    return {{{first, 0}, {normal, 0}, {second, 0}, {centre, 1}}};
}

} // namespace

std::vector<Panel> random_room(const Layout& layout, const ArrangementOptions& options, Rng rng) {
    if (options.surroundings == Surroundings::none) return {};
    const Bounds objects = layout.bounds();
    const dvec3 centre = layout.centre();
    const double radius = layout.radius(), far = 1.1 * furthest_camera(layout, options);
    double floor = options.region ? options.region->low.y : 0;
    if (options.floating) {
        const double lowest_camera = centre.y + far * std::sin(options.elevation.low * pi / 180);
        floor = std::min<double>(objects.low.y, lowest_camera) - radius * rng.uniform(0.1, 0.6);
    }
    if (options.surroundings == Surroundings::floor || (options.surroundings == Surroundings::mixed && rng.chance(0.4)))
        return {panel({centre.x, floor, centre.z}, {40 * far, 0, 0}, {0, 0, 40 * far})};

    dvec3 low = glm::min(dvec3{objects.low} - radius, centre - far);
    dvec3 high = glm::max(dvec3{objects.high} + radius, centre + far);
    // A wall close to the objects shows behind them.
    for (const int axis : {0, 2}) {
        const double gap = radius * rng.log_uniform(0.05, 1);
        if (rng.chance(0.5)) {
            low[axis] = objects.low[axis] - gap;
        } else {
            high[axis] = objects.high[axis] + gap;
        }
    }
    low.y = floor;
    high.y = objects.high.y + 0.6 * far;
    const dvec3 middle = 0.5 * (low + high), x{high.x - low.x, 0, 0}, y{0, high.y - low.y, 0}, z{0, 0, high.z - low.z};
    return {panel(middle - y / 2.0, x, z), panel(middle - z / 2.0, x, -y), panel(middle + z / 2.0, -x, -y),
            panel(middle - x / 2.0, -z, -y), panel(middle + x / 2.0, z, -y)};
}

Obstacles obstacles_of(std::span<const Panel> room) {
    std::vector<Corners> triangles;
    for (const Panel& each : room) {
        const auto at = [&](double x, double z) { return dvec3{each.to_world * glm::dvec4{x, 0, z, 1}}; };
        triangles.push_back({at(-0.5, -0.5), at(-0.5, 0.5), at(0.5, 0.5)});
        triangles.push_back({at(-0.5, -0.5), at(0.5, 0.5), at(0.5, -0.5)});
    }
    return Obstacles{std::move(triangles)};
}

} // namespace angara::engine::arrangement
