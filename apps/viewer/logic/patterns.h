// Graphs to start an input from.
#pragma once

#include "scene/input_map.h"

namespace angara::viewer {

enum class Pattern { checker, solid_checker, noise };

/// Whether the pattern makes sense on this input, and the scene controller takes it there.
bool suits(Pattern pattern, engine::Input input);

/// Gives an input a graph that varies about its present value, with features that suit a mesh of this size. On a
/// normal the pattern is a bump, and on opacity it makes an opaque material blend.
void apply_pattern(engine::Material& material, engine::Input input, Pattern pattern, float size);

/// Takes away an input's graph and texture.
void make_constant(engine::Material& material, engine::Input input);

} // namespace angara::viewer
