#include "dataset/orbit.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "scene/turntable.h"

namespace angara::engine {
namespace {

/// Of a sphere around `centre` that holds the model. A model without any size counts as a metre.
double radius_around(const Scene& scene, const dvec3& centre) {
    const Scene envelope = turning_envelope(scene, centre);
    double radius = 0;
    for (const Node& node : envelope.nodes) {
        for (const vec3& point : envelope.meshes[*node.mesh].parts.front().geometry->positions)
            radius = std::max(radius, glm::distance(dvec3{node.transform * glm::dvec4{point, 1}}, centre));
    }
    return radius > 0 ? radius : 1;
}

/// From the view axis to the nearest edge of the image.
double narrowest_angle(const Intrinsics& lens) {
    return std::atan(std::min(std::min(lens.cx, lens.width - lens.cx) / lens.fx,
                              std::min(lens.cy, lens.height - lens.cy) / lens.fy));
}

dvec3 target_of(const OrbitOptions& orbit) {
    const auto [x, y, z] = orbit.target.value();
    return {x, y, z};
}

} // namespace

OrbitOptions fitted(OrbitOptions orbit, const Scene& scene, const Intrinsics& intrinsics) {
    if (!orbit.target) {
        const Bounds bounds = scene_bounds(scene);
        const dvec3 middle = bounds.empty() ? dvec3{0} : dvec3{bounds.centre()};
        orbit.target = Point{middle.x, middle.y, middle.z};
    }
    if (orbit.distance) return orbit;

    const double angle = narrowest_angle(intrinsics);
    if (!(angle > 0)) {
        fail(ErrorKind::input,
             "the principal point {:g},{:g} lies outside the {}x{} image; check --size, or give --distance",
             intrinsics.cx, intrinsics.cy, intrinsics.width, intrinsics.height);
    }
    constexpr double margin = 1.05;
    const double distance = margin * radius_around(scene, target_of(orbit)) / std::sin(angle);
    orbit.distance = Interval{distance, distance};
    return orbit;
}

dmat4 random_pose(const OrbitOptions& orbit, const Chance& chance) {
    const Interval elevation = in_radians(orbit.elevation);
    const double azimuth = chance.uniform(in_radians(orbit.azimuth), "azimuth");
    const double height = chance.uniform({std::sin(elevation.low), std::sin(elevation.high)}, "elevation");
    const double across = std::sqrt(std::max(1 - height * height, 0.0));
    const dvec3 back{across * std::sin(azimuth), height, across * std::cos(azimuth)};
    const dvec3 right{std::cos(azimuth), 0, -std::sin(azimuth)};
    dmat4 pose{glm::dmat3{right, glm::cross(back, right), back}};
    pose[3] = {target_of(orbit) + chance.uniform(orbit.distance.value(), "distance") * back, 1};
    return pose;
}

} // namespace angara::engine
