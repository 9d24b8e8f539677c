#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace angara::engine {

struct AnimationInfo {
    std::string name;
    /// The time of its last key, in seconds.
    double duration = 0;
    /// Whether it plays where none is named.
    bool is_default = false;
};

/// Each name once, in the file's order.
std::vector<AnimationInfo> list_animations(const Scene& scene);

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
Scene pose_scene(const Scene& scene, double time, const std::optional<std::string>& animation = {});

} // namespace angara::engine
