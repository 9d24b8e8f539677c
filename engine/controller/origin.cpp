#include "controller/origin.h"

#include <algorithm>
#include <cmath>

#include "controller/objects.h"
#include "scene/motion.h"

namespace angara::engine {
namespace {

/// In sizes of the geometry. Any nearer, floats still resolve a hundred-thousandth of it.
constexpr double far_away = 64;

double longest(const dvec3& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

struct ExactBounds {
    dvec3 low{HUGE_VAL}, high{-HUGE_VAL};

    void grow(const Bounds& box, const dmat4& transform) {
        if (box.empty() || collapses(transform)) return;
        for (int corner = 0; corner < 8; ++corner) {
            const vec3 local = glm::mix(box.low, box.high, glm::bvec3{corner & 1, corner & 2, corner & 4});
            const dvec3 point{transform * glm::dvec4{local, 1}};
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
    }

    /// Once it is, it stays so as it grows.
    bool is_near() const {
        return low.x <= high.x && longest(glm::clamp(dvec3{0}, low, high)) <= far_away * longest(high - low);
    }
};

} // namespace

vec3 render_origin(const Scene& scene, const KnownGeometry& geometry) {
    const std::vector<dmat4> once{dmat4{1}};
    // Only as far as they are needed, since the first mesh mostly settles it.
    std::vector<dmat4> transforms, of_skins;
    ExactBounds all;
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        transforms.push_back(node.parent ? transforms[*node.parent] * node.transform : node.transform);
        if (!node.mesh) continue;
        const Bounds box = geometry.bounds(scene.meshes[*node.mesh]);
        if (node.skin_space != SkinSpace{} && of_skins.empty()) of_skins = world_transforms(scene);
        for (const dmat4& instance : node.instances.empty() ? once : node.instances) {
            all.grow(box, (of_skins.empty() ? transforms : of_skins)[i] * instance);
            if (all.is_near()) return vec3{0};
        }
    }
    if (!(all.low.x <= all.high.x) || all.low == all.high) return vec3{0};
    // On a grid, so that most edits leave it where it is.
    const double step = std::exp2(std::ceil(std::log2(longest(all.high - all.low))));
    const dvec3 origin = glm::round(0.5 * (all.low + all.high) / step) * step;
    return longest(origin) < 1e30 ? vec3{origin} : vec3{0};
}

Scene recentred(Scene scene, const vec3& origin) {
    dmat4 shift{1};
    shift[3] = {-origin, 1};
    transform_scene(scene, shift);
    if (scene.fog && scene.fog->bounds) {
        const Bounds box = to_engine(*scene.fog->bounds);
        scene.fog->bounds = to_public(Bounds{box.low - origin, box.high - origin});
    }
    if (!scene.motion) return scene;

    Motion motion = *scene.motion;
    for (Keys& keys : motion.keys) {
        for (dmat4& key : keys) key = shift * key;
    }
    for (Scene& neighbour : motion.neighbours) neighbour = recentred(std::move(neighbour), origin);
    scene.motion = std::make_shared<const Motion>(std::move(motion));
    return scene;
}

} // namespace angara::engine
