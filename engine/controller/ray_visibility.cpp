#include "controller/ray_visibility.h"

#include <algorithm>

#include "controller/inputmap/evaluate.h"

namespace angara::engine {

std::uint32_t rays_that_pass(const GraphProgram& opacity) {
    const auto passes = [&](std::uint32_t kind) {
        GraphPoint point = plain_point();
        point.ray_kind = kind;
        return evaluate_graph(opacity, point).x <= 0;
    };
    const auto passes_glossy = [&](std::uint32_t side) {
        return passes(side | RAY_GLOSSY) && passes(side | RAY_GLOSSY | RAY_SINGULAR);
    };
    return (passes(RAY_CAMERA) ? RAY_CAMERA : 0) | (passes(RAY_SHADOW) ? RAY_SHADOW : 0) |
           (passes(RAY_DIFFUSE | RAY_REFLECTION) ? RAY_DIFFUSE : 0) | (passes_glossy(RAY_REFLECTION) ? RAY_GLOSSY : 0) |
           (passes_glossy(RAY_TRANSMISSION) ? RAY_TRANSMISSION : 0);
}

std::vector<std::uint32_t> hidden_solids(std::span<const gpu::Surface> surfaces, const CompiledMaterials& materials) {
    std::vector<std::uint32_t> masks;
    bool any = false;
    for (const gpu::Surface& surface : surfaces) {
        const std::uint32_t solid = materials.arena.at<gpu::MaterialRecord>(surface.material)->solid;
        if (solid == NO_SOLID) continue;
        std::uint32_t hidden_from = (surface.flags >> SURFACE_HIDDEN_FROM) & RAY_KINDS;
        if (materials.passing_rays.contains(solid)) hidden_from |= materials.passing_rays.at(solid);
        if (masks.size() <= solid) masks.resize(solid + 1, RAY_KINDS);
        masks[solid] &= hidden_from;
        // The camera is in none of the solids that it does not see.
        any = any || (hidden_from & ~RAY_CAMERA) != 0;
    }
    return any ? masks : std::vector<std::uint32_t>{};
}

bool needs_ray_kinds(std::span<const Placement> objects) {
    return std::ranges::any_of(
        objects, [](const Placement& object) { return (object.hidden_from & ~(RAY_CAMERA | RAY_SHADOW)) != 0; });
}

bool needs_ray_kinds(std::span<const PlacedLight> lamps) {
    return std::ranges::any_of(lamps, [](const PlacedLight& lamp) {
        return !(lamp.light.visible_to_diffuse && lamp.light.visible_to_glossy && lamp.light.visible_to_transmission);
    });
}

} // namespace angara::engine
