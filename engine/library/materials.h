// What the public Material shares with the rest of the library.
#pragma once

#include "angara/material.h"
#include "library/access.h"

namespace angara::detail {

/// Throws an input error that suggests a name.
const engine::InputInfo& find_input(std::string_view name);

/// Without the factor, the offset and the part.
engine::Texture to_engine(const Texture& texture, bool srgb_by_default);
Texture to_public(const engine::Texture& texture, engine::TexelPart part);

engine::TexelPart to_engine(TexelPart part);

inline engine::Medium to_engine(const Medium& medium) {
    return {to_engine(medium.absorption), to_engine(medium.scattering), medium.anisotropy};
}

inline Medium to_public(const engine::Medium& medium) {
    return {to_public(medium.absorption), to_public(medium.scattering), medium.anisotropy};
}

/// Throws an input error for a graph that is not valid.
engine::InputMap to_engine(const InputMap& map, const engine::InputInfo& input);
InputMap to_public(const engine::InputMap& map);

} // namespace angara::detail
