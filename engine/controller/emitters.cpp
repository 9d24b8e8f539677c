#include "controller/emitters.h"

#include <cmath>

#include <tbb/parallel_for.h>

#include "controller/inputmap/mesh_graph.h"

namespace angara::engine {
namespace {

/// The mean of a function of a triangle's weights, over a grid of `side` squared points.
template <typename Function>
vec3 mean_over_triangle(int side, const Function& function) {
    vec3 sum{0};
    for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) {
            // The far half of the square folds back onto the triangle, between the near half's points.
            const vec2 weights = (vec2{i, j} + 1.0f / 3) / static_cast<float>(side);
            sum += glm::max(function(i + j < side ? weights : 1.0f - weights), 0.0f);
        }
    }
    return sum / static_cast<float>(side * side);
}

/// Estimated from about one point for each texel. A triangle whose glow the grid misses is never sampled as a light,
/// which costs noise but no bias: the rays that hit it then count in full.
vec3 mean_radiance(const EmissiveSurface& emission, const uvec3& corners) {
    if (!emission.texture) return glm::max(emission.factor, 0.0f);
    const Texture& texture = *emission.texture;
    const Geometry& geometry = *emission.geometry;
    const std::vector<vec2>& uvs = geometry.uvs.at(texture.uv_set != 0 && !geometry.uvs[1].empty() ? 1 : 0);
    const auto uv = [&](int corner) { return uvs.empty() ? vec2{0} : uvs[corners[corner]]; };
    const vec2 to_b = uv(1) - uv(0), to_c = uv(2) - uv(0);
    const auto texels = [&](const vec2& edge) {
        return glm::length(texture.transform * vec3{edge, 0} * vec2{texture.bitmap->width, texture.bitmap->height});
    };
    const auto side = static_cast<int>(std::fmin(std::fmax(std::fmax(texels(to_b), texels(to_c)) / 2, 2.0f), 32.0f));

    return mean_over_triangle(side, [&](const vec2& weights) {
        const vec4 texel = sample_texture(texture, uv(0) + to_b * weights.x + to_c * weights.y);
        const int channel = static_cast<int>(emission.part) - static_cast<int>(TexelPart::r);
        return emission.offset + emission.factor * (channel >= 0 && channel < 4 ? vec3{texel[channel]} : vec3{texel});
    });
}

GraphProgram emission_program(const EmissiveSurface& surface) {
    return compile_graph(std::array{GraphOutput{surface.graph.get(), InputKind::color, "an emission"}});
}

/// For each triangle. Nothing says how fine a graph's pattern is, so each keeps a little of the mean of them all.
std::vector<vec3> graph_radiances(const EmissiveSurface& surface, std::size_t surfaces) {
    constexpr float points_in_scene = 1 << 18, kept_share = 0.02f;
    const std::vector<uvec3>& triangles = surface.geometry->triangles;
    const GraphProgram program = emission_program(surface);
    const MeshGraph graph{program, *surface.geometry, surface.transform};
    const float points = points_in_scene / static_cast<float>(surfaces * triangles.size());
    const auto side = static_cast<int>(std::clamp(std::sqrt(points), 2.0f, 64.0f));

    std::vector<vec3> radiances(triangles.size());
    tbb::parallel_for(std::size_t{0}, triangles.size(), [&](std::size_t i) {
        radiances[i] = mean_over_triangle(side, [&](const vec2& weights) { return graph(triangles[i], weights, 0); });
    });
    vec3 floor{0};
    for (const vec3& radiance : radiances) floor += radiance * (kept_share / static_cast<float>(radiances.size()));
    for (vec3& radiance : radiances) radiance = glm::max(radiance, floor);
    return radiances;
}

} // namespace

std::vector<EmissiveSurface> emissive_surfaces(const Scene& scene, const std::vector<Placement>& objects,
                                               const std::vector<PlacedSurface>& surfaces,
                                               const CompiledMaterials& materials, MotionArena& motion) {
    std::vector<EmissiveSurface> emissive;
    for (std::uint32_t s = 0; s < surfaces.size(); ++s) {
        const PlacedSurface& surface = surfaces[s];
        if (surface.first_emitter == NO_INDEX) continue;
        const std::uint32_t material = material_index(scene, *surface.part);
        const InputSource& emission = materials.materials[material].emission;
        // A light sample would reach a back that its twin hides from all other rays.
        const bool double_sided = material_at(scene, material).double_sided && !surface.backed;
        emissive.push_back({surface.part->geometry, objects[surface.object].transform, emission.factor, emission.offset,
                            emission.texture, emission.part, double_sided, s, surface.first_triangle,
                            surface.first_emitter, surface.flattened, motion.add_light_track(objects[surface.object]),
                            emission.graph});
    }
    return emissive;
}

float graph_peak(const EmissiveSurface& surface) {
    constexpr std::size_t points = 256;
    const std::vector<uvec3>& triangles = surface.geometry->triangles;
    const GraphProgram program = emission_program(surface);
    const MeshGraph graph{program, *surface.geometry, surface.transform};
    float peak = 0;
    for (std::size_t i = 0; i < points && !triangles.empty(); ++i) {
        // Roberts' R2 sequence, folded onto the triangle.
        const vec2 place = glm::fract(static_cast<float>(i) * vec2{0.7548777f, 0.5698403f});
        const vec2 weights = place.x + place.y < 1 ? place : 1.0f - place;
        const uvec3& corners = triangles[i * triangles.size() / points];
        peak = std::max(peak, max_component(graph(corners, weights, i % 2 == 0 ? RAY_CAMERA : 0)));
    }
    return peak;
}

std::vector<EmissiveTriangle> emissive_triangles(const std::vector<EmissiveSurface>& surfaces) {
    if (surfaces.empty()) return {};
    std::vector<EmissiveTriangle> emitters(surfaces.back().first_emitter + surfaces.back().geometry->triangles.size());

    tbb::parallel_for(std::size_t{0}, surfaces.size(), [&](std::size_t s) {
        const EmissiveSurface& surface = surfaces[s];
        const Geometry& geometry = *surface.geometry;
        const bool mirrored = mirrors(surface.transform);
        // An instance's attributes keep the mesh's winding, and the emitter's front must be counter-clockwise.
        const std::uint32_t swapped = mirrored && !surface.flattened ? EMITTER_SWAPPED : 0;
        const std::vector<vec3> of_graph =
            surface.graph ? graph_radiances(surface, surfaces.size()) : std::vector<vec3>{};
        tbb::parallel_for(std::size_t{0}, geometry.triangles.size(), [&](std::size_t i) {
            const uvec3 corners = wound(geometry.triangles[i], mirrored);
            const auto vertex = [&](int k) {
                return transform_point(surface.transform, geometry.positions[corners[k]]);
            };
            if (!is_proper({vertex(0), vertex(1), vertex(2)})) return;
            emitters[surface.first_emitter + i] = {{vertex(0), vertex(1), vertex(2)},
                                                   surface.graph ? of_graph[i] : mean_radiance(surface, corners),
                                                   surface.double_sided,
                                                   surface.index | swapped,
                                                   surface.first_triangle + static_cast<std::uint32_t>(i),
                                                   surface.track.keys.empty() ? nullptr : &surface.track};
        });
    });
    return emitters;
}

} // namespace angara::engine
