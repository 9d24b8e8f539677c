// The triangles around the objects, which objects, cameras and lamps must keep clear of.
#pragma once

#include <algorithm>
#include <optional>

#include "arrangement/convex.h"
#include "controller/bvh.h"
#include "scene/surface_point.h"

namespace angara::engine::arrangement {

/// Whether it is finite, and near enough for a ray to find it.
inline bool is_reachable(const dvec3& point) { return glm::all(glm::lessThan(glm::abs(point), dvec3{max_coordinate})); }

/// Throws an input error where instances have made them too many to visit.
void check_triangle_count(std::span<const PlacedPart> parts);

/// Calls `visit` with the corners of each triangle that rays can reach.
template <typename Visit>
void for_each_triangle(std::span<const PlacedPart> parts, const Visit& visit) {
    for (const PlacedPart& part : parts) {
        for (std::uint32_t i = 0; i < part.geometry->triangles.size(); ++i) {
            const Corners corners = part.corners(i);
            if (std::ranges::all_of(corners, is_reachable)) visit(corners);
        }
    }
}

class Obstacles {
public:
    struct Hit {
        std::uint32_t triangle = 0;
        double distance = 0;
    };

    Obstacles() = default;
    explicit Obstacles(std::vector<Corners> triangles);

    const std::vector<Corners>& triangles() const { return triangles_; }

    /// The nearest triangle along a unit direction, from either side and whatever its material.
    std::optional<Hit> cast(const dvec3& origin, const dvec3& direction, double reach) const;
    bool block(const dvec3& from, const dvec3& to) const;
    /// Triangles that lie wholly behind `ground` do not count.
    bool touch(const PlacedConvex& convex, const std::optional<Plane>& ground = {}) const;
    /// With the cube of this half side.
    bool touch(const dvec3& centre, double clearance) const;

private:
    std::vector<Corners> triangles_;
    Bvh tree_;
};

} // namespace angara::engine::arrangement
