// What kernels must be told of things that some rays do not see.
#pragma once

#include <span>
#include <vector>

#include "controller/light/lights.h"
#include "controller/materials.h"
#include "shared/geometry.h"

namespace angara::engine {

/// For an opacity that depends on the kind of ray alone: the kinds for which it is 0.
std::uint32_t rays_that_pass(const GraphProgram& opacity);

/// As `GeometryLayout::hidden_solids`, or empty. `surfaces` are all of the scene's.
std::vector<std::uint32_t> hidden_solids(std::span<const gpu::Surface> surfaces, const CompiledMaterials& materials);

/// Whether paths must keep the kinds of their rays. Camera rays and shadow rays are known without that.
bool needs_ray_kinds(std::span<const Placement> objects);
bool needs_ray_kinds(std::span<const PlacedLight> lamps);

} // namespace angara::engine
