#include "angara/picker.h"

#include <cmath>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include <glm/matrix.hpp>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "controller/inputmap/mesh_graph.h"
#include "controller/materials.h"
#include "library/scene_state.h"
#include "scene/curves.h"
#include "scene/hull.h"
#include "scene/texture_lookup.h"
#include "scene/vertex_attributes.h"
#include "scene/visibility.h"
#include "scene/volume_picking.h"

namespace angara::engine {
namespace {

struct Ray {
    dvec3 origin, direction;
};

Bounds box_around(const std::shared_ptr<const Geometry>& geometry) {
    return geometry->is_round() ? finite_box(*outline_of(geometry)) : finite_box(geometry->positions);
}

/// Knows the boxes of one scene's meshes, and measures any other when asked.
class MeshBoxes {
public:
    explicit MeshBoxes(const Scene& scene) {
        for (const Mesh& mesh : scene.meshes) {
            for (const MeshPart& part : mesh.parts) known_.try_emplace(part.geometry);
        }
        tbb::parallel_for_each(known_, [](auto& entry) { entry.second = box_around(entry.first); });
    }

    Bounds of(const Mesh& mesh) const {
        Bounds bounds;
        for (const MeshPart& part : mesh.parts) {
            const auto found = known_.find(part.geometry);
            bounds.grow(found != known_.end() ? found->second : box_around(part.geometry));
        }
        return bounds;
    }

private:
    std::unordered_map<std::shared_ptr<const Geometry>, Bounds> known_;
};

bool meets(const Ray& ray, const Bounds& box) {
    if (box.empty()) return false;
    // A flat box must not be missed by rounding, nor an axis-parallel ray give 0 / 0.
    const double padding = 1e-6 * glm::length(dvec3{box.size()});
    const dvec3 a = (dvec3{box.low} - padding - ray.origin) / ray.direction;
    const dvec3 b = (dvec3{box.high} + padding - ray.origin) / ray.direction;
    const dvec3 enter = glm::min(a, b), leave = glm::max(a, b);
    return std::max({enter.x, enter.y, enter.z, 0.0}) <= std::min({leave.x, leave.y, leave.z});
}

struct Crossing {
    double distance;
    /// Of the three corners.
    vec3 weights;
};

/// Möller and Trumbore 1997, "Fast, Minimum Storage Ray/Triangle Intersection".
std::optional<Crossing> cross_triangle(const Ray& ray, const Geometry& geometry, const uvec3& corners) {
    const dvec3 first{geometry.positions[corners.x]}, offset = ray.origin - first;
    const dvec3 to_second = dvec3{geometry.positions[corners.y]} - first;
    const dvec3 to_third = dvec3{geometry.positions[corners.z]} - first;
    const dvec3 p = glm::cross(ray.direction, to_third), q = glm::cross(offset, to_second);
    const dvec3 solved =
        dvec3{glm::dot(offset, p), glm::dot(ray.direction, q), glm::dot(to_third, q)} / glm::dot(to_second, p);
    constexpr double slack = 1e-9;
    if (!(solved.x >= -slack && solved.y >= -slack && solved.x + solved.y <= 1 + slack && solved.z > 0)) return {};
    return Crossing{solved.z, {1 - solved.x - solved.y, solved.x, solved.y}};
}

template <typename Value>
Value interpolate(const std::vector<Value>& values, const uvec3& corners, const vec3& weights, const Value& fallback) {
    if (values.empty()) return fallback;
    return weights.x * values[corners.x] + weights.y * values[corners.y] + weights.z * values[corners.z];
}

bool is_cut_out(const Material& material, const Geometry& geometry, const dmat4& to_world, const uvec3& corners,
                const vec3& weights) {
    if (material.alpha_mode == AlphaMode::opaque) return false;
    const InputSource source = material.source(Input::opacity);
    float opacity = source.factor.x;
    if (source.graph) {
        const GraphProgram program =
            compile_graph(std::array{GraphOutput{source.graph.get(), InputKind::scalar, material.name}});
        const MeshGraph graph{program, geometry, to_world, values_of_geometry(geometry)};
        opacity = graph(corners, {weights.y, weights.z}, RAY_CAMERA).x;
    } else if (const std::optional<Texture>& texture = source.texture) {
        const vec4 texel = nearest_texel(*texture, interpolate(geometry.uvs[texture->uv_set], corners, weights, {}));
        const int channel = std::clamp(static_cast<int>(source.part) - static_cast<int>(TexelPart::r), 0, 3);
        opacity = source.offset.x + opacity * texel[channel];
    }
    opacity *= interpolate(geometry.colors, corners, weights, vec4{1}).a;
    return opacity < (material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0.5f);
}

/// The distance, which is infinite for none, and the node, its instance and its part.
using Nearest = std::tuple<double, std::uint32_t, std::uint32_t, std::uint32_t>;

class Search {
public:
    Search(const Scene& scene, const MeshBoxes& boxes, const Ray& ray) : scene_(scene), boxes_(boxes), ray_(ray) {}

