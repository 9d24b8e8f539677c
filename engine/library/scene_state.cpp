#include "library/scene_state.h"

#include <algorithm>
#include <tuple>

#include "scene/motion.h"
#include "scene/pose.h"
#include "scene/rig.h"
#include "scene/turntable.h"
#include "scene/variants.h"

namespace angara::detail {
namespace {

/// Objects that show the same share a mesh, and so a BVH.
void apply_surfaces(engine::Scene& scene, const std::map<std::uint32_t, Surface>& surfaces) {
    std::map<std::tuple<const engine::Geometry*, std::uint32_t, MaterialId>, std::uint32_t> made;
    for (const auto& [index, surface] : surfaces) {
        engine::Node& node = scene.nodes[index];
        const std::uint32_t own = surface.geometry ? 0 : node.mesh.value_or(0);
        const auto [entry, is_new] =
            made.try_emplace({surface.geometry.get(), own, surface.material}, scene.meshes.size());
        node.mesh = entry->second;
        if (!is_new) continue;
        engine::Mesh mesh = surface.geometry ? engine::Mesh{node.name, {{surface.geometry}}} : scene.meshes[own];
        for (engine::MeshPart& part : mesh.parts) {
            part = {part.geometry};
            if (surface.material != MaterialId{}) part.material = static_cast<std::uint32_t>(surface.material) - 1;
        }
        scene.meshes.push_back(std::move(mesh));
    }
}

/// A skin or a morph target does not fit a mesh that took the place of its own.
void drop_deformers(engine::Scene& scene, const std::map<std::uint32_t, Surface>& surfaces) {
    const auto is_replaced = [&](const auto& deformer) {
        const auto surface = surfaces.find(deformer.first);
        return surface != surfaces.end() && surface->second.geometry;
    };
    if (!scene.rig || std::ranges::none_of(scene.rig->deformers, is_replaced)) return;
    const auto rig = std::make_shared<engine::Rig>(*scene.rig);
    std::erase_if(rig->deformers, is_replaced);
    scene.rig = rig;
}

/// A scene with its edits, at any time.
class Edited {
public:
    explicit Edited(const SceneState& state) : pose_(state.pose), rest_(state.shot.scene), hidden_(rest_.nodes.size()) {
        if (!state.variant.empty()) engine::apply_variant(rest_, state.variant);
        apply_surfaces(rest_, state.surfaces);
        drop_deformers(rest_, state.surfaces);
        for (std::uint32_t i = 0; i < rest_.nodes.size(); ++i) {
            engine::Node& node = rest_.nodes[i];
            hidden_[i] = state.hidden.contains(i) || (node.parent && hidden_[*node.parent]);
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
