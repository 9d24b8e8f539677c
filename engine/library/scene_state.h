#pragma once

#include "angara/scene.h"
#include "library/access.h"
#include "scene/editing.h"
#include "session/shot.h"

namespace angara::detail {

/// Stable IDs for the items of a list that grows at its end: an ID is the number of items that were added before.
class StableIds {
public:
    /// Nothing for an ID that was removed.
    std::optional<std::uint32_t> index_of(std::uint32_t id) const;
    std::uint32_t id_of(std::uint32_t index) const;
    /// Takes items from their places, and removes them or puts them at the end. The indices rise.
    void remove(const std::vector<std::uint32_t>& indices);
    void move_to_end(const std::vector<std::uint32_t>& indices, std::size_t count);

private:
    /// For the first items, by index and by ID. The later ones are in the order of their IDs.
    std::vector<std::uint32_t> ids_;
    std::vector<std::optional<std::uint32_t>> indices_;

    void list_first(std::size_t count);
    std::vector<std::uint32_t> take(const std::vector<std::uint32_t>& indices);
    void find_indices();
};

/// Where a scene came from, and how it is staged.
struct Origin {
    /// Empty for a scene that was built.
    std::filesystem::path file;
    /// Without its log, which may not outlive the loading.
    engine::ImportOptions import;
    engine::Overrides overrides;
    /// Whether the files and these options still say all about the scene. Stored digests then come from them, and so
    /// outlast a change of build or processor. Otherwise they come from the compiled scene.
    bool is_as_loaded = false;
};

/// `shot.scene` is the model: every edit of an object or a material changes it.
struct SceneState {
    engine::Shot shot;
    Origin origin;
    /// `shot.files`, for which the working directory may since have changed.
    std::vector<std::filesystem::path> absolute_files;

    /// Whether animations, deformers, variants or parents were changed, which a scene file of edits cannot hold.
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

    Staging& staging() { return origin.overrides.staging; }
    const Staging& staging() const { return origin.overrides.staging; }

    /// Whether there is no pose, nothing hidden and no variant.
    bool shows_model() const;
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

} // namespace angara::detail
