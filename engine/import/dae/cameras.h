#pragma once

#include "import/dae/animations.h"

namespace angara::engine::dae {

/// Reads a `<camera>`, in a file whose unit is so many metres.
Varying<Camera> read_camera(const Document& document, Animations& animations, const Element& camera, double metres);

} // namespace angara::engine::dae
