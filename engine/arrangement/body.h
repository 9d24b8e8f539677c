#pragma once

#include "arrangement/stable_poses.h"
#include "scene/scene.h"

namespace angara::engine::arrangement {

/// All that placing a model needs, in a few kilobytes. In its space the model's box has its centre at the origin, and a
/// longest side of 1.
struct Body {
    /// The model's box, in the model's space.
    dvec3 low{0}, high{0};

    Convex bound;
    /// Of a solid of even density, or of a thin shell where the surface is open.
    dvec3 centre_of_mass{0};
    std::vector<StablePose> poses;
    /// Points on its surface, by which a camera tells whether it sees the model.
    std::vector<dvec3> probes;

    dvec3 centre() const { return 0.5 * (low + high); }
    double size() const { return glm::max(high.x - low.x, glm::max(high.y - low.y, high.z - low.z)); }
    /// With +Y up, whether or not that is stable.
    StablePose upright() const { return {-up_axis, 0.5 * (high.y - low.y) / size()}; }
};

/// Throws an input error for a model without any surface.
Body make_body(const Scene& model);

} // namespace angara::engine::arrangement
