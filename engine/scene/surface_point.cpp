#include "scene/surface_point.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "scene/stand_in.h"
#include "scene/texture_lookup.h"
#include "scene/visibility.h"

namespace angara::engine {
namespace {

template <typename Value>
Value interpolated(const std::vector<Value>& attribute, const uvec3& vertices, const vec2& weights) {
    const Value& first = attribute[vertices.x];
    return first + (attribute[vertices.y] - first) * weights.x + (attribute[vertices.z] - first) * weights.y;
}

} // namespace

std::array<dvec3, 3> PlacedPart::corners(std::uint32_t triangle) const {
    std::array<dvec3, 3> points{};
    for (int corner = 0; corner < 3; ++corner)
        points.at(corner) = to_world * glm::dvec4{geometry->positions[geometry->triangles[triangle][corner]], 1};
    if (glm::determinant(glm::dmat3{to_world}) < 0) std::swap(points[1], points[2]);
    return points;
}

PlacedPart place_part(const MeshPart& part, const Material& material, const dmat4& to_world,
                      std::uint32_t hidden_from) {
    return {&as_triangles(part.geometry), &material, to_world, hidden_from,
            part.geometry->is_round() ? part.geometry.get() : nullptr};
}

std::vector<PlacedPart> placed_parts(const Scene& scene) {
    const std::vector<dmat4> to_world = world_transforms(scene);
    const std::vector<std::uint32_t> hidden_from = hidden_from_rays(scene);
    std::vector<PlacedPart> parts;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            const Material& material = part.material ? scene.materials[*part.material] : scene.default_material;
            if (node.instances.empty())
                parts.push_back(place_part(part, material, to_world[index], hidden_from[index]));
            for (const dmat4& instance : node.instances)
                parts.push_back(place_part(part, material, to_world[index] * instance, hidden_from[index]));
        }
    }
    return parts;
}

dvec3 SurfacePoint::position() const {
    const Geometry& geometry = *part->geometry;
    return part->to_world * glm::dvec4{interpolated(geometry.positions, geometry.triangles[triangle], weights), 1};
}

dvec3 SurfacePoint::normal() const {
    const dvec3 area = area_vector(part->corners(triangle));
    return glm::length(area) > 0 ? glm::normalize(area) : dvec3{0};
}

float SurfacePoint::value(Input input, float of_graph) const {
    const InputSource source = part->material->source(input);
    if (source.graph) return of_graph;
    vec3 fed = source.factor;
    if (source.texture) {
        const Geometry& geometry = *part->geometry;
        const std::vector<vec2>& uvs = geometry.uvs.at(source.texture->uv_set != 0 && !geometry.uvs[1].empty() ? 1 : 0);
        const vec4 texel = nearest_texel(
            *source.texture, uvs.empty() ? vec2{0} : interpolated(uvs, geometry.triangles[triangle], weights));
        const int channel = static_cast<int>(source.part) - static_cast<int>(TexelPart::r);
        fed = source.offset + source.factor * (channel >= 0 && channel < 4 ? vec3{texel[channel]} : vec3{texel});
    }
    return material_inputs.at(static_cast<std::size_t>(input)).kind == InputKind::scalar ? fed.x : max_component(fed);
}

} // namespace angara::engine
