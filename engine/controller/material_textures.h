// The textures that a material shades with, and how it reads each.
#pragma once

#include "controller/textures.h"
#include "scene/material.h"

namespace angara::engine {

/// For an input that a texture feeds.
TextureUse use_of(const Material& material, Input input);

/// For a texture that the material's graphs read. All nodes that have it share one record, so the strictest decides.
TextureUse use_in_graphs(const Material& material, const Texture& texture);

/// Both kinds.
std::vector<std::pair<Texture, TextureUse>> textures_with_uses(const Material& material);

} // namespace angara::engine