    void visit(std::uint32_t node, std::uint32_t instance, const dmat4& to_world) {
        const std::uint32_t mesh = *scene_.nodes[node].mesh;
        const dmat4 to_mesh = glm::inverse(to_world);
        // Not of unit length, so that distances stay those of the world.
        const Ray ray{to_mesh * glm::dvec4{ray_.origin, 1}, to_mesh * glm::dvec4{ray_.direction, 0}};
        if (!meets(ray, boxes_.of(scene_.meshes[mesh]))) return;
        const std::vector<MeshPart>& parts = scene_.meshes[mesh].parts;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            const Geometry& geometry = *parts[part].geometry;
            const Material& material = material_at(scene_, material_index(scene_, parts[part]));
            if (const auto distance = half_opaque_distance(geometry, material, to_world, ray.origin, ray.direction)) {
                const std::lock_guard lock{mutex_};
                nearest_ = std::min(nearest_, {*distance, node, instance, part});
            }
            const auto offer = [&](const uvec3& corners, const Crossing& crossing) {
                if (is_cut_out(material, geometry, to_world, corners, crossing.weights)) return;
                const std::lock_guard lock{mutex_};
                nearest_ = std::min(nearest_, {crossing.distance, node, instance, part});
            };
            tbb::parallel_for_each(geometry.triangles, [&](const uvec3& corners) {
                if (const std::optional<Crossing> crossing = cross_triangle(ray, geometry, corners))
                    offer(corners, *crossing);
            });
            tbb::parallel_for_each(cut_into_pieces(geometry), [&](const CurvePiece& piece) {
                const Capsule capsule = capsule_of(geometry, geometry.positions, piece);
                const double distance = enter_capsule(capsule, ray.origin, ray.direction);
                if (distance < HUGE_VAL && capsule.is_proper()) offer(uvec3{piece.position}, {distance, {1, 0, 0}});
            });
        }
    }

    const Nearest& nearest() const { return nearest_; }

private:
    const Scene& scene_;
    const MeshBoxes& boxes_;
    const Ray ray_;
    std::mutex mutex_;
    Nearest nearest_{HUGE_VAL, 0, 0, 0};
};

Nearest find_nearest(const Scene& scene, const MeshBoxes& boxes, const Ray& ray) {
    const std::vector<dmat4> to_world = world_transforms(scene);
    const std::vector<std::uint32_t> hidden_from = hidden_from_rays(scene);
    Search search{scene, boxes, ray};
    tbb::parallel_for(std::size_t{0}, scene.nodes.size(), [&](std::uint32_t index) {
        const Node& node = scene.nodes[index];
        if (!node.mesh || (hidden_from[index] & RAY_CAMERA) != 0) return;
        if (node.instances.empty()) return search.visit(index, 0, to_world[index]);
        tbb::parallel_for(std::size_t{0}, node.instances.size(), [&](std::uint32_t instance) {
            search.visit(index, instance, to_world[index] * node.instances[instance]);
        });
    });
    return search.nearest();
}

void grow(Bounds& bounds, const Bounds& box, const dmat4& transform) {
    for (const vec3& corner : corners_of(box)) bounds.grow(transform_point(transform, corner));
}

/// In the space of `top`, or without it in the world's.
Bounds bounds_within(const Scene& scene, const MeshBoxes& boxes, std::optional<std::uint32_t> top) {
    // To that space, for the nodes within it. Parents come before their children.
    std::unordered_map<std::uint32_t, dmat4> transforms;
    Bounds bounds;
    for (std::uint32_t index = top.value_or(0); index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        dmat4 transform = index == top ? dmat4{1} : node.transform;
        if (index != top && (top || node.parent)) {
            const auto above = node.parent ? transforms.find(*node.parent) : transforms.end();
            if (above == transforms.end()) continue;
            transform = above->second * transform;
        }
        transforms.emplace(index, transform);
        if (!node.mesh) continue;
        const Bounds box = boxes.of(scene.meshes[*node.mesh]);
        if (node.instances.empty()) grow(bounds, box, transform);
        for (const dmat4& instance : node.instances) grow(bounds, box, transform * instance);
    }
    return bounds;
}

} // namespace
} // namespace angara::engine

namespace angara {

using namespace detail;

struct detail::PickerState {
    engine::MeshBoxes boxes;
};

namespace {

/// Calls `read` with the scene as it is rendered, which has the model's nodes.
template <typename Read>
auto read_shown(const Scene& scene, const Read& read) {
    const SceneState& state = Access::state(scene);
    return guarded([&] { return state.shows_model() ? read(state.shot.scene) : read(state.posed()); });
}

std::optional<Box> public_box(const engine::Bounds& box) {
    if (box.empty()) return std::nullopt;
    return to_public(box);
}

} // namespace

Picker::Picker(const Scene& scene)
    : state_(std::make_shared<const PickerState>(PickerState{engine::MeshBoxes{model_of(scene)}})) {}

std::optional<SurfaceHit> Picker::pick(const Scene& scene, const Point& origin, const Point& direction) const {
    const engine::Ray ray{to_engine(origin), to_engine(direction)};
    const auto [distance, node, instance, part] = read_shown(scene, [&](const engine::Scene& shown) {
        return engine::find_nearest(shown, Access::state(*this).boxes, ray);
    });
    if (std::isinf(distance)) return std::nullopt;
    const engine::dvec3 point = ray.origin + distance * ray.direction;
    return SurfaceHit{Access::state(scene).object_at(node), instance, part, to_public(point)};
}

std::optional<Box> Picker::bounds(const Scene& scene, std::optional<ObjectId> id) const {
    const std::optional<std::uint32_t> top = id ? std::optional{Access::state(scene).index_of(*id)} : std::nullopt;
    return read_shown(scene, [&](const engine::Scene& shown) {
        return public_box(engine::bounds_within(shown, Access::state(*this).boxes, top));
    });
}

std::optional<Box> Picker::mesh_bounds(const Scene& scene, ObjectId id) const {
    const std::uint32_t node = Access::state(scene).index_of(id);
    return read_shown(scene, [&](const engine::Scene& shown) {
        const std::optional<std::uint32_t> mesh = shown.nodes[node].mesh;
        return mesh ? public_box(Access::state(*this).boxes.of(shown.meshes[*mesh])) : std::nullopt;
    });
}

} // namespace angara
