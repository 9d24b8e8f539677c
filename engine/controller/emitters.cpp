#include "controller/emitters.h"

#include <cmath>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

/// Estimated from a grid of points, about one for each texel. A triangle whose glow the grid misses is never sampled as
/// a light, which costs noise but no bias: the rays that hit it then count in full.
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

    vec3 sum{0};
    for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) {
            // The far half of the square folds back onto the triangle, between the near half's points.
            vec2 weights = (vec2{i, j} + 1.0f / 3) / static_cast<float>(side);
            if (i + j >= side) weights = 1.0f - weights;
            const vec4 texel = sample_texture(texture, uv(0) + to_b * weights.x + to_c * weights.y);
            const int channel = static_cast<int>(emission.part) - static_cast<int>(TexelPart::r);
            sum += glm::max(emission.offset +
                                emission.factor * (channel >= 0 && channel < 4 ? vec3{texel[channel]} : vec3{texel}),
                            0.0f);
        }
    }
    return sum / static_cast<float>(side * side);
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
                            surface.first_emitter, surface.flattened, motion.add_light_track(objects[surface.object])});
    }
    return emissive;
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
    return emitters;
}

} // namespace angara::engine
