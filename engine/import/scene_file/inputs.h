#pragma once

#include "import/bitmap_loader.h"
#include "import/json.h"

namespace angara::engine::scene_file {

/// What feeds one input of a material: a value, a texture, a node, or the name of one of `maps`.
InputSource read_input(const Json& json, const InputInfo& input, const Json& maps, BitmapLoader& bitmaps);

/// Finds the mistakes in every named map, used or not.
void check_maps(const Json& maps, BitmapLoader& bitmaps);

} // namespace angara::engine::scene_file
