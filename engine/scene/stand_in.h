#pragma once

#include <memory>

#include "scene/mesh.h"

namespace angara::engine {

/// The geometry itself, or for curves and points about a million triangles at most that look like them from afar. It
/// lives as long as the geometry does.
const Geometry& as_triangles(const std::shared_ptr<const Geometry>& geometry);

} // namespace angara::engine
