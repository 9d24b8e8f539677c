#pragma once

#include <set>

#include "angara/scene.h"
#include "library/access.h"
#include "library/origin.h"
#include "scene/editing.h"
#include "session/shot.h"

namespace angara::detail {

/// Stable IDs for a list that grows only at its end: an item's ID is the number of items that were added before it.
class StableIds {
public:
    /// Nothing for an ID that was removed.
    std::optional<std::uint32_t> index_of(std::uint32_t id) const;
    std::uint32_t id_of(std::uint32_t index) const;
    /// The indices rise.
    void remove(const std::vector<std::uint32_t>& indices);

private:
    /// Sorted.
    std::vector<std::uint32_t> removed_;
};

/// `shot.scene` is the model: every edit of an object or a material changes it. What is hidden, the pose and the
/// variant choose how it is shown.
struct SceneState {
    engine::Shot shot;
    Origin origin;
    std::set<ObjectId> hidden;
    std::optional<Pose> pose;
    std::string variant;

    /// Whether animations, deformers or variants were changed, which a scene file of edits cannot hold.
    bool needs_archive = false;

    StableIds object_ids;
    /// A `MaterialId` is one more than these, since 0 is the default material.
    StableIds material_ids;
    engine::MeshIndex mesh_index;

    /// These throw an input error for an unknown ID. The default material has no index.
    std::uint32_t index_of(ObjectId id) const;
    std::optional<std::uint32_t> index_of(MaterialId id) const;
    ObjectId object_at(std::uint32_t index) const { return ObjectId{object_ids.id_of(index)}; }
    MaterialId material_at(std::optional<std::uint32_t> index) const {
        return MaterialId{index ? material_ids.id_of(*index) + 1 : 0};
    }

    /// For after a removal, which may have taken the animation that the pose names.
    void drop_pose_without_animation();

    /// Whether there is no pose, nothing hidden and no variant.
    bool shows_model() const { return !pose && hidden.empty() && variant.empty(); }

    /// Gives a copy of the model its variant, and takes its hidden meshes away. Returns the nodes of the hidden lamps,
    /// which stay, since an animation may drive them.
    std::vector<std::uint32_t> show_at_rest(engine::Scene& copy) const;
    /// With the variant and the pose, and without what is hidden.
    engine::Scene posed() const;

    /// For when the sky is no longer the one that loading chose.
    void forget_loaded_sky();
};

inline engine::Scene& model_of(Scene& scene) { return Access::state(scene).shot.scene; }
inline const engine::Scene& model_of(const Scene& scene) { return Access::state(scene).shot.scene; }

/// For a scene that is constant or not.
auto& node_of(auto& scene, ObjectId id) { return model_of(scene).nodes[Access::state(scene).index_of(id)]; }

/// Throws an input error, which names the object, for a transform that is not finite.
engine::dmat4 checked_transform(const Transform& transform, std::string_view name);

inline std::optional<std::string> animation_of(const Pose& pose) {
    return pose.animation.empty() ? std::nullopt : std::optional{pose.animation};
}

} // namespace angara::detail
