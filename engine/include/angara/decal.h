#pragma once

#include <optional>

#include "angara/bitmap.h"
#include "angara/material_types.h"
#include "angara/transform.h"

namespace angara {

/// An image that parallel rays project on an object. It shows where they first meet the object.
struct Decal {
    /// Its alpha is the print's. Integer samples are sRGB-encoded.
    Bitmap image;
    /// The image's centre travels from `position`, which lies outside the object, towards `look_at`.
    Point position{0, 0, 1}, look_at;
    double width = 1;
    /// By default it follows from the image's aspect.
    std::optional<double> height;
    /// Where the top of the image points, before it is turned counter-clockwise by `rotation` degrees.
    Point up{0, 1, 0};
    double rotation = 0;
    /// How far from `position` the rays reach; by default, without end.
    std::optional<double> depth;
    /// Multiplies the image's alpha.
    float opacity = 1;
    /// Without a roughness, the print has that of the surface.
    std::optional<float> roughness;
    float metallic = 0;
    /// Of its points and lengths: the world as the object stands when it gets the decal, or the object's own.
    MapSpace space = MapSpace::world;
    /// In place of `space`: from its points to the object's space. A decal that is read back has it.
    std::optional<Transform> matrix;
};

} // namespace angara
