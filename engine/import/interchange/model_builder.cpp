#include "import/interchange/model_builder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "import/interchange/node_pose.h"
#include "import/model_frame.h"

namespace angara::engine::interchange {
namespace {

bool has_triangles(const Shape::Part& part) { return !part.geometry->triangles.empty(); }

/// `frame` scales evenly, and may mirror.
NodePose in_frame(const dmat4& frame, const NodePose& pose) {
    const double scale = std::cbrt(glm::determinant(frame));
    const glm::dmat3 axes{frame};
    return make_pose(axes * pose.translation, glm::quat_cast(axes / scale) * rotation_of(pose), scale * pose.scale);
}

/// Whether posing has moved a vertex by more than rounding does.
bool has_moved(const Mesh& mesh, const Deformer& deformer) {
    for (std::size_t part = 0; part < deformer.parts.size(); ++part) {
        const std::vector<vec3>& rest = deformer.parts[part]->rest->positions;
        Bounds bounds;
        for (const vec3& point : rest) bounds.grow(point);
        const float tolerance = 1e-4f * glm::length(bounds.size());
        const auto stays = [&](const vec3& a, const vec3& b) { return glm::distance(a, b) <= tolerance; };
        if (!std::ranges::equal(rest, mesh.parts[part].geometry->positions, stays)) return true;
    }
    return false;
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

void note_lens_correction(const SourceFile& source) {
    source.note_correction(1, "an FBX or DAE camera now sees what it does in its program");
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

/// A track's floats cannot hold survey coordinates. This is what to take from them first, if anything.
dvec3 ModelBuilder::far_origin(std::optional<std::uint32_t> parent, const dvec3& translation) const {
    // In the node's units, and in metres. Nearer nodes must keep their paths.
    constexpr double nearest = 1e4;
    const bool is_far = glm::length(translation) > nearest &&
                        (!parent || glm::length(glm::dmat3{world_transform(scene_, *parent)} * translation) > nearest);
    return is_far ? glm::round(translation) : dvec3{0};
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
    origin = far_origin(parent, pose_at({motion.drivers.begin()->first}).translation);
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

bool ModelBuilder::ever_shows(const Varying<bool>& is_visible) const {
    if (is_visible.at({})) return true;
    source_.note_correction(1, "what an FBX or DAE file hides is now left out");
    return !is_visible.drivers.empty();
}

void ModelBuilder::set_lamp(std::uint32_t node, const Varying<Light>& lamp, const Varying<bool>& is_visible) {
    if (!ever_shows(is_visible)) return;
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

/// Does nothing where that would lose detail or mirror the faces.
void ModelBuilder::move_transform_into_points(PlacedShape& placed) {
    const dmat4 whole = placed.transform * placed.shape->to_file;
    const double volume = glm::determinant(whole);
    if (whole == dmat4{1} || !(volume > 0 && std::isnormal(volume) && glm::length(dvec3{whole[3]}) < far_in_units))
        return;
    auto& moved = moved_shapes_[{placed.shape.get(), std::bit_cast<std::array<double, 16>>(whole)}];
    if (!moved) moved = std::make_shared<const Shape>(transformed(*placed.shape, whole, budget_));
    for (Joint& joint : placed.deformation.skin.joints) joint.inverse_bind *= glm::inverse(placed.transform);
    for (PointOffsets& offsets : placed.deformation.targets) {
        for (auto& [point, offset] : offsets) offset = glm::dmat3{placed.transform} * dvec3{offset};
    }
    placed.shape = moved;
    placed.transform = dmat4{1};
}

void ModelBuilder::set_shapes(std::uint32_t node, std::vector<PlacedShape> shapes, const Varying<bool>& is_visible) {
    if (!ever_shows(is_visible)) return;
    // Scene files and IDs know an object by its node's path, so a mesh stays on that node wherever it can.
    const bool may_move = !is_followed_[node] && !rig_.placements.contains(node);
    for (PlacedShape& placed : shapes) {
        if (!may_move || shapes.size() > 1) move_transform_into_points(placed);
        if (placed.shape->to_file != dmat4{1}) note_recentring(source_);
    }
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
        } else {
            Deformation& deformation = dual->second.deformation;
            deformation.skin = freeze_dual_quaternions(deformation.skin, world, budget_);
            const Deformer frozen = make_deformer(*dual->second.shape, deformation, budget_);
            deform_node(scene_, node, mesh, frozen, frozen.weights, world);
            if (!rig_.animations.empty()) source_.ignore("dual-quaternion skinning in animations");
        }
        if (has_moved(mesh, deformer))
            source_.note_correction(1, "an FBX or DAE mesh now has its skin's and morphs' pose");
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
