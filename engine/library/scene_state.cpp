#include "library/scene_state.h"

#include <algorithm>
#include <cmath>

#include "scene/motion.h"
#include "scene/pose.h"
#include "scene/turntable.h"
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

void clear(engine::Scene& scene, const std::vector<bool>& nodes, std::optional<std::uint32_t> engine::Node::*slot) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i]) (scene.nodes[i].*slot).reset();
    }
}

/// In its variant, and without the hidden meshes. Hidden lamps stay, since an animation may drive them.
engine::Scene at_rest(const SceneState& state, const std::vector<bool>& hidden) {
    engine::Scene scene = state.shot.scene;
    if (!state.variant.empty()) engine::apply_variant(scene, state.variant);
    clear(scene, hidden, &engine::Node::mesh);
    return scene;
}

engine::Scene played(const engine::Scene& rest, const Pose& pose, double frames_from_now) {
    return engine::pose_scene(rest, pose.time + frames_from_now / pose.fps, animation_of(pose));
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

engine::Scene SceneState::posed() const {
    const std::vector<bool> is_hidden = hidden_nodes(*this);
    engine::Scene scene = at_rest(*this, is_hidden);
    if (pose) scene = played(scene, *pose, 0);
    clear(scene, is_hidden, &engine::Node::light);
    return scene;
}

engine::Scene SceneState::staged(const RenderSettings& settings) const {
    if (!pose) {
        engine::Scene scene = posed();
        engine::aim_camera(scene, {}, engine::aspect_of(settings));
        return scene;
    }
    const std::vector<bool> is_hidden = hidden_nodes(*this);
    const engine::Scene rest = at_rest(*this, is_hidden);
    // One framing must show the model wherever it moves.
    std::optional<engine::Scene> envelope;
    if (!rest.view && !engine::list_animations(rest).empty())
        envelope = engine::animation_envelope(rest, animation_of(*pose));
    const auto aimed_at = [&, now = *pose](double frames_from_now) {
        engine::Scene scene = played(rest, now, frames_from_now);
        clear(scene, is_hidden, &engine::Node::light);
        engine::aim_camera(scene, {}, engine::aspect_of(settings), envelope ? *envelope : scene);
        return scene;
    };
    engine::Scene scene = aimed_at(0);
    const bool with_vectors =
        std::ranges::count(settings.aovs, "motion") + std::ranges::count(settings.aovs, "all") > 0;
    engine::add_motion(scene, aimed_at, pose->shutter, with_vectors);
    return scene;
}

std::shared_ptr<const engine::CompiledScene> SceneState::compiled(engine::SceneController& controller,
                                                                  const RenderSettings& settings) const {
    const bool is_plain = !pose && hidden.empty() && variant.empty() && shot.scene.view;
    return is_plain ? controller.compile(shot.scene) : controller.compile(staged(settings));
}

} // namespace angara::detail
