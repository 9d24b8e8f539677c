#pragma once

#include "controller/instances.h"
#include "shared/motion.h"

namespace angara::engine {

/// Adds where the camera and each surface are in the neighbouring frames, if the scene knows.
void add_motion_vectors(const Scene& scene, const Placements& placed, const std::vector<PlacedSurface>& surfaces,
                        MotionArena& arena, gpu::MotionLayout& layout);

} // namespace angara::engine
