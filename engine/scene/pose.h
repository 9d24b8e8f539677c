#pragma once

#include <optional>
#include <string>
#include <vector>

#include "angara/pose.h"
#include "scene/scene.h"

namespace angara::engine {

/// Each name once, in the file's order.
std::vector<AnimationDescription> list_animations(const Scene& scene);

/// The time of the last key that `pose_scene` plays for this choice; 0 without any.
double animation_duration(const Scene& scene, const std::optional<std::string>& animation = {});

/// The scene at `time` seconds. Before the first key and after the last, things stand still.
///
/// `animation` is a name, or a place in `list_animations` from 0; any other is an input error that lists the names.
/// Without it, every animation plays that drives nothing which an earlier one does: all of them where each object has
/// its own, and the first where they are alternatives.
///
/// Give it the scene as imported, with any additions, and not a posed one. Nodes keep their indices, and geometry that
/// is not deformed stays shared. `Node::moves` and the list of meshes depend on the choice, and not on the time.
///
/// Nodes that are switched off lose their meshes and lamps. The moments of one frame's motion must agree on those, and
/// so give the frame's time as `switch_time`.
Scene pose_scene(const Scene& scene, double time, const std::optional<std::string>& animation = {},
                 std::optional<double> switch_time = {});

/// The same in place.
void apply_pose(Scene& scene, double time, const std::optional<std::string>& animation,
                std::optional<double> switch_time = {});

inline std::optional<std::string> animation_of(const Pose& pose) {
    return pose.animation.empty() ? std::nullopt : std::optional{pose.animation};
}

} // namespace angara::engine
