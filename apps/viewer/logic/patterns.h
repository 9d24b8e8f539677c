// Graphs to start an input from.
#pragma once

#include "angara/material.h"

namespace angara::viewer {

enum class Pattern { checker, solid_checker, noise };

/// Whether the pattern makes sense on this input, and the scene controller takes it there.
bool suits(Pattern pattern, const InputDescription& input);

/// Gives an input a graph that varies about its present value, with features that suit a mesh of this size. On a
/// normal the pattern is a bump, and on opacity it makes an opaque material blend.
void apply_pattern(Material& material, const InputDescription& input, Pattern pattern, float size);

/// Replaces an input's graph, and keeps the value that `make_constant` goes back to.
void replace_graph(Material& material, const InputDescription& input, const InputMap& graph);

/// Lets "opacity" take effect, where that is the input that was changed.
void let_opacity_blend(Material& material, const InputDescription& input);

/// Takes away an input's graph and texture.
void make_constant(Material& material, const InputDescription& input);

} // namespace angara::viewer
