#include "scene/pose.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "base/error.h"
#include "scene/decal.h"
#include "scene/rig.h"

namespace angara::engine {
namespace {

using Values = std::vector<double>;
using Choice = std::vector<const Animation*>;

/// The weights of two quaternions for a turn at constant speed, the short way round.
std::pair<double, double> slerp_weights(const float* from, const float* to, double t) {
    const double cosine = std::inner_product(from, from + 4, to, 0.0);
    const double sign = cosine < 0 ? -1 : 1, angle = std::acos(std::min(std::abs(cosine), 1.0));
    if (angle < 1e-6) return {1 - t, sign * t};
    return {std::sin(angle * (1 - t)) / std::sin(angle), sign * std::sin(angle * t) / std::sin(angle)};
}

// The glTF specification's appendix on interpolation.
Values sample(const Track& track, double time, bool is_rotation) {
    const std::size_t width = track.width();
    const bool is_cubic = track.interpolation == Interpolation::cubic;
    const auto value_at = [&](std::size_t key) { return track.values.data() + (is_cubic ? 3 * key + 1 : key) * width; };
    // Keys are floats, and a frame that falls on one must not land just before it.
    const std::size_t next =
        std::upper_bound(track.times.begin(), track.times.end(), static_cast<float>(time)) - track.times.begin();
    const float* from = value_at(next > 0 ? next - 1 : 0);
    Values values(from, from + width);
    if (next == 0 || next == track.times.size() || track.interpolation == Interpolation::step) return values;

    const float* to = value_at(next);
    const double start = track.times[next - 1], span = track.times[next] - start;
    const double t = std::clamp((time - start) / span, 0.0, 1.0), u = 1 - t;
    if (is_cubic) {
        const float *leaving = from + width, *arriving = to - width;
        for (std::size_t i = 0; i < width; ++i) {
            values[i] = u * u * ((1 + 2 * t) * from[i] + t * span * leaving[i]) +
                        t * t * ((1 + 2 * u) * to[i] - u * span * arriving[i]);
        }
    } else if (is_rotation) {
        const std::pair<double, double> weights = slerp_weights(from, to, t);
        for (std::size_t i = 0; i < width; ++i) values[i] = weights.first * from[i] + weights.second * to[i];
    } else {
        for (std::size_t i = 0; i < width; ++i) values[i] += t * (to[i] - values[i]);
    }
    return values;
}

Values sample(const AnimationChannel& channel, double time) {
    Values values = sample(*channel.track, time, channel.what == Animated::rotation);
    if (channel.gain) {
        const double gain = sample(*channel.gain, time, false).at(0);
        for (double& value : values) value *= gain;
    }
    return values;
}

double duration_of(const Animation& animation) {
    float last = 0;
    for (const AnimationChannel& channel : animation.channels) {
        last = std::max({last, channel.track->times.back(), channel.gain ? channel.gain->times.back() : 0});
    }
    return last;
}

Choice default_choice(const Scene& scene) {
    if (!scene.rig) return {};
    const auto key = [](const AnimationChannel& channel) {
        return std::tuple{channel.target, channel.what, channel.input};
    };
    std::map<std::tuple<std::uint32_t, Animated, Input>, const Track*> driven;
    // Copies of a model share their materials, and drive them with the same tracks.
    const auto clashes = [&](const AnimationChannel& channel) {
        const auto earlier = driven.find(key(channel));
        return earlier != driven.end() && (!drives_material(channel.what) || earlier->second != channel.track.get());
    };
    Choice choice;
    for (const Animation& animation : scene.rig->animations) {
        if (std::ranges::any_of(animation.channels, clashes)) continue;
        for (const AnimationChannel& channel : animation.channels) driven.emplace(key(channel), channel.track.get());
        choice.push_back(&animation);
    }
    return choice;
}

Choice choose(const Scene& scene, const std::optional<std::string>& wanted) {
    if (!wanted) return default_choice(scene);
    std::vector<std::string> names;
    for (AnimationDescription& info : list_animations(scene)) names.push_back(std::move(info.name));
    if (names.empty()) fail(ErrorKind::input, "there is no animation \"{}\"; the scene has none", *wanted);
    auto name = std::find(names.begin(), names.end(), *wanted);
    for (auto other = names.begin(); name == names.end() && other != names.end(); ++other) {
        if (std::to_string(other - names.begin()) == *wanted) name = other;
    }
    if (name == names.end()) {
        fail(ErrorKind::input, "there is no animation \"{}\"; the scene has \"{}\"", *wanted,
             fmt::join(names, "\", \""));
    }
    Choice choice;
    for (const Animation& animation : scene.rig->animations) {
        if (animation.name == *name) choice.push_back(&animation);
    }
    return choice;
}

/// A texture's transform in the parts of KHR_texture_transform.
struct UvPose {
    vec2 offset, scale;
    double rotation;

