// Gives each texture the form of its bitmap that suits what it feeds: see image/bitmap_use.h.
#pragma once

#include "scene/scene.h"

namespace angara::engine {

/// A texture holds colours if it feeds one, or is marked as sRGB.
void choose_bitmap(Texture& texture, TexelPart part, bool feeds_color);

/// `is_color` says whether the graph's output is a colour. Returns whether anything changed.
bool choose_bitmaps(InputMap& graph, bool is_color);

/// In all materials, and in the sky's graph.
void choose_bitmaps(Scene& scene);

/// For the map of a sky or a lamp.
void choose_light_bitmap(std::optional<angara::Bitmap>& map);

} // namespace angara::engine
