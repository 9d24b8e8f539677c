// A bitmap's texels as kernels read them. They are packed a few rows at a time on their way to a device, so the host
// holds each bitmap only once.
#pragma once

#include <compare>

#include "controller/arena.h"
#include "scene/texture.h"
#include "shared/texels.h"

namespace angara::engine {

struct TexelFormat {
    std::uint32_t samples = SAMPLES_UINT8, channels = CHANNELS_RGBA;

    std::size_t texel_bytes() const {
        return std::size_t{samples == SAMPLES_FLOAT ? 4U : samples == SAMPLES_UINT8 ? 1U : 2U} << channels;
    }
    auto operator<=>(const TexelFormat&) const = default;
};

/// The smallest that holds all of its texels exactly.
TexelFormat smallest_format(const Bitmap& bitmap);

/// `decoded` is sRGB made linear. `slopes` are those of a height map: two samples that are 0.5 + half the rise for each
/// texel, to the right and upwards.
enum class TexelForm { stored, decoded, slopes };

/// How texels are made from a bitmap. What does not matter to them keeps its default, so that they are shared.
struct TexelRecipe {
    TexelForm form = TexelForm::stored;
    TexelFormat format;
    /// For slopes, which count the texels of a bitmap that is `slope_width` wide.
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
    int slope_width = 0;
    /// Of mip maps, and whether all smaller ones follow it.
    int level = 0;
    bool has_smaller = false;
    /// Beyond level 0: whether colours are averaged as light, and by their alpha.
    bool is_srgb = false, is_cut_out = false;

    auto operator<=>(const TexelRecipe&) const = default;
};

struct TexelSource {
    std::shared_ptr<const Bitmap> bitmap;
    TexelRecipe recipe;
};

struct PackedLevel {
    glm::ivec2 size;
    /// In bytes, and in whole units of an arena.
    std::size_t start = 0, end = 0;
};

std::vector<PackedLevel> packed_levels(const TexelSource& source);
StreamedBytes packed_texels(const TexelSource& source);

/// The value in a slope texture that means level.
inline constexpr float level_slope = 32768.0f / 65535.0f;

} // namespace angara::engine
