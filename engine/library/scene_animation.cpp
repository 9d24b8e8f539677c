// The public Scene: its animations, its pose and its variants.

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "angara/fields.h"
#include "base/fields.h"
#include "library/scene_state.h"
#include "scene/pose.h"
#include "scene/rig.h"
#include "scene/variants.h"

namespace angara {

using namespace detail;

namespace {

/// From a track's public unit to the engine's.
double unit_of(Animated what) { return what == Animated::fov || what == Animated::uv_rotation ? glm::radians(1.0) : 1; }

bool fits(Animated what, std::size_t width) {
    switch (what) {
    case Animated::translation:
    case Animated::scale: return width == 3;
    case Animated::rotation: return width == 4;
    case Animated::weights: return width > 0;
    case Animated::fov:
    case Animated::visibility:
    case Animated::uv_rotation: return width == 1;
    case Animated::uv_offset:
    case Animated::uv_scale: return width == 2;
    default: return width == 1 || width == 3;
    }
}

std::vector<float> finite_floats(const std::vector<double>& values, double unit, std::string_view animation) {
    std::vector<float> floats;
    floats.reserve(values.size());
    for (const double value : values) {
        if (!(std::abs(value) <= std::numeric_limits<float>::max()))
            refuse("animation \"{}\": a time or a value is not finite", animation);
        floats.push_back(static_cast<float>(value * unit));
    }
    return floats;
}

std::shared_ptr<const engine::Track> engine_track(const Track& given, double unit, std::string_view animation) {
    if (given.times.empty() || !std::ranges::is_sorted(given.times))
        refuse("animation \"{}\": a track needs at least one time, and none less than the one before", animation);
    if (given.values.size() % (given.times.size() * (given.interpolation == Interpolation::cubic ? 3 : 1)) != 0)
        refuse("animation \"{}\": {} values do not fit {} times", animation, given.values.size(), given.times.size());
    return std::make_shared<const engine::Track>(
        engine::Track{finite_floats(given.times, 1, animation), finite_floats(given.values, unit, animation),
                      checked_enum<Interpolation>("interpolation", given.interpolation, Interpolation::cubic)});
}

Track public_track(const engine::Track& own, double unit) {
    Track track{{own.times.begin(), own.times.end()}, {own.values.begin(), own.values.end()}, own.interpolation};
    for (double& value : track.values) value /= unit;
    return track;
}

engine::AnimationChannel engine_channel(const SceneState& state, const AnimationChannel& given, std::string_view name) {
    engine::AnimationChannel channel{.what = checked_enum<Animated>("thing to animate", given.what, Animated::uv_scale),
                                     .track = engine_track(given.track, unit_of(given.what), name)};
    if (!fits(given.what, channel.track->width()))
        refuse("animation \"{}\": {} numbers for each key do not fit what it drives", name, channel.track->width());
    if (given.gain) channel.gain = engine_track(*given.gain, 1, name);
    if (channel.gain && channel.gain->width() != 1)
        refuse("animation \"{}\": a gain has one number for each key", name);

    if (engine::drives_material(given.what)) {
        const std::optional<std::uint32_t> material = state.index_of(given.material);
        if (!material) refuse("animation \"{}\": the default material cannot be animated", name);
        channel.target = *material;
        channel.input = find_input(given.input).input;
        if (given.what != Animated::input && !state.shot.scene.materials[*material].source(channel.input).texture)
            refuse("animation \"{}\": the input \"{}\" has no texture to move", name, given.input);
        return channel;
    }
    channel.target = state.index_of(given.object);
    const engine::Node& node = state.shot.scene.nodes[channel.target];
    if (given.what == Animated::fov && !node.camera) refuse("object \"{}\" has no camera", node.name);
    if (given.what == Animated::emission && !node.light) refuse("object \"{}\" has no lamp", node.name);
    return channel;
}

/// A shear is lost, and so is the rotation where a scale is 0.
engine::NodePose decomposed(const engine::dmat4& transform) {
    glm::dmat3 axes{transform};
    engine::NodePose pose{.translation = transform[3],
                          .scale = {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}};
    const double volume = glm::determinant(axes);
    if (volume == 0) return pose;
    if (volume < 0) pose.scale.x *= -1;
    for (int axis = 0; axis < 3; ++axis) axes[axis] /= pose.scale[axis];
    const glm::dquat turn = glm::quat_cast(axes);
    pose.rotation = {turn.x, turn.y, turn.z, turn.w};
    return pose;
}

void check_animation_name(const engine::Scene& model, std::string_view name) {
    if (model.rig && std::ranges::count(model.rig->animations, name, &engine::Animation::name) > 0) return;
    refuse("there is no animation \"{}\"", name);
}

} // namespace

std::vector<AnimationDescription> Scene::animations() const { return engine::list_animations(model_of(*this)); }

void Scene::add_animation(const Animation& animation) {
    engine::Scene& model = model_of(*this);
    engine::Animation valid{animation.name};
    for (const AnimationChannel& channel : animation.channels)
        valid.channels.push_back(engine_channel(*state_, channel, animation.name));

    engine::Rig rig = model.rig ? *model.rig : engine::Rig{};
    for (std::size_t i = 0; i < valid.channels.size(); ++i) {
        const AnimationChannel& given = animation.channels[i];
        const std::uint32_t node = valid.channels[i].target;
        if (given.what <= Animated::scale) {
            // A file's own parts are exact, so they stay for as long as they make up the transform.
            const engine::dmat4& transform = model.nodes[node].transform;
            if (engine::NodePose& rest = rig.placements[node]; rest.matrix() != transform) rest = decomposed(transform);
        }
        // Other objects may share the camera or the lamp, and must not be driven with it.
        if (given.what == Animated::fov) engine::unshare(model, node, &engine::Node::camera, model.cameras);
        if (given.what == Animated::emission) engine::unshare(model, node, &engine::Node::light, model.lights);
    }
    rig.animations.push_back(std::move(valid));
    state_->needs_archive = true;
    model.rig = std::make_shared<const engine::Rig>(std::move(rig));
}

Animation Scene::animation(std::string_view name) const {
    const SceneState& state = Access::state(*this);
    check_animation_name(state.shot.scene, name);
    Animation animation{std::string{name}};
    for (const engine::Animation& own : state.shot.scene.rig->animations) {
        if (own.name != name) continue;
        for (const auto& [target, what, track, gain, input] : own.channels) {
            AnimationChannel& channel = animation.channels.emplace_back();
            channel.what = what;
            channel.track = public_track(*track, unit_of(channel.what));
            if (gain) channel.gain = public_track(*gain, 1);
            if (engine::drives_material(channel.what)) {
                channel.material = state.material_at(target);
                channel.input = engine::material_inputs.at(static_cast<std::size_t>(input)).name;
            } else {
                channel.object = state.object_at(target);
            }
        }
    }
    return animation;
}

void Scene::remove_animation(std::string_view name) {
    engine::Scene& model = model_of(*this);
    check_animation_name(model, name);
    engine::Rig rig = *model.rig;
    std::erase_if(rig.animations, [&](const engine::Animation& animation) { return animation.name == name; });
    model.rig = std::make_shared<const engine::Rig>(std::move(rig));
    state_->needs_archive = true;
    state_->drop_pose_without_animation();
}

std::optional<Pose> Scene::pose() const { return Access::state(*this).shot.pose; }

void Scene::set_pose(const std::optional<Pose>& pose) {
    if (pose) {
        engine::check_fields(pose_fields, *pose);
        // It refuses an unknown name.
        engine::animation_duration(model_of(*this), engine::animation_of(*pose));
    }
    Access::state(*this).shot.pose = pose;
}

std::vector<std::string> Scene::variants() const { return model_of(*this).variants; }

void Scene::add_variant(std::string_view name) {
    std::vector<std::string>& names = model_of(*this).variants;
    if (name.empty()) refuse("a variant needs a name");
    if (std::ranges::count(names, name) > 0) return;
    names.emplace_back(name);
    state_->needs_archive = true;
}

std::string Scene::variant() const { return Access::state(*this).shot.variant; }

void Scene::set_variant(std::string_view name) {
    if (!name.empty()) {
        engine::Scene trial{.variants = variants()};
        engine::apply_variant(trial, name);
    }
    Access::state(*this).shot.variant = name;
}

} // namespace angara
