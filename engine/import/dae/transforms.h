#pragma once

#include "import/dae/animations.h"

namespace angara::engine::dae {

/// The product of a `<node>`'s transformation elements.
Varying<dmat4> read_transform(const Document& document, Animations& animations, const Element& node);

} // namespace angara::engine::dae
