// Where a decal lands. As a shadow map does, a map of depths from the projector tells the near surfaces from those that
// they hide.
#pragma once

#include <compare>
#include <memory>
#include <span>
#include <vector>

#include "scene/decal.h"

namespace angara::engine {

/// A mesh part of the decal's node, or of one below it.
struct DecalTarget {
    std::shared_ptr<const Geometry> geometry;
    /// To the space of the decal's node.
    dmat4 to_object{1};

    bool operator==(const DecalTarget&) const = default;
    std::strong_ordering operator<=>(const DecalTarget& other) const;
};

/// A decal on one target.
struct Print {
    Decal decal;
    Texture image;
    /// At each point of the image: 1, 1, and the greatest depth that is printed there.
    Texture limits;
    /// From the target's own space to the image's UVs and that depth.
    glm::mat4 to_image{1};
    /// In that space, of unit length.
    vec3 towards_projector{0};
};

/// One for each target; null for those on which nothing lands. `image` is the decal's own, after `with_bled_colors`.
std::vector<std::shared_ptr<const Print>> project_decal(const PlacedDecal& placed,
                                                        const std::shared_ptr<const Bitmap>& image,
                                                        std::span<const DecalTarget> targets);

/// Gives each wholly transparent texel the colour of its most opaque neighbour. Its own is often black, which filtering
/// would draw as an outline.
std::shared_ptr<const Bitmap> with_bled_colors(const std::shared_ptr<const Bitmap>& image);

} // namespace angara::engine
