// A sky that has a graph. Light samples read a map that is baked from it; see docs/reference/shader-graphs.md.
#pragma once

#include "controller/inputmap/program.h"
#include "controller/light/sky.h"

namespace angara::engine {

/// It depends on neither the sky's colour nor its rotation.
struct SkyPrograms {
    Sky source;
    /// What the sky would be without its graph.
    std::shared_ptr<const Bitmap> own_map;
    std::optional<SkySun> own_sun;
    /// Rays run the first, in which "sky" nodes show that sun. The map is baked from the second, since the sun is a
    /// light of its own.
    GraphProgram with_sun, without_sun;
};

/// Whether they have the same map, daylight and atmosphere.
bool same_own_light(const Sky& a, const Sky& b);

/// For a sky with a graph. It reuses what it can of `last`, which may be null.
SkyPrograms compile_sky_programs(const Sky& sky, const SkyPrograms* last);

/// Takes the place of `compile_sky`. Give the result its colour and rotation with `adjust_sky`.
CompiledSky compile_graph_sky(const SkyPrograms& programs);

} // namespace angara::engine
