#include "viewer/logic/history.h"

#include <utility>

namespace angara::viewer {
namespace {

/// Sets a value, and returns the one that it replaced.
struct Exchange {
    Scene& scene;
    const Target& target;

    ObjectId object() const { return std::get<ObjectId>(target); }

    template <typename Value, typename Set>
    Change replace(Value old, const Set& set) const {
        set();
        return {std::move(old), target};
    }

    Change operator()(const Transform& value) const {
        return replace(scene.transform(object()), [&] { scene.set_transform(object(), value); });
    }
    Change operator()(const Light& value) const {
        return replace(scene.light(object()).value(), [&] { scene.set_light(object(), value); });
    }
    Change operator()(const Camera& value) const {
        return replace(scene.camera(object()).value(), [&] { scene.set_camera(object(), value); });
    }
    Change operator()(const Material& value) const {
        const auto id = std::get<MaterialId>(target);
        return replace(scene.material(id), [&] { scene.set_material(id, value); });
    }
    Change operator()(const std::optional<Sky>& value) const {
        return replace(scene.sky(), [&] { scene.set_sky(value); });
    }
    Change operator()(const std::optional<Fog>& value) const {
        return replace(scene.fog(), [&] { scene.set_fog(value); });
    }
    Change operator()(const RenderSettings& value) const {
        return replace(scene.settings(), [&] { change_settings(scene, value); });
    }
    Change operator()(const std::optional<Pose>& value) const {
        return replace(scene.pose(), [&] { scene.set_pose(value); });
    }
    Change operator()(const Backing& value) const {
        return replace(backing_of(scene), [&] {
            scene.set_background(value.background);
            scene.set_shadow_ground(value.shadow_ground);
        });
    }
    Change operator()(Scene& value) const { return {std::exchange(scene, std::move(value)), target}; }
};

/// Afterwards `change` undoes itself.
void exchange(Scene& scene, Change& change) { change = std::visit(Exchange{scene, change.target}, change.value); }

} // namespace

void change_settings(Scene& scene, RenderSettings settings) {
    if (scene.shadow_ground()) {
        scene.set_shadow_ground(false);
        settings.transparent = scene.settings().transparent;
        scene.set_shadow_ground(true);
    }
    scene.set_settings(settings);
}

void History::apply(Scene& scene, std::string label, Change change) {
    exchange(scene, change);
    undone_.clear();
    if (std::exchange(in_gesture_, true)) {
        const Step& last = done_.back();
        const bool same_part = last.other.value.index() == change.value.index() && last.other.target == change.target;
        if (same_part && last.label == label) return;
    }
    done_.push_back({++steps_, std::move(label), std::move(change)});
}

std::optional<ObjectId> History::dragged_object() const {
    return in_gesture_ ? done_.back().other.moved_object() : std::nullopt;
}

const Change* History::transfer(Scene& scene, std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) return nullptr;
    exchange(scene, from.back().other);
    end_gesture();
    const Change& change = to.emplace_back(std::move(from.back())).other;
    from.pop_back();
    return &change;
}

} // namespace angara::viewer
