// The pixels that an object would cover if it were alone.
#pragma once

#include "dataset/pinhole.h"
#include "dataset/regions.h"
#include "scene/surface_point.h"

namespace angara::engine {

/// Those whose centre's ray meets the parts where they are at least half opaque, as for the AOV "object-id". The pixels
/// of `visible` are always among them, whatever the rounding. It goes on beyond each edge of the frame by the frame's
/// own size, but may be empty where none of it is within.
BoxMask find_silhouette(std::span<const PlacedPart> parts, const Pinhole& camera, const BoxMask& visible);

} // namespace angara::engine