    /// Takes the scale along u for positive. A shear is lost.
    explicit UvPose(const glm::mat3x2& matrix) : offset(matrix[2]), rotation(std::atan2(-matrix[0].y, matrix[0].x)) {
        scale = {glm::length(matrix[0]), glm::dot(matrix[1], vec2{std::sin(rotation), std::cos(rotation)})};
    }

    glm::mat3x2 matrix() const {
        const vec2 u{std::cos(rotation), -std::sin(rotation)};
        return {scale.x * u, scale.y * vec2{-u.y, u.x}, offset};
    }
};

/// What the channels have set: by node, or by material and input.
struct Changes {
    std::map<std::uint32_t, NodePose> placements;
    std::map<std::uint32_t, Values> weights;
    std::map<std::pair<std::uint32_t, Input>, UvPose> textures;
};

void move_texture(const AnimationChannel& channel, const Values& values, const Scene& scene, Changes& changes) {
    // An edit may have taken the texture away.
    const std::optional<Texture> texture = scene.materials.at(channel.target).source(channel.input).texture;
    if (!texture) return;
    UvPose& pose = changes.textures.try_emplace({channel.target, channel.input}, texture->transform).first->second;
    if (channel.what == Animated::uv_rotation) {
        pose.rotation = values.at(0);
    } else {
        (channel.what == Animated::uv_offset ? pose.offset : pose.scale) = {values.at(0), values.at(1)};
    }
}

void play(const AnimationChannel& channel, double time, Scene& scene, Changes& changes) {
    const Values values = sample(channel, time);
    const std::uint32_t target = channel.target;
    const auto triple = [&] {
        return values.size() < 3 ? dvec3{values.at(0)} : dvec3{values[0], values[1], values[2]};
    };
    // A spline may overshoot.
    const auto amount = [&] { return vec3{glm::max(triple(), 0.0)}; };
    const auto placement = [&]() -> NodePose& {
        return changes.placements.try_emplace(target, scene.rig->placements.at(target)).first->second;
    };
    switch (channel.what) {
    case Animated::translation: placement().translation = triple(); break;
    case Animated::rotation: placement().rotation = {triple(), values.at(3)}; break;
    case Animated::scale: placement().scale = triple(); break;
    case Animated::weights: changes.weights[target] = values; break;
    case Animated::fov: {
        Camera& camera = scene.cameras.at(scene.nodes.at(target).camera.value());
        camera.fov = to_degrees(amount().x);
        camera.focal_length.reset();
        break;
    }
    case Animated::emission:
        // A hidden lamp has left its node.
        if (const auto lamp = scene.nodes.at(target).light) set_emission(scene.lights.at(*lamp), amount());
        break;
    case Animated::input: scene.materials.at(target).inputs[channel.input].factor = amount(); break;
    case Animated::visibility:
        scene.nodes.at(target).switched_off = values.at(0) == 0;
        scene.nodes[target].moves = true;
        break;
    case Animated::uv_offset:
    case Animated::uv_rotation:
    case Animated::uv_scale: move_texture(channel, values, scene, changes); break;
    }
}

/// For each node, whether it or an ancestor is placed anew.
std::vector<bool> displaced_nodes(const Scene& scene, const Changes& changes) {
    std::vector<bool> displaced(scene.nodes.size());
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const std::optional<std::uint32_t> parent = scene.nodes[i].parent;
        displaced[i] = changes.placements.contains(i) || (parent && displaced.at(*parent));
    }
    return displaced;
}

void deform_meshes(Scene& scene, const Changes& changes) {
    const std::vector<dmat4> world = node_transforms(scene);
    const std::vector<bool> displaced = displaced_nodes(scene, changes);
    const auto is_displaced = [&](const Joint& joint) { return displaced.at(joint.node); };
    std::vector<std::size_t> users(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh) ++users.at(*node.mesh);
    }
    for (const auto& [index, deformer] : scene.rig->deformers) {
        Node& node = scene.nodes.at(index);
        const auto weights = changes.weights.find(index);
        const bool morphs = weights != changes.weights.end();
        const bool bends =
            !deformer.joints.empty() &&
            (displaced[index] || std::any_of(deformer.joints.begin(), deformer.joints.end(), is_displaced));
        if (!node.mesh || !(morphs || bends)) continue;
        if (--users[*node.mesh] > 0) {
            scene.meshes.push_back(scene.meshes[*node.mesh]);
            node.mesh = scene.meshes.size() - 1;
        }
        deform_node(scene, index, scene.meshes[*node.mesh], deformer, morphs ? weights->second : deformer.weights,
                    world);
        node.moves = true;
    }
}

} // namespace

