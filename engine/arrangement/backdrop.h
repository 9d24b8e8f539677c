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

    /// Spread evenly over the surface. Where neither that nor a region was named, it is one that the scene's own camera
    /// sees, if there is any: the largest level surfaces are often the roof and the ground outside.
    dvec3 random_point(Rng& rng) const;
    /// Nothing where the first thing that lies below the point, within `reach`, is not the surface.
    std::optional<Spot> spot_below(const dvec3& point, double reach) const;

private:
    void find_points_in_view(std::uint32_t view);
    std::optional<Obstacles::Hit> hit_surface(const dvec3& origin, const dvec3& direction, double reach) const;

    Scene scene_;
    Obstacles obstacles_;
    /// Into the obstacles, in rising order; and the sums of their areas.
    std::vector<std::uint32_t> surface_;
    std::vector<double> areas_;
    std::vector<dvec3> points_in_view_;
};

} // namespace angara::engine::arrangement
