// Finds the glass that light is sampled through, and lays boxes around it.
#pragma once

#include <vector>

#include "controller/known_geometry.h"
#include "shared/glass.h"

namespace angara::engine {

/// Whether it may transmit light somewhere without blurring it, and is the same for every kind of ray.
bool passes_light_samples(const Material& material);

struct CompiledGlass {
    /// However many objects there are, the boxes are few.
    std::vector<gpu::GlassBox> boxes;
    /// As in gpu::GlassLayout.
    std::uint32_t lenses = 0, solids = 0;
    /// Whether some clear material has a graph.
    bool has_graphs = false;
    /// Whether the camera can see the background through some object. That takes less smoothness than clear glass has.
    bool shows_background = false;

    /// Whether the cone from `apex`, with that angle about the unit `axis`, may meet a solid.
    bool has_solid_in_cone(const vec3& apex, const vec3& axis, float angle) const;
    /// The same for a lens, and for such cones from all points within `reach` of `apex`.
    bool has_lens_in_beam(const vec3& apex, const vec3& axis, float angle, float reach) const;
};

CompiledGlass compile_glass(const Scene& scene, const std::vector<Placement>& objects, const KnownGeometry& known);

} // namespace angara::engine
