#pragma once

#include <functional>
#include <span>
#include <vector>

#include "scene/scene.h"

namespace angara::engine {

/// Transforms at evenly spaced times, from the shutter's opening to its closing. Between them, matrices change
/// linearly.
using Keys = std::vector<dmat4>;

/// `time` runs from 0 to 1. There are at least two keys.
dmat4 transform_at(std::span<const dmat4> keys, double time);

/// Where a scene's things are around the frame's own time.
struct Motion {
    /// For each node, to world space; none for a node that stands still. Empty without blur.
    std::vector<Keys> keys;
    /// The view's camera at evenly spaced times, as many as any node has keys. Empty without blur.
    std::vector<Camera> lenses;
    /// The scene one frame later, and one frame earlier. Empty without motion vectors.
    std::vector<Scene> neighbours;
};

/// Sets `now.motion`, and the keys of the meshes that change their shape. Call it last, on the scene as it is rendered.
///
/// `at` gives the same scene at other times, with the same nodes, instances and view, and meshes of the same shape but
/// for the places of their vertices. `shutter` is a fraction of a frame, centred on the frame's time; 0 means no blur.
/// `with_vectors` serves the AOV "motion". Blur calls `at` 3 times for steady motion, and up to 65 times for fast
/// turns.
void add_motion(Scene& now, const std::function<Scene(double frames_from_now)>& at, double shutter, bool with_vectors);

} // namespace angara::engine
