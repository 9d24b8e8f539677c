#pragma once

#include <cstdint>

#include "arrangement/convex.h"

namespace angara::engine::arrangement {

/// A closed surface of triangles.
struct ConvexHull {
    struct Face {
        Plane plane;
        /// Each neighbour lies opposite the corner in the same place.
        std::array<std::uint32_t, 3> corners{}, neighbours{};
    };

    std::vector<dvec3> vertices;
    std::vector<Face> faces;
};

/// Points about the origin, which span about 1, and their hulls.
class PointCloud {
public:
    /// Points that lie in a plane or on a line are doubled, so that they have a volume.
    explicit PointCloud(std::vector<dvec3> points);

    /// Exact to 1e-6, or to about a hundredth for a huge cloud.
    const ConvexHull& hull() const { return hull_; }
    /// Those that may be the furthest along some direction.
    std::span<const dvec3> outer_points() const { return points_; }
    /// Holds every point, has at most 128 vertices, and is a few hundredths larger than the hull.
    Convex simple_bound() const;

private:
    std::vector<dvec3> points_;
    /// Scales the cloud to about a cube, so that a thin one is treated as finely as a round one.
    dmat3 to_cube_{1};
    ConvexHull hull_;
};

} // namespace angara::engine::arrangement
