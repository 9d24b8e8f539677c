#pragma once

#include "arrangement/obstacles.h"
#include "arrangement/rng.h"

namespace angara::engine::arrangement {

/// A user's scene, with the level triangles of it that objects rest on.
class Backdrop {
public:
    struct Spot {
        dvec3 point{0}, normal{up_axis};
    };

    /// Only the triangles of the node `surface` and of those below it carry objects, where it is given, and only those
    /// that reach into `region`. Throws an input error where there is none, unless the objects float in the region.
    Backdrop(Scene scene, std::optional<std::uint32_t> surface, const std::optional<Box>& region, bool floating);

    const Scene& scene() const { return scene_; }
    const Obstacles& obstacles() const { return obstacles_; }
    double surface_area() const { return areas_.empty() ? 0 : areas_.back(); }

    /// Spread evenly over the surface.
    Spot random_spot(Rng& rng) const;
    /// Nothing where the first thing that lies below the point, within `reach`, is not the surface.
    std::optional<Spot> spot_below(const dvec3& point, double reach) const;

private:
    Scene scene_;
    Obstacles obstacles_;
    /// Into the obstacles, in rising order; and the sums of their areas.
    std::vector<std::uint32_t> surface_;
    std::vector<double> areas_;
};

} // namespace angara::engine::arrangement
