#pragma once

#include <optional>

#include "angara/refinement.h"
#include "refine/split.h"

namespace angara::engine {

struct InputMap;

/// As the public `Displacement`, with the engine's graph.
struct GraphDisplacement {
    std::shared_ptr<const InputMap> graph;
    DisplacementKind kind = DisplacementKind::height;
    std::optional<float> midlevel;
    float scale = 1;
    std::optional<std::vector<std::uint32_t>> parts;
};

/// Moves the surface's points and turns its normals, which all of its parts must have. `parts` are its own, and stay
/// as they were. Throws an input error for a displacement that is not valid.
void displace(PolygonSurface& surface, const std::vector<SplitPart>& parts,
              std::span<const GraphDisplacement> displacements);

} // namespace angara::engine
