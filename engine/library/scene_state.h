#pragma once

#include <map>
#include <set>

#include "angara/scene.h"
#include "library/access.h"
#include "session/shot.h"

namespace angara::detail {

/// What an object shows in place of its node's mesh, or of that mesh's materials.
struct Surface {
    /// Null keeps the node's own.
    std::shared_ptr<const engine::Geometry> geometry;
    MaterialId material{};
};

/// An `ObjectId` is a node's index. A `MaterialId` is 0 for the default material, and else a material's index plus 1.
///
/// What would make the engine's lists grow with every edit, or could not be undone, is kept beside the scene and
/// applied to a copy for each frame.
struct SceneState {
    engine::Shot shot;
    /// By node.
    std::map<std::uint32_t, Surface> surfaces;
    std::set<std::uint32_t> hidden;
    std::optional<Pose> pose;
    std::string variant;

    /// With the variant, the edits and the pose.
    engine::Scene posed() const;
    /// The same, with a view and its motion.
    engine::Scene staged(const RenderSettings& settings) const;
};

inline std::optional<std::string> animation_of(const Pose& pose) {
    return pose.animation.empty() ? std::nullopt : std::optional{pose.animation};
}

} // namespace angara::detail
