#pragma once

#include <numbers>
#include <optional>

#include "dataset/chance.h"
#include "dataset/pinhole.h"
#include "scene/scene.h"

namespace angara::engine {

/// Where random cameras stand. They are level, and look at one point.
struct Orbit {
    /// Radians above the horizon, and from +Z towards +X.
    Range elevation{0, std::numbers::pi / 2}, azimuth{0, 2 * std::numbers::pi};
    std::optional<dvec3> target;
    std::optional<Range> distance;
};

/// Fills in what is missing: the middle of the model, and a distance from which every camera sees all of it. Throws an
/// input error where the lens does not see its own axis, so that no distance would do.
Orbit fitted(Orbit orbit, const Scene& scene, const Intrinsics& intrinsics);

/// To world space, for a fitted orbit. Every part of the allowed sphere is as likely as any other of its area.
dmat4 random_pose(const Orbit& orbit, const Chance& chance);

} // namespace angara::engine
