#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <span>

#include "scene/scene.h"

namespace angara::engine {

/// None for an empty box.
std::vector<vec3> corners_of(const Bounds& box);

/// Finite points whose convex hull holds a mesh: its triangles' vertices and the outline of its curves and points, or
/// the corners of their box for a mesh that has too many `uses` to visit those.
std::vector<vec3> hull_points(const Mesh& mesh, std::size_t uses);

/// For each mesh, the number of objects that show it.
std::vector<std::size_t> count_uses(const Scene& scene);

/// A node's mesh, or one instance of it.
struct PlacedHull {
    std::uint32_t node = 0, instance = 0;
    dmat4 to_world{1};
    std::span<const vec3> points;
};

/// It leaves out the objects that the camera does not see, unless it sees none.
void for_each_hull(const Scene& scene, const std::function<void(const PlacedHull&)>& visit);

struct HullPoint {
    std::uint32_t node = 0, instance = 0;
    vec3 position{0};
};

/// All that `find_maxima` has found, in order, and the points at which it did.
struct Maxima {
    std::vector<double> values;
    std::vector<HullPoint> points;
};

/// The meshes that a framing must show, or that a ground lies under. Both read them only through `find_maxima`.
struct Subject {
    Subject(const Scene& meshes, Maxima* record = nullptr)
        : scene(meshes), found(record) {} // NOLINT(google-explicit-constructor)

    const Scene& scene;
    Maxima* found;
};

/// The greatest value that each of some measures has at any point of the subject, or else `least`. `measures_for` takes
/// an object's transform to world space, and returns the function from one of its points to their values.
template <std::size_t Count, typename MeasuresFor>
std::array<double, Count> find_maxima(const Subject& subject, double least, const MeasuresFor& measures_for) {
    std::array<double, Count> maxima{};
    maxima.fill(least);
    std::array<std::optional<HullPoint>, Count> places;
    for_each_hull(subject.scene, [&](const PlacedHull& hull) {
        const auto measure = measures_for(hull.to_world);
        for (const vec3& point : hull.points) {
            const std::array<double, Count> values = measure(point);
            for (std::size_t i = 0; i < Count; ++i) {
                if (!(values[i] > maxima[i])) continue;
                maxima[i] = values[i];
                places[i] = {hull.node, hull.instance, point};
            }
        }
    });
    for (std::size_t i = 0; i < Count && subject.found != nullptr; ++i) {
        subject.found->values.push_back(maxima[i]);
        if (const auto& place = places[i]) subject.found->points.push_back(*place);
    }
    return maxima;
}

/// As `scene_bounds`.
Bounds bounds_of(const Subject& subject);

/// A mesh whose hull is that of these points.
Mesh mesh_of_points(std::vector<vec3> points);

/// A scene whose hull is that of these points, which are given from `origin`.
Scene scene_of_points(std::vector<vec3> points, const dvec3& origin);

} // namespace angara::engine
