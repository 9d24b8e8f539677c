#pragma once

#include "dataset/chance.h"
#include "dataset/pinhole.h"
#include "scene/scene.h"

namespace angara::engine {

/// Fills in what is missing: the middle of the model, and a distance from which every camera sees all of it. Throws an
/// input error where the lens does not see its own axis, so that no distance would do.
OrbitOptions fitted(OrbitOptions orbit, const Scene& scene, const Intrinsics& intrinsics);

/// To world space, for a fitted orbit. Every part of the allowed sphere is as likely as any other of its area.
dmat4 random_pose(const OrbitOptions& orbit, const Chance& chance);

} // namespace angara::engine
