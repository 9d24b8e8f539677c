#include "library/scene_state.h"

#include <algorithm>
#include <cmath>

#include "scene/motion.h"
#include "scene/pose.h"
#include "scene/turntable.h"
#include "scene/variants.h"

namespace angara::detail {
namespace {

/// A scene in its variant and without what is hidden, at any time.
class Edited {
public:
    explicit Edited(const SceneState& state) : pose_(state.pose), rest_(state.shot.scene), hidden_(rest_.nodes.size()) {
        if (!state.variant.empty()) engine::apply_variant(rest_, state.variant);
        for (const ObjectId id : state.hidden) hidden_[state.index_of(id)] = true;
        for (std::uint32_t i = 0; i < rest_.nodes.size(); ++i) {
            engine::Node& node = rest_.nodes[i];
            if (node.parent && hidden_[*node.parent]) hidden_[i] = true;
            if (hidden_[i]) node.mesh.reset();
        }
    }

    engine::Scene at(double frames_from_now) const {
        engine::Scene scene =
            pose_ ? engine::pose_scene(rest_, pose_->time + frames_from_now / pose_->fps, animation_of(*pose_)) : rest_;
        // Only now, since an animation may drive them.
        for (std::size_t i = 0; i < hidden_.size(); ++i) {
            if (hidden_[i]) scene.nodes[i].light.reset();
        }
        return scene;
    }

    /// What one framing must show, where it is needed and the model moves.
    std::optional<engine::Scene> envelope() const {
        if (!pose_ || rest_.view || engine::list_animations(rest_).empty()) return std::nullopt;
        return engine::animation_envelope(rest_, animation_of(*pose_));
    }

private:
    std::optional<Pose> pose_;
    engine::Scene rest_;
    std::vector<bool> hidden_;
};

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

engine::Scene SceneState::posed() const { return Edited{*this}.at(0); }

engine::Scene SceneState::staged(const RenderSettings& settings) const {
    const Edited edited{*this};
    const std::optional<engine::Scene> envelope = edited.envelope();
    const auto aimed_at = [&](double frames_from_now) {
        engine::Scene scene = edited.at(frames_from_now);
        engine::aim_camera(scene, {}, engine::aspect_of(settings), envelope ? *envelope : scene);
        return scene;
    };
    engine::Scene scene = aimed_at(0);
    const bool with_vectors =
        std::ranges::count(settings.aovs, "motion") + std::ranges::count(settings.aovs, "all") > 0;
    if (pose) engine::add_motion(scene, aimed_at, pose->shutter, with_vectors);
    return scene;
}

} // namespace angara::detail
