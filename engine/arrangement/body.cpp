#include "arrangement/body.h"

#include <algorithm>

#include "arrangement/obstacles.h"
#include "base/error.h"
#include "scene/hull.h"

namespace angara::engine::arrangement {
namespace {

constexpr std::size_t probe_count = 6;

/// Integrals over a surface, and over the cones from the origin to it.
struct Moments {
    double area = 0, volume = 0;
    dvec3 opening{0}, of_area{0}, of_volume{0};

    void add(const Corners& corners) {
        const dvec3 normal = area_vector(corners), sum = corners[0] + corners[1] + corners[2];
        const double cone = glm::dot(corners[0], normal) / 3;
        area += glm::length(normal);
        volume += cone;
        opening += normal;
        of_area += glm::length(normal) / 3 * sum;
        of_volume += cone / 4 * sum;
    }
};

dvec3 centre_of_mass(const Moments& moments, const ConvexHull& hull) {
    const auto is_inside = [&](const dvec3& point) {
        return std::ranges::all_of(hull.faces, [&](const auto& face) { return face.plane.distance(point) < 0; });
    };
    // Faces that are turned at random, or doubled back to back, leave no volume worth the name.
    const bool is_solid =
        glm::length(moments.opening) < 1e-3 * moments.area && std::abs(moments.volume) > 1e-3 * moments.area;
    if (is_solid && is_inside(moments.of_volume / moments.volume)) return moments.of_volume / moments.volume;
    const dvec3 of_shell = moments.of_area / moments.area;
    if (is_inside(of_shell)) return of_shell;
    dvec3 mean{0};
    for (const dvec3& vertex : hull.vertices) mean += vertex / static_cast<double>(hull.vertices.size());
    return mean;
}

} // namespace

Body make_body(const Scene& model) {
    const std::vector<PlacedPart> parts = placed_parts(model);
    check_triangle_count(parts);
    std::vector<dvec3> points;
    Body body{dvec3{std::numeric_limits<double>::max()}, dvec3{std::numeric_limits<double>::lowest()}};
    for_each_hull(model, [&](const PlacedHull& hull) {
        for (const vec3& own : hull.points) {
            const dvec3 point{hull.to_world * glm::dvec4{own, 1}};
            if (!is_reachable(point)) continue;
            points.push_back(point);
            body.low = glm::min(body.low, point);
            body.high = glm::max(body.high, point);
        }
    });
    const dvec3 centre = body.centre();
    const double size = body.size();
    const auto for_each_own_triangle = [&](const auto& visit) {
        for_each_triangle(parts, [&](Corners corners) {
            for (dvec3& corner : corners) corner = (corner - centre) / size;
            visit(corners);
        });
    };
    Moments moments;
    if (size > 0) for_each_own_triangle([&](const Corners& corners) { moments.add(corners); });
    if (!(moments.area > 1e-12)) fail(ErrorKind::input, "it has no triangle with an area");

    double passed = 0;
    for_each_own_triangle([&](const Corners& corners) {
        passed += glm::length(area_vector(corners)) / moments.area * probe_count;
        if (passed > static_cast<double>(body.probes.size()) + 0.5)
            body.probes.push_back((corners[0] + corners[1] + corners[2]) / 3.0);
    });

    for (dvec3& point : points) point = (point - centre) / size;
    const PointCloud cloud{std::move(points)};
    body.bound = cloud.simple_bound();
    body.centre_of_mass = centre_of_mass(moments, cloud.hull());
    body.poses = stable_poses(cloud, body.centre_of_mass);
    return body;
}

} // namespace angara::engine::arrangement
