#include "controller/ray_visibility.h"

#include <algorithm>

namespace angara::engine {

std::vector<std::uint32_t> hidden_solids(std::span<const gpu::Surface> surfaces, const CompiledMaterials& materials) {
    std::vector<std::uint32_t> masks;
    bool any = false;
    for (const gpu::Surface& surface : surfaces) {
        const std::uint32_t solid = materials.arena.at<gpu::MaterialRecord>(surface.material)->solid;
        if (solid == NO_SOLID) continue;
        const std::uint32_t hidden_from = (surface.flags >> SURFACE_HIDDEN_FROM) & RAY_KINDS;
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
