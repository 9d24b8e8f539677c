#include "arrangement/convex.h"

#include <algorithm>
#include <cmath>

namespace angara::engine::arrangement {
namespace {

/// Whether all of `other` lies beyond one of the faces.
bool has_separating_face(const PlacedConvex& own, const PlacedConvex& other) {
    std::vector<dvec3> points = other.shape->vertices;
    for (dvec3& point : points) point = own.to_local(other.to_world(point));
    return std::ranges::any_of(own.shape->planes, [&](const Plane& plane) {
        return std::ranges::all_of(points, [&](const dvec3& point) { return plane.distance(point) > 0; });
    });
}

} // namespace

dmat3 frame_around(const dvec3& up) {
    const dvec3 right = glm::normalize(glm::cross(up, std::abs(up.z) < 0.9 ? dvec3{0, 0, 1} : dvec3{1, 0, 0}));
    return {right, up, glm::cross(right, up)};
}

dmat3 yaw(double radians) {
    const double cosine = std::cos(radians), sine = std::sin(radians);
    return {{cosine, 0, -sine}, up_axis, {sine, 0, cosine}};
}

double support(std::span<const dvec3> points, const dvec3& direction) {
    double most = std::numeric_limits<double>::lowest();
    for (const dvec3& point : points) most = std::max(most, glm::dot(point, direction));
    return most;
}

Bounds PlacedConvex::bounds() const {
    Bounds box;
    for (const dvec3& vertex : shape->vertices) box.grow(vec3{to_world(vertex)});
    return box;
}

bool PlacedConvex::touches(const PlacedConvex& other) const {
    const double distance = glm::distance(position, other.position);
    if (distance > radius() + other.radius()) return false;
    const dvec3 towards = (other.position - position) / distance;
    if (distance > 0 && distance > reach(towards) + other.reach(-towards)) return false;
    return !has_separating_face(*this, other) && !has_separating_face(other, *this);
}

// Sutherland and Hodgman 1974: each face cuts away what lies beyond it.
bool PlacedConvex::touches(const Corners& triangle) const {
    std::vector<dvec3> polygon{to_local(triangle[0]), to_local(triangle[1]), to_local(triangle[2])}, kept;
    for (const Plane& plane : shape->planes) {
        kept.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const dvec3 &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
            const double first = plane.distance(from), second = plane.distance(to);
            if (first <= 0) kept.push_back(from);
            if ((first <= 0) != (second <= 0)) kept.push_back(glm::mix(from, to, first / (first - second)));
        }
        if (kept.empty()) return false;
        polygon.swap(kept);
    }
    return true;
}

bool PlacedConvex::touches_sphere(const dvec3& centre, double sphere_radius) const {
    if (glm::distance(centre, position) > radius() + sphere_radius) return false;
    const dvec3 point = to_local(centre);
    return std::ranges::none_of(shape->planes,
                                [&](const Plane& plane) { return plane.distance(point) * scale > sphere_radius; });
}

bool PlacedConvex::touches_segment(const dvec3& from, const dvec3& to) const {
    const dvec3 start = to_local(from), end = to_local(to), along = end - start;
    const double nearest = std::clamp(-glm::dot(start, along) / glm::dot(along, along), 0.0, 1.0);
    if (glm::length(start + nearest * along) > shape->radius) return false;
    double enters = 0, leaves = 1;
    for (const Plane& plane : shape->planes) {
        const double first = plane.distance(start), second = plane.distance(end);
        if (first > 0 && second > 0) return false;
        if (first > 0) enters = std::max(enters, first / (first - second));
        if (second > 0) leaves = std::min(leaves, first / (first - second));
    }
    return enters <= leaves;
}

} // namespace angara::engine::arrangement