std::vector<AnimationDescription> list_animations(const Scene& scene) {
    if (!scene.rig) return {};
    std::vector<AnimationDescription> list;
    std::map<std::string_view, std::size_t> places;
    for (const Animation& animation : scene.rig->animations) {
        const auto [place, is_new] = places.try_emplace(animation.name, list.size());
        if (is_new) list.push_back({animation.name});
        list[place->second].duration = std::max(list[place->second].duration, duration_of(animation));
    }
    for (const Animation* animation : default_choice(scene)) list[places.at(animation->name)].is_default = true;
    return list;
}

double animation_duration(const Scene& scene, const std::optional<std::string>& animation) {
    double duration = 0;
    for (const Animation* chosen : choose(scene, animation)) duration = std::max(duration, duration_of(*chosen));
    return duration;
}

Scene pose_scene(const Scene& scene, double time, const std::optional<std::string>& animation,
                 std::optional<double> switch_time) {
    Scene posed = scene;
    apply_pose(posed, time, animation, switch_time);
    return posed;
}

void apply_pose(Scene& scene, double time, const std::optional<std::string>& animation,
                std::optional<double> switch_time) {
    if (scene.rig && has_decals(scene)) {
        Rig rig = *scene.rig;
        rig.at_rest = std::make_shared<const Scene>(scene);
        scene.rig = std::make_shared<const Rig>(std::move(rig));
    }
    const Choice choice = choose(scene, animation);
    Changes changes;
    for (const Animation* chosen : choice) {
        for (const AnimationChannel& channel : chosen->channels)
            play(channel, channel.what == Animated::visibility ? switch_time.value_or(time) : time, scene, changes);
    }
    for (const auto& [place, pose] : changes.textures)
        scene.materials[place.first].inputs.at(place.second).texture.value().transform = pose.matrix();
    for (const auto& [index, placement] : changes.placements) {
        scene.nodes.at(index).transform = placement.matrix();
        scene.nodes[index].moves = true;
    }
    if (!choice.empty() && !scene.rig->deformers.empty()) deform_meshes(scene, changes);
    remove_switched_off(scene);
}

} // namespace angara::engine
