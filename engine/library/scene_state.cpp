#include "library/scene_state.h"

#include <algorithm>
#include <cmath>

#include "scene/pose.h"

namespace angara::detail {

std::optional<std::uint32_t> StableIds::index_of(std::uint32_t id) const {
    return id < indices_.size() ? indices_[id] : static_cast<std::uint32_t>(id - indices_.size() + ids_.size());
}

std::uint32_t StableIds::id_of(std::uint32_t index) const {
    return index < ids_.size() ? ids_[index] : static_cast<std::uint32_t>(index - ids_.size() + indices_.size());
}

void StableIds::remove(const std::vector<std::uint32_t>& indices) {
    list_first(indices.back() + 1);
    take(indices);
    find_indices();
}

void StableIds::move_to_end(const std::vector<std::uint32_t>& indices, std::size_t count) {
    list_first(count);
    for (const std::uint32_t id : take(indices)) ids_.push_back(id);
    find_indices();
}

void StableIds::list_first(std::size_t count) {
    while (ids_.size() < count) {
        ids_.push_back(indices_.size());
        indices_.emplace_back(ids_.size() - 1);
    }
}

std::vector<std::uint32_t> StableIds::take(const std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> taken(indices.size());
    std::ranges::transform(indices, taken.begin(), [&](std::uint32_t index) { return ids_[index]; });
    for (const std::uint32_t id : taken) indices_[id].reset();
    std::erase_if(ids_, [&](std::uint32_t id) { return !indices_[id]; });
    return taken;
}

void StableIds::find_indices() {
    for (std::uint32_t index = 0; index < ids_.size(); ++index) indices_[ids_[index]] = index;
}

std::uint32_t SceneState::index_of(ObjectId id) const {
    const auto number = static_cast<std::uint32_t>(id);
    const std::optional<std::uint32_t> index = object_ids.index_of(number);
    if (!index || *index >= shot.scene.nodes.size()) refuse("the scene has no object with the ID {}", number);
    return *index;
}

std::optional<std::uint32_t> SceneState::index_of(MaterialId id) const {
    const auto number = static_cast<std::uint32_t>(id);
    if (number == 0) return std::nullopt;
    const std::optional<std::uint32_t> index = material_ids.index_of(number - 1);
    if (!index || *index >= shot.scene.materials.size()) refuse("the scene has no material with the ID {}", number);
    return index;
}

void SceneState::drop_pose_without_animation() {
    std::optional<Pose>& pose = shot.pose;
    if (!pose || pose->animation.empty()) return;
    try {
        engine::animation_duration(shot.scene, pose->animation);
    } catch (const Error&) {
        pose.reset();
    }
}

engine::dmat4 checked_transform(const Transform& transform, std::string_view name) {
    const auto is_finite = [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); };
    for (const auto& row : transform.rows) {
        if (!std::ranges::all_of(row, is_finite)) refuse("object \"{}\": its transform is not finite", name);
    }
    return to_engine(transform);
}

bool SceneState::shows_model() const {
    return !shot.pose && shot.variant.empty() && std::ranges::none_of(shot.scene.nodes, &engine::Node::hidden);
}

engine::Scene SceneState::posed() const {
    engine::Shot shown = shot;
    engine::show_posed(shown);
    return std::move(shown.scene);
}

void SceneState::forget_loaded_sky() {
    shot.studio_reason = engine::StudioReason::none;
    shot.sky_follows_view = false;
}

} // namespace angara::detail
