// A framing and a ground follow from the maxima of a few measures over the model's points. After an edit, they are
// searched for only among the points that gave them last time, and those of the objects that moved. If that finds the
// same values, no other point can exceed them, so the result is that of a whole search, to the bit.

#include "session/stager.h"

#include <set>
#include <utility>

#include "controller/scene_changes.h"
#include "render/renderer.h"
#include "scene/pose.h"
#include "session/sequence.h"

namespace angara::engine {
namespace {

/// Whether the still depends on other moments than its pose.
bool needs_sequence(const Shot& model, const Staging& staging, const RenderSettings& settings) {
    return model.pose && (model.pose->shutter > 0 || has_motion_vectors(settings) ||
                          (is_staged_around_model(model.scene, staging) && !list_animations(model.scene).empty()));
}

/// A node, and one of its instances or else 0.
using Object = std::pair<std::uint32_t, std::uint32_t>;

/// Gives `before` the transforms of `after`, and returns the objects that moved. Nothing for any other change of shape,
/// or where so many moved that a whole search is as quick.
std::optional<std::set<Object>> follow_moves(Scene& before, const Scene& after) {
    constexpr std::size_t most = 1000;
    const std::optional<SceneChanges> changes = find_changes(before, after);
    if (!changes || changes->nodes.size() + changes->instances.size() > most) return std::nullopt;
    std::set<Object> moved;
    for (const auto [node, k] : changes->instances) {
        before.nodes[node].instances[k] = after.nodes[node].instances[k];
        if (after.nodes[node].mesh) moved.emplace(node, k);
    }
    for (const std::uint32_t index : changes->nodes) {
        const Node& node = after.nodes[index];
        before.nodes[index].transform = node.transform;
        if (!node.mesh) continue;
        if (moved.size() + node.instances.size() > most) return std::nullopt;
        for (std::uint32_t k = 0; k == 0 || k < node.instances.size(); ++k) moved.emplace(index, k);
    }
    return moved;
}

/// A scene with a node for some of the points of each of some objects.
struct Candidates {
    Scene scene;
    std::vector<Object> objects;

    void add(const Scene& model, Object object, std::vector<vec3> points) {
        const std::vector<dmat4>& instances = model.nodes[object.first].instances;
        dmat4 to_world = world_transform(model, object.first);
        if (!instances.empty()) to_world *= instances[object.second];
        scene.nodes.push_back({.transform = to_world, .mesh = static_cast<std::uint32_t>(objects.size())});
        scene.meshes.push_back(mesh_of_points(std::move(points)));
        objects.push_back(object);
    }
};

/// Drops the points of the room for a shadow, which is made anew each time.
void keep_points_of_model(Maxima& maxima, std::size_t nodes) {
    std::erase_if(maxima.points, [&](const HullPoint& point) { return point.node >= nodes; });
}

} // namespace

Shot& Stager::show(const Shot& model, const Staging& staging, const RenderSettings& settings, const Log& log) {
    validate(settings);
    if (needs_sequence(model, staging, settings)) {
        Shot shot = model;
        shot.settings = settings;
        if (staging.shadow_ground) set_ground_look(shot);
        const Sequence still{std::move(shot), staging, {}, log};
        return shot_ = {still.scene(0, {}), still.settings(0), still.output()};
    }

    std::optional<Outline> outline = std::exchange(outline_, {});
    set_up(model, staging, settings);
    if (outline && aim_by_outline(*outline, staging)) {
        outline_ = std::move(outline);
    } else {
        if (outline) set_up(model, staging, settings);
        outline.reset();
        aim_by_model(staging);
    }
    if (lacks_ground_) warn_of_no_ground(log);
    if (staging.shadow_ground && !lacks_ground_) reuse_ground();
    return shot_;
}

void Stager::set_up(const Shot& model, const Staging& staging, const RenderSettings& settings) {
    shot_ = model;
    shot_.settings = settings;
    if (staging.shadow_ground) set_ground_look(shot_);
    show_posed(shot_);
}

/// Returns false, and may leave the shot half aimed, where the outline no longer holds.
bool Stager::aim_by_outline(Outline& outline, const Staging& staging) {
    const Scene& scene = shot_.scene;
    if (outline.framing != staging.framing || outline.aspect != aspect_of(shot_.settings)) return false;
    const std::optional<std::set<Object>> moved = follow_moves(outline.scene, scene);
    if (!moved) return false;

    Candidates candidates;
    for (const auto& [node, instance, position] : outline.maxima.points)
        candidates.add(scene, {node, instance}, {position});
    const std::vector<std::size_t> uses = count_uses(scene);
    for (const Object& object : *moved) {
        const std::uint32_t mesh = scene.nodes[object.first].mesh.value();
        candidates.add(scene, object, hull_points(scene.meshes[mesh], uses[mesh]));
    }

    Maxima maxima;
    try {
        lacks_ground_ = !aim_shot(shot_, staging, {candidates.scene, &maxima});
    } catch (const Error&) {
        return false;
    }
    if (maxima.values != outline.maxima.values) return false;
    keep_points_of_model(maxima, candidates.objects.size());
    for (HullPoint& point : maxima.points) std::tie(point.node, point.instance) = candidates.objects[point.node];
    outline.maxima = std::move(maxima);
    return true;
}

void Stager::aim_by_model(const Staging& staging) {
    if (!is_staged_around_model(shot_.scene, staging)) {
        lacks_ground_ = !aim_shot(shot_, staging, shot_.scene);
        return;
    }
    Outline outline{shot_.scene, staging.framing, aspect_of(shot_.settings)};
    lacks_ground_ = !aim_shot(shot_, staging, {outline.scene, &outline.maxima});
    keep_points_of_model(outline.maxima, outline.scene.nodes.size());
    outline_ = std::move(outline);
}

/// The scene controller knows a geometry by its address.
void Stager::reuse_ground() {
    std::shared_ptr<const Geometry>& laid = shot_.scene.meshes.back().parts.front().geometry;
    if (!ground_ || ground_->positions != laid->positions || ground_->colors != laid->colors) ground_ = laid;
    laid = ground_;
}

} // namespace angara::engine
