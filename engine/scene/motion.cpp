#include "scene/motion.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "scene/vertex_motion.h"

namespace angara::engine {
namespace {

using SceneAt = std::function<Scene(double)>;

/// A full turn within the shutter then loses a thousandth of its radius between keys.
constexpr std::size_t most_segments = 64;
/// How far keys may stray from the truth: a share of each axis's length, and of the way that the origin travels.
constexpr double most_error = 1e-3;
/// On no key, so that whole turns between keys do not pass for standing still.
constexpr double probe_time = 0.381966;

bool has_same_shape(const Mesh& a, const Mesh& b) {
    return std::ranges::equal(a.parts, b.parts, [](const MeshPart& x, const MeshPart& y) {
        return x.geometry == y.geometry ||
               (x.geometry && y.geometry && x.geometry->positions.size() == y.geometry->positions.size());
    });
}

Scene same_scene(const Scene& now, Scene other) {
    const auto is_same_node = [](const Node& a, const Node& b) {
        return a.parent == b.parent && a.mesh == b.mesh && a.camera == b.camera &&
               a.instances.size() == b.instances.size();
    };
    if (other.view != now.view || !std::ranges::equal(now.nodes, other.nodes, is_same_node) ||
        !std::ranges::equal(now.meshes, other.meshes, has_same_shape)) {
        fail(ErrorKind::internal, "a scene in motion must keep its nodes, its meshes and its view");
    }
    other.motion = nullptr;
    return other;
}

struct Moment {
    std::vector<dmat4> transforms;
    Camera lens;

    explicit Moment(const Scene& scene) : transforms(world_transforms(scene)) {
        if (scene.view) lens = scene.cameras.at(scene.nodes.at(*scene.view).camera.value());
    }
};

/// By their time, from 0 to 1.
using Moments = std::map<double, Moment>;

double key_time(std::size_t key, std::size_t segments) {
    return static_cast<double>(key) / static_cast<double>(segments);
}

Keys keys_of(const Moments& moments, std::size_t node, std::size_t segments) {
    Keys keys;
    keys.reserve(segments + 1);
    for (std::size_t i = 0; i <= segments; ++i) keys.push_back(moments.at(key_time(i, segments)).transforms[node]);
    return keys;
}

/// Whether the keys come near the node's place at every moment.
bool follows(const Keys& keys, const Moments& moments, std::size_t node, double tolerance = most_error) {
    double way = 0;
    for (std::size_t i = 1; i < keys.size(); ++i) way += glm::distance(keys[i - 1][3], keys[i][3]);
    return std::ranges::all_of(moments, [&](const auto& entry) {
        const dmat4 &truth = entry.second.transforms[node], guess = transform_at(keys, entry.first);
        for (int axis = 0; axis < 3; ++axis) {
            if (glm::distance(guess[axis], truth[axis]) > tolerance * glm::length(truth[axis])) return false;
        }
        // The second term stands for rounding, which is all that moves the pivot of a turn.
        return glm::distance(guess[3], truth[3]) <= tolerance * way + 1e-9 * glm::length(truth[3]);
    });
}

/// Doubles the keys of each node and of each mesh until they follow it. The middle key is the frame's own time.
void add_blur(Motion& motion, Scene& now, const SceneAt& at, double shutter) {
    Moments moments{{0.5, Moment{now}}};
    VertexMotion vertices{now};
    const auto look_at = [&](double time) {
        if (moments.contains(time)) return;
        const Scene then = same_scene(now, at((time - 0.5) * shutter));
        moments.emplace(time, then);
        vertices.add(time, then);
    };
    look_at(probe_time);
    motion.keys.resize(now.nodes.size());
    for (std::size_t segments = 2;; segments *= 2) {
        for (std::size_t i = 0; i <= segments; ++i) look_at(key_time(i, segments));
        bool is_done = vertices.is_followed(segments);
        for (std::size_t node = 0; node < now.nodes.size(); ++node) {
            Keys& keys = motion.keys[node];
            const auto is_still = [&](const auto& entry) {
                return entry.second.transforms[node] == moments.at(0.5).transforms[node];
            };
            if (keys.empty() ? std::ranges::all_of(moments, is_still) : follows(keys, moments, node)) continue;
            keys = keys_of(moments, node, segments);
            // Few moments lie between these keys. On a smooth way, half as many keys err four times as much.
            is_done = is_done && follows(keys, moments, node) &&
                      follows(keys_of(moments, node, segments / 2), moments, node, 4 * most_error);
        }
        if (!is_done && segments < most_segments) continue;
        for (std::size_t i = 0; i <= segments; ++i) motion.lenses.push_back(moments.at(key_time(i, segments)).lens);
        vertices.set_keys(now, segments);
        return;
    }
}

} // namespace

dmat4 transform_at(std::span<const dmat4> keys, double time) {
    const double position = time * static_cast<double>(keys.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), keys.size() - 2);
    return keys[below] + (keys[below + 1] - keys[below]) * (position - static_cast<double>(below));
}

void add_motion(Scene& now, const SceneAt& at, double shutter, bool with_vectors) {
    if (!(shutter >= 0 && std::isfinite(shutter)))
        fail(ErrorKind::input, "the shutter is {}, and must be 0 or a fraction of a frame", shutter);
    now.motion = nullptr;
    if (shutter == 0 && !with_vectors) return;
    Motion motion;
    if (shutter > 0) add_blur(motion, now, at, shutter);
    if (with_vectors) motion.neighbours = {same_scene(now, at(1)), same_scene(now, at(-1))};
    now.motion = std::make_shared<const Motion>(std::move(motion));
}

} // namespace angara::engine
