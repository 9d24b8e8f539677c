// A sky that has a graph. Light samples read a map that is baked from it; docs/input-maps.md says which rays run it.
#pragma once

#include "controller/inputmap/program.h"
#include "controller/light/sky.h"

namespace angara::engine {

GraphProgram sky_program(const Sky& sky);

/// Takes the place of `compile_sky`.
CompiledSky compile_graph_sky(const Sky& sky);

} // namespace angara::engine
