// What the public Material shares with the rest of the library.
#pragma once

#include "angara/material.h"
#include "library/access.h"

namespace angara::detail {

inline TexelPart checked(TexelPart part) { return checked_enum<TexelPart>("part of a texel", part, TexelPart::bump); }

/// Without the factor, the offset and the part.
engine::Texture to_engine(const Texture& texture, bool srgb_by_default);
Texture to_public(const engine::Texture& texture, TexelPart part);

/// These throw an input error for a graph that is not valid.
engine::InputMap to_engine(const InputMap& map, const engine::InputInfo& input);
engine::InputMap to_engine_surface(const InputMap& map);
InputMap to_public(const engine::InputMap& map);

} // namespace angara::detail
