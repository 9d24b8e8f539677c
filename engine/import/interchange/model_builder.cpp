#include "import/interchange/model_builder.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "import/interchange/node_pose.h"

namespace angara::engine::interchange {
namespace {

bool has_triangles(const Shape::Part& part) { return !part.geometry->triangles.empty(); }

/// `frame` scales evenly, and may mirror.
NodePose in_frame(const dmat4& frame, const NodePose& pose) {
    const double scale = std::cbrt(glm::determinant(frame));
    const glm::dmat3 axes{frame};
    return make_pose(axes * pose.translation, glm::quat_cast(axes / scale) * rotation_of(pose), scale * pose.scale);
}

/// A track's floats cannot hold survey coordinates. This is what to take from them first, if anything.
dvec3 far_origin(const dvec3& translation) {
    constexpr double nearest = 1e4;
    return glm::length(translation) > nearest ? glm::round(translation) : dvec3{0};
}

Camera framed_camera(std::optional<double> aspect) {
    Camera camera;
    if (aspect && *aspect > 1e-6 && *aspect < 1e6) camera.aspect = static_cast<float>(*aspect);
    return camera;
}

} // namespace

Camera perspective_camera(double slope, SensorFit side, std::optional<double> aspect) {
    Camera camera = framed_camera(aspect);
    if (!(slope > 1e-6 && slope < 1e6)) return camera;
    const bool spans_width = side == SensorFit::horizontal;
    camera.fov = glm::degrees(2 * std::atan(spans_width ? slope / camera.aspect.value_or(1) : slope));
    if (spans_width) {
        // So the width stays the same in a picture of another shape.
        camera.focal_length = static_cast<float>(camera.sensor_size.x / (2 * slope));
        camera.sensor_fit = side;
    }
    return camera;
}

Camera orthographic_camera(double extent, SensorFit side, std::optional<double> aspect) {
    Camera camera = framed_camera(aspect);
    camera.projection = Projection::orthographic;
    if (extent > 1e-30 && extent < 1e30)
        camera.height = static_cast<float>(side == SensorFit::horizontal ? extent / camera.aspect.value_or(1) : extent);
    return camera;
}

ModelBuilder::ModelBuilder(SourceFile& source, Budget& budget, std::vector<Take> takes, const dmat4& frame)
    : source_(source), budget_(budget), takes_(std::move(takes)), frame_(frame) {
    for (const Take& take : takes_) rig_.animations.push_back({take.name});
}

void ModelBuilder::for_each_track(const Drivers& drivers, const Numbers& numbers_at,
                                  const std::function<void(Animation&, const Track&)>& use) {
    for (const auto& driver : drivers) {
        const std::uint32_t take = driver.first;
        budget_.reserve(3, sizeof(AnimationChannel) + sizeof(Track));
        const auto values_at = [&](double time) { return numbers_at({take, time}); };
        use(rig_.animations.at(take), sample_track(takes_[take], driver.second, values_at, budget_));
    }
}

void ModelBuilder::animate(std::uint32_t node, Animated what, const Drivers& drivers, const Numbers& numbers_at) {
    for_each_track(drivers, numbers_at, [&](Animation& animation, const Track& whole) {
        Track track = slice(whole, 0, whole.width());
        if (what == Animated::visibility) track.interpolation = Interpolation::step;
        animation.channels.push_back({node, what, std::make_shared<const Track>(std::move(track))});
    });
}

std::uint32_t ModelBuilder::append_node(std::string name, std::optional<std::uint32_t> parent, const dmat4& transform) {
    budget_.reserve(2, sizeof(Node) + name.size());
    if (parent) is_followed_.at(*parent) = true;
    is_followed_.push_back(false);
    scene_.nodes.push_back({std::move(name), parent, transform});
    return scene_.nodes.size() - 1;
}

std::uint32_t ModelBuilder::add_node(std::string name, std::optional<std::uint32_t> parent, const dmat4& transform,
                                     const Varying<NodePose>& motion) {
    const bool is_top = !parent;
    dmat4 at_rest = is_top ? frame_ * transform : transform;
    if (motion.drivers.empty()) return append_node(std::move(name), parent, at_rest);

    dvec3 origin{0};
    const auto pose_at = [&](const Moment& moment) {
        NodePose pose = is_top ? in_frame(frame_, motion.at(moment)) : motion.at(moment);
        pose.translation -= origin;
        return pose;
    };
    origin = far_origin(pose_at({motion.drivers.begin()->first}).translation);
    if (origin != dvec3{0}) parent = append_node("", parent, glm::translate(dmat4{1}, origin));
    at_rest[3] -= glm::dvec4{origin, 0};

    const std::uint32_t node = append_node(std::move(name), parent, at_rest);
    rig_.placements[node] = pose_at({});
    const auto numbers_at = [&](const Moment& moment) {
        const auto [t, r, s] = pose_at(moment);
        return std::vector{t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
    };
    for_each_track(motion.drivers, numbers_at, [&](Animation& animation, const Track& whole) {
        const auto add = [&](Animated what, std::size_t first, std::size_t count) {
            animation.channels.push_back({node, what, std::make_shared<const Track>(slice(whole, first, count))});
        };
        add(Animated::translation, 0, 3);
        add(Animated::rotation, 3, 4);
        add(Animated::scale, 7, 3);
    });
    return node;
}

void ModelBuilder::set_camera(std::uint32_t node, const Varying<Camera>& camera) {
    scene_.nodes[node].camera = scene_.cameras.size();
    Camera& added = scene_.cameras.emplace_back(camera.at({}));
    added.name = scene_.nodes[node].name;
    // Exporters bake a lens that never changes, too.
    Drivers zooms;
    for (const auto& driver : camera.drivers) {
        for (const Curve* curve : driver.second) {
            budget_.reserve(curve->keys.size(), 1);
            const auto differs = [&](const Curve::Key& key) {
                const Camera then = camera.at({driver.first, key.time});
                return std::abs(then.fov - added.fov) > 1e-4 || std::abs(then.height / added.height - 1) > 1e-5;
            };
            if (std::ranges::any_of(curve->keys, differs)) zooms[driver.first].insert(curve);
        }
    }
    if (zooms.empty()) return;
    if (added.projection != Projection::perspective) return source_.ignore("the zoom of orthographic cameras");
    // A track holds the vertical angle, and the still must agree with it.
    added.focal_length.reset();
    animate(node, Animated::fov, zooms,
            [&](const Moment& moment) { return std::vector{glm::radians(camera.at(moment).fov)}; });
}

void ModelBuilder::set_visibility(std::uint32_t node, const Varying<bool>& is_visible) {
    scene_.nodes[node].switched_off = !is_visible.at({});
    animate(node, Animated::visibility, is_visible.drivers,
            [&](const Moment& moment) { return std::vector{is_visible.at(moment) ? 1.0 : 0.0}; });
}

void ModelBuilder::set_lamp(std::uint32_t node, const Varying<Light>& lamp, const Varying<bool>& is_visible) {
    if (is_visible.drivers.empty() && !is_visible.at({})) return;
    scene_.nodes[node].light = scene_.lights.size();
    scene_.lights.emplace_back(lamp.at({})).name = scene_.nodes[node].name;
    set_visibility(node, is_visible);
    animate(node, Animated::emission, lamp.drivers, [&](const Moment& moment) {
        const vec3 emission = emission_of(lamp.at(moment));
        return std::vector<double>{emission.r, emission.g, emission.b};
    });
}

void ModelBuilder::set_mesh(std::uint32_t node, const std::vector<const PlacedShape*>& shapes) {
    const PlacedShape& first = *shapes.front();
    Mesh mesh{first.shape->name};
    decltype(shared_meshes_)::key_type key;
    for (const PlacedShape* placed : shapes) {
        budget_.reserve(placed->materials.size(), 2 * sizeof(MeshPart));
        for (std::size_t i = 0; i < placed->materials.size(); ++i) {
            const Shape::Part& part = placed->shape->parts[i];
            if (!has_triangles(part)) continue;
            mesh.parts.push_back({part.geometry, placed->materials[i]});
            key.emplace_back(part.geometry.get(), placed->materials[i]);
        }
    }
    const Deformation& deformation = first.deformation;
    std::uint32_t index = scene_.meshes.size();
    if (deformation.empty()) index = shared_meshes_.try_emplace(std::move(key), index).first->second;
    if (index == scene_.meshes.size()) scene_.meshes.push_back(std::move(mesh));
    scene_.nodes[node].mesh = index;
    if (deformation.empty()) return;

    rig_.deformers[node] = make_deformer(*first.shape, deformation, budget_);
    if (!deformation.skin.dual_shares.empty() && !deformation.skin.joints.empty()) {
        // The weights' function need not outlive this call.
        dual_skins_[node] = first;
        dual_skins_[node].deformation.weights = constant(deformation.weights.at({}));
    }
    if (!deformation.targets.empty())
        animate(node, Animated::weights, deformation.weights.drivers, deformation.weights.at);
}

void ModelBuilder::set_shapes(std::uint32_t node, const std::vector<PlacedShape>& shapes,
                              const Varying<bool>& is_visible) {
    if (is_visible.drivers.empty() && !is_visible.at({})) return;
    const auto transform_of = [](const PlacedShape* placed) { return placed->transform * placed->shape->to_file; };
    // Rigid shapes in one space make one mesh.
    std::vector<std::vector<const PlacedShape*>> meshes;
    for (const PlacedShape& placed : shapes) {
        if (std::ranges::none_of(placed.shape->parts, has_triangles)) continue;
        const bool joins = !meshes.empty() && placed.deformation.empty() && meshes.back()[0]->deformation.empty() &&
                           transform_of(&placed) == transform_of(meshes.back()[0]);
        (joins ? meshes.back() : meshes.emplace_back()).push_back(&placed);
    }
    for (const std::vector<const PlacedShape*>& mesh : meshes) {
        const dmat4 transform = transform_of(mesh[0]);
        // A mesh gets a node of its own only where its transform or its visibility would reach others.
        const bool may_move = !is_followed_[node] && !rig_.placements.contains(node);
        const bool stays = meshes.size() == 1 && (transform == dmat4{1} || may_move) &&
                           (is_visible.drivers.empty() || !is_followed_[node]);
        if (stays) scene_.nodes[node].transform *= transform;
        const std::uint32_t holder = stays ? node : append_node(mesh[0]->shape->name, node, transform);
        set_mesh(holder, mesh);
        set_visibility(holder, is_visible);
    }
}

void ModelBuilder::pose_meshes() {
    const std::vector<dmat4> world = node_transforms(scene_);
    for (const auto& [node, deformer] : rig_.deformers) {
        Mesh& mesh = scene_.meshes[scene_.nodes[node].mesh.value()];
        const auto dual = dual_skins_.find(node);
        if (dual == dual_skins_.end()) {
            deform_node(scene_, node, mesh, deformer, deformer.weights, world);
            continue;
        }
        Deformation& deformation = dual->second.deformation;
        deformation.skin = freeze_dual_quaternions(deformation.skin, world, budget_);
        const Deformer frozen = make_deformer(*dual->second.shape, deformation, budget_);
        deform_node(scene_, node, mesh, frozen, frozen.weights, world);
        if (!rig_.animations.empty()) source_.ignore("dual-quaternion skinning in animations");
    }
}

/// These formats' lamps are OpenGL's, which do not fade: a colour of 1 shows a white surface as white. Each is given
/// the intensity that does so at the model's centre. Only Blender writes far higher colours, and means watts.
void ModelBuilder::give_lamps_units() {
    constexpr float pi = std::numbers::pi_v<float>, least_watts = 10;
    if (scene_.lights.empty()) return;
    std::map<std::uint32_t, std::vector<AnimationChannel*>> channels;
    for (Animation& animation : rig_.animations) {
        for (AnimationChannel& channel : animation.channels) {
            if (channel.what == Animated::emission) channels[channel.target].push_back(&channel);
        }
    }
    const Bounds bounds = scene_bounds(scene_);
    const std::vector<dmat4> to_world = node_transforms(scene_);
    for (std::uint32_t i = 0; i < scene_.nodes.size() && !bounds.empty(); ++i) {
        if (!scene_.nodes[i].light) continue;
        Light& light = scene_.lights[*scene_.nodes[i].light];
        if (light.type == LightType::sun) continue;
        float peak = max_component(emission_of(light));
        for (const AnimationChannel* channel : channels[i])
            peak = std::max(peak, std::ranges::max(channel->track->values));
        const float distance =
            std::max(glm::distance(vec3{to_world[i][3]}, bounds.centre()), glm::length(bounds.size()) / 4);
        const float unit = peak < least_watts ? pi * distance * distance : 1 / (4 * pi);
        set_emission(light, emission_of(light) * unit);
        for (AnimationChannel* channel : channels[i]) channel->gain = std::make_shared<const Track>(Track{{0}, {unit}});
    }
}

Scene ModelBuilder::finish() {
    std::erase_if(rig_.animations, [](const Animation& animation) { return animation.channels.empty(); });
    pose_meshes();
    give_lamps_units();
    if (scene_.meshes.empty()) source_.warn("it has no faces");
    if (!rig_.animations.empty()) scene_.rig = std::make_shared<const Rig>(std::move(rig_));
    return std::move(scene_);
}

} // namespace angara::engine::interchange
