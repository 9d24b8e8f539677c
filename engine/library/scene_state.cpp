#include "library/scene_state.h"

#include <algorithm>
#include <cmath>

#include "scene/pose.h"
#include "scene/variants.h"

namespace angara::detail {
namespace {

/// For each node, whether it or one above it is hidden.
std::vector<bool> hidden_nodes(const SceneState& state) {
    const std::vector<engine::Node>& nodes = state.shot.scene.nodes;
    std::vector<bool> hidden(nodes.size());
    for (const ObjectId id : state.hidden) hidden[state.index_of(id)] = true;
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        if (const auto parent = nodes[i].parent; parent && hidden[*parent]) hidden[i] = true;
    }
    return hidden;
}

} // namespace

std::optional<std::uint32_t> StableIds::index_of(std::uint32_t id) const {
    const auto next = std::ranges::lower_bound(removed_, id);
    if (next != removed_.end() && *next == id) return std::nullopt;
    return id - static_cast<std::uint32_t>(next - removed_.begin());
}

std::uint32_t StableIds::id_of(std::uint32_t index) const {
    // The k-th removed ID has `removed_[k] - k` remaining items before it.
    const auto is_before = [&](const std::uint32_t& id) { return id - (&id - removed_.data()) <= index; };
    return index + static_cast<std::uint32_t>(std::ranges::partition_point(removed_, is_before) - removed_.begin());
}

void StableIds::remove(const std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> ids(indices.size()), merged(indices.size() + removed_.size());
    std::ranges::transform(indices, ids.begin(), [&](std::uint32_t index) { return id_of(index); });
    std::ranges::merge(removed_, ids, merged.begin());
    removed_ = std::move(merged);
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

std::vector<std::uint32_t> SceneState::show_at_rest(engine::Scene& copy) const {
    if (!variant.empty()) engine::apply_variant(copy, variant);
    const std::vector<bool> is_hidden = hidden_nodes(*this);
    std::vector<std::uint32_t> lamps;
    for (std::uint32_t i = 0; i < is_hidden.size(); ++i) {
        if (!is_hidden[i]) continue;
        copy.nodes[i].mesh.reset();
        if (copy.nodes[i].light) lamps.push_back(i);
    }
    return lamps;
}

engine::Scene SceneState::posed() const {
    engine::Scene scene = shot.scene;
    const std::vector<std::uint32_t> hidden_lamps = show_at_rest(scene);
    if (pose) scene = engine::pose_scene(scene, pose->time, animation_of(*pose));
    for (const std::uint32_t node : hidden_lamps) scene.nodes[node].light.reset();
    return scene;
}

void SceneState::forget_loaded_sky() {
    shot.studio_reason = engine::StudioReason::none;
    shot.sky_follows_view = false;
}

} // namespace angara::detail
