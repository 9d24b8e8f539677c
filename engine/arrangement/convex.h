// Convex polyhedra that stand in for models when they are placed.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/math.h"

namespace angara::engine::arrangement {

using glm::dmat3;
using Corners = std::array<dvec3, 3>;

inline constexpr dvec3 up_axis{0, 1, 0};

/// A rotation that turns +Y to this unit vector.
dmat3 frame_around(const dvec3& up);
/// About +Y, counter-clockwise from above.
dmat3 yaw(double radians);

/// How far the points reach along a direction.
double support(std::span<const dvec3> points, const dvec3& direction);

struct Plane {
    /// Unit, and outwards.
    dvec3 normal{0};
    double offset = 0;

    double distance(const dvec3& point) const { return glm::dot(normal, point) - offset; }
};

struct Convex {
    std::vector<dvec3> vertices;
    std::vector<Plane> planes;
    /// Of a sphere about the origin that holds it.
    double radius = 0;
};

/// Scaled, turned and moved. Its tests may find a contact where there is none, and never miss one.
struct PlacedConvex {
    const Convex* shape = nullptr;
    double scale = 1;
    dmat3 rotation{1};
    dvec3 position{0};

    double radius() const { return scale * shape->radius; }
    dvec3 to_world(const dvec3& point) const { return position + scale * (rotation * point); }
    dvec3 to_local(const dvec3& point) const { return ((point - position) * rotation) / scale; }
    /// How far it reaches from `position` along a unit direction.
    double reach(const dvec3& direction) const { return scale * support(shape->vertices, direction * rotation); }
    Bounds bounds() const;

    bool touches(const PlacedConvex& other) const;
    bool touches(const Corners& triangle) const;
    bool touches_sphere(const dvec3& centre, double sphere_radius) const;
    bool touches_segment(const dvec3& from, const dvec3& to) const;
};

} // namespace angara::engine::arrangement
