// Decals, as scene files and archives spell them.
#pragma once

#include "import/bitmap_loader.h"
#include "import/scene_file/addresses.h"
#include "import/scene_file/describe.h"

namespace angara::engine::scene_file {

/// Adds the decals of a list, each of which names its object, to a valid scene. They may also name one of `images`.
void read_decals(const Json& list, SourceFile& source, const Images& images, Scene& scene);

/// The same for the lists that the nodes of an archive hold.
void read_decals_of_nodes(const Json& nodes, SourceFile& source, Scene& scene);

/// Without its object.
Written describe(const PlacedDecal& placed, const BitmapNamer& name_image);

} // namespace angara::engine::scene_file
