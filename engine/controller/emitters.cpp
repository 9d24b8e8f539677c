#include "controller/emitters.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include <tbb/parallel_for.h>

#include "controller/inputmap/mesh_graph.h"
#include "scene/curves.h"
#include "scene/graph_checks.h"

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
    const Bitmap& picture = texture.bitmap->tiles.empty() ? *texture.bitmap : *texture.bitmap->tiles.begin()->second;
    const auto texels = [&](const vec2& edge) {
        return glm::length(texture.transform * vec3{edge, 0} * vec2{picture.width, picture.height});
    };
    const auto side = static_cast<int>(std::fmin(std::fmax(std::fmax(texels(to_b), texels(to_c)) / 2, 2.0f), 32.0f));

    return mean_over_triangle(side, [&](const vec2& weights) {
        const vec4 texel = sample_texture(texture, uv(0) + to_b * weights.x + to_c * weights.y);
        const int channel = static_cast<int>(emission.part) - static_cast<int>(TexelPart::r);
        return emission.offset + emission.factor * (channel >= 0 && channel < 4 ? vec3{texel[channel]} : vec3{texel});
    });
}

/// Sets the radiance and the peak of a surface's triangles, from a grid of `side` squared points on each.
void measure_graph(const EmissiveSurface& surface, int side, std::span<EmissiveTriangle> emitters) {
    const MeshGraph graph{*surface.graph.program, *surface.geometry, surface.transform, surface.object};
    const bool camera_may_differ = reads_ray_kind(*surface.graph.source);
    tbb::parallel_for(std::size_t{0}, emitters.size(), [&](std::size_t i) {
        const uvec3& corners = surface.geometry->triangles[i];
        emitters[i].radiance = mean_over_triangle(side, [&](const vec2& weights) {
            const vec3 sampled = graph(corners, weights, 0);
            const vec3 seen = camera_may_differ ? graph(corners, weights, RAY_CAMERA) : sampled;
            emitters[i].peak = std::max(emitters[i].peak, max_component(glm::max(sampled, seen)));
            return sampled;
        });
    });
    // Nothing says how fine the pattern is, so each keeps a little of the mean of them all.
    constexpr float kept_share = 0.02f;
    vec3 least{0};
    for (const EmissiveTriangle& emitter : emitters)
        least += emitter.radiance * (kept_share / static_cast<float>(emitters.size()));
    for (EmissiveTriangle& emitter : emitters) emitter.radiance = glm::max(emitter.radiance, least);
}

void measure_graphs(std::span<const EmissiveSurface> surfaces, std::span<EmissiveTriangle> emitters) {
    constexpr float points_in_scene = 1 << 18;
    std::size_t triangles = 0;
    for (const EmissiveSurface& surface : surfaces) {
        if (surface.graph.source) triangles += surface.geometry->triangles.size();
    }
    if (triangles == 0) return;
    const auto side =
        static_cast<int>(std::clamp(std::sqrt(points_in_scene / static_cast<float>(triangles)), 2.0f, 64.0f));
    tbb::parallel_for(std::size_t{0}, surfaces.size(), [&](std::size_t s) {
        const EmissiveSurface& surface = surfaces[s];
        if (!surface.graph.source) return;
        measure_graph(surface, side, emitters.subspan(surface.first_emitter, surface.geometry->triangles.size()));
    });
}

} // namespace

std::vector<EmissiveSurface> emissive_surfaces(const Scene& scene, const std::vector<Placement>& objects,
                                               const TopLevel& top_level, const CompiledMaterials& materials,
                                               MotionArena& motion) {
    const std::vector<PlacedSurface>& surfaces = top_level.surfaces();
    std::vector<EmissiveSurface> emissive;
    for (std::uint32_t s = 0; s < surfaces.size(); ++s) {
        const PlacedSurface& surface = surfaces[s];
        const std::uint32_t material = material_index(scene, *surface.part);
        if (!materials.materials[material].emits) continue;
        const InputSource& emission = materials.materials[material].emission;
        // A light sample would reach a back that its twin hides from all other rays.
        const bool double_sided = material_at(scene, material).double_sided && !surface.backed;
        emissive.push_back({surface.part->geometry, objects[surface.object].transform, emission.factor, emission.offset,
                            emission.texture, emission.part, double_sided, s, surface.first_triangle,
                            surface.first_emitter, surface.flattened, motion.add_light_track(objects[surface.object]),
                            materials.materials[material].emission_graph,
                            emission.graph ? top_level.object_values(s) : ObjectValues{}});
    }
    std::stable_partition(emissive.begin(), emissive.end(), std::mem_fn(&EmissiveSurface::is_sampled));
    return emissive;
}

float unsampled_peak(const EmissiveSurface& surface) {
    if (!surface.graph.source) return max_component(surface.factor + (surface.texture ? surface.offset : vec3{0}));
    constexpr std::size_t points = 256;
    const Geometry& geometry = *surface.geometry;
    std::map<std::string, std::vector<float>> built_in;
    for (const std::string_view name : built_in_attribute_names)
        built_in[std::string{name}] = built_in_attribute(geometry, name).values;
    float peak = 0;
    for (std::size_t i = 0; i < geometry.positions.size(); i += geometry.positions.size() / points | 1) {
        ObjectValues object = surface.object;
        for (const auto& [name, values] : built_in) {
            if (!values.empty()) object.attributes[name] = {vec3{values[i]}, 1};
        }
        const MeshGraph graph{*surface.graph.program, geometry, surface.transform, std::move(object)};
        for (const std::uint32_t kind : {0U, std::uint32_t{RAY_CAMERA}})
            peak = std::max(peak, max_component(graph(uvec3(i), vec2{0}, kind)));
    }
    return peak;
}

std::vector<EmissiveTriangle> emissive_triangles(const std::vector<EmissiveSurface>& all) {
    const std::span surfaces{all.begin(), std::ranges::partition_point(all, &EmissiveSurface::is_sampled)};
    if (surfaces.empty()) return {};
    std::vector<EmissiveTriangle> emitters(surfaces.back().first_emitter + surfaces.back().geometry->triangles.size());

    tbb::parallel_for(std::size_t{0}, surfaces.size(), [&](std::size_t s) {
        const EmissiveSurface& surface = surfaces[s];
        const Geometry& geometry = *surface.geometry;
        const bool mirrored = mirrors(surface.transform);
        // An instance's attributes keep the mesh's winding, and the emitter's front must be counter-clockwise.
        const std::uint32_t swapped = mirrored && !surface.flattened ? EMITTER_SWAPPED : 0;
        tbb::parallel_for(std::size_t{0}, geometry.triangles.size(), [&](std::size_t i) {
            const uvec3 corners = wound(geometry.triangles[i], mirrored);
            const auto vertex = [&](int k) {
                return transform_point(surface.transform, geometry.positions[corners[k]]);
            };
            if (!is_proper({vertex(0), vertex(1), vertex(2)})) return;
            emitters[surface.first_emitter + i] = {{vertex(0), vertex(1), vertex(2)},
                                                   mean_radiance(surface, corners),
                                                   surface.double_sided,
                                                   surface.index | swapped,
                                                   surface.first_triangle + static_cast<std::uint32_t>(i),
                                                   surface.track.keys.empty() ? nullptr : &surface.track};
        });
    });
    measure_graphs(surfaces, emitters);
    return emitters;
}

} // namespace angara::engine
