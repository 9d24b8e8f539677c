#pragma once

#include "viewer/logic/catalogue.h"
#include "viewer/logic/viewpoint.h"

namespace angara::viewer {

struct Selection {
    std::uint32_t node = 0;
    /// Of the node, and of its mesh.
    std::uint32_t instance = 0, part = 0;

    bool operator==(const Selection&) const = default;
};

struct Hit {
    Selection what;
    dvec3 point;
};

/// The nearest surface on a ray. It passes where a constant or a texture cuts the surface out, or makes it more than
/// half transparent. There is no tree: each triangle of a mesh whose box the ray meets is tested, on all cores.
std::optional<Hit> pick(const engine::Scene& scene, const Catalogue& catalogue, const Ray& ray);

} // namespace angara::viewer
