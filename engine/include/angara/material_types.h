// The plain values that materials, textures and input maps are made of.
#pragma once

#include "angara/transform.h"

namespace angara {

/// What an input takes from a texel. With `bump`, for "normal" and "clearcoat_normal", the grey value is a height, and
/// `factor.x` is the rise from black to white in hundredths of the texture's width.
enum class TexelPart { rgb, r, g, b, a, bump };

enum class Wrap { repeat, clamp, mirror };
enum class TextureFilter { linear, nearest };

/// What fills a solid. Coefficients are for one metre.
struct Medium {
    Vec3 absorption, scattering;
    /// From -1 (backwards) to 1 (forwards).
    float anisotropy = 0;
};

/// What "opacity" does: nothing, cut the surface away below the cutoff, or blend.
enum class AlphaMode { opaque, mask, blend };

enum class InputKind { scalar, color, vector };

enum class MapSpace { object, world };

} // namespace angara
