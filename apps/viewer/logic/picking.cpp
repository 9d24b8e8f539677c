#include "viewer/logic/picking.h"

#include <cmath>
#include <mutex>
#include <tuple>

#include <glm/matrix.hpp>
#include <tbb/parallel_for.h>

#include "controller/materials.h"

namespace angara::viewer {
namespace {

using namespace engine;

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

int texel_index(float coordinate, Wrap wrap, int size) {
    if (wrap == Wrap::repeat) coordinate = glm::fract(coordinate);
    if (wrap == Wrap::mirror) coordinate = 1 - std::abs(2 * glm::fract(coordinate / 2) - 1);
    return coordinate > 0 ? static_cast<int>(std::min(coordinate * size, size - 1.0f)) : 0;
}

bool is_cut_out(const Material& material, const Geometry& geometry, const uvec3& corners, const vec3& weights) {
    if (material.alpha_mode == AlphaMode::opaque) return false;
    const InputSource source = material.source(Input::opacity);
    if (source.graph) return false;
    float opacity = source.factor.x;
    if (const std::optional<Texture>& texture = source.texture) {
        const vec2 uv = texture->transform * vec3{interpolate(geometry.uvs[texture->uv_set], corners, weights, {}), 1};
        const Bitmap& bitmap = *texture->bitmap;
        const vec4 texel = bitmap.texel(texel_index(uv.x, texture->wrap_u, bitmap.width),
                                        texel_index(uv.y, texture->wrap_v, bitmap.height));
        const int channel = std::clamp(static_cast<int>(source.part) - static_cast<int>(TexelPart::r), 0, 3);
        opacity = source.offset.x + opacity * texel[channel];
    }
    opacity *= interpolate(geometry.colors, corners, weights, vec4{1}).a;
    return opacity < (material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0.5f);
}

class Search {
public:
    Search(const Scene& scene, const Catalogue& catalogue, const Ray& ray)
        : scene_(scene), catalogue_(catalogue), ray_(ray) {}

    void visit(std::uint32_t node, std::uint32_t instance, const dmat4& to_world) {
        const std::uint32_t mesh = *scene_.nodes[node].mesh;
        const dmat4 to_mesh = glm::inverse(to_world);
        // Not of unit length, so that distances stay those of the world.
        const Ray ray{to_mesh * glm::dvec4{ray_.origin, 1}, to_mesh * glm::dvec4{ray_.direction, 0}};
        if (!meets(ray, catalogue_.mesh_bounds[mesh])) return;
        const std::vector<MeshPart>& parts = scene_.meshes[mesh].parts;
        for (std::uint32_t part = 0; part < parts.size(); ++part) {
            const Geometry& geometry = *parts[part].geometry;
            const Material& material = material_at(scene_, material_index(scene_, parts[part]));
            tbb::parallel_for(std::size_t{0}, geometry.triangles.size(), [&](std::size_t triangle) {
                const uvec3& corners = geometry.triangles[triangle];
                const std::optional<Crossing> crossing = cross_triangle(ray, geometry, corners);
                if (!crossing || is_cut_out(material, geometry, corners, crossing->weights)) return;
                const std::lock_guard lock{mutex_};
                nearest_ = std::min(nearest_, {crossing->distance, node, instance, part});
            });
        }
    }

    std::optional<Hit> result() const {
        const auto [distance, node, instance, part] = nearest_;
        if (std::isinf(distance)) return std::nullopt;
        return Hit{{node, instance, part}, ray_.at(distance)};
    }

private:
    const Scene& scene_;
    const Catalogue& catalogue_;
    const Ray ray_;
    std::mutex mutex_;
    std::tuple<double, std::uint32_t, std::uint32_t, std::uint32_t> nearest_{HUGE_VAL, 0, 0, 0};
};

} // namespace

std::optional<Hit> pick(const Scene& scene, const Catalogue& catalogue, const Ray& ray) {
    const std::vector<dmat4> to_world = world_transforms(scene);
    Search search{scene, catalogue, ray};
    tbb::parallel_for(std::size_t{0}, scene.nodes.size(), [&](std::uint32_t index) {
        const Node& node = scene.nodes[index];
        if (!node.mesh) return;
        if (node.instances.empty()) return search.visit(index, 0, to_world[index]);
        tbb::parallel_for(std::size_t{0}, node.instances.size(), [&](std::uint32_t instance) {
            search.visit(index, instance, to_world[index] * node.instances[instance]);
        });
    });
    return search.result();
}

} // namespace angara::viewer
