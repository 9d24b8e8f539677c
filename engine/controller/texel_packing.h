// A bitmap's texels as kernels read them. They are packed a few rows at a time on their way to a device, so the host
// holds each bitmap only once.
#pragma once

#include <algorithm>

#include "controller/arena.h"
#include "scene/texture.h"

namespace angara::engine {

enum class TexelForm { stored, decoded, slopes };

/// The wrap modes matter only for slopes.
struct TexelSource {
    std::shared_ptr<const Bitmap> bitmap;
    TexelForm form = TexelForm::stored;
    Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
};

/// One of TEXELS_.
std::uint32_t texel_format(const TexelSource& source);

/// Padded with zeros to whole units of an arena.
StreamedBytes packed_texels(const TexelSource& source);

/// The value in a slope texture that means level.
inline constexpr float level_slope = 32768.0f / 65535.0f;

/// For a column or row that may lie one beyond either end.
inline int wrap_texel(int i, int size, Wrap wrap) {
    return wrap == Wrap::repeat ? (i + size) % size : std::clamp(i, 0, size - 1);
}

inline vec4 decode_srgb(const vec4& v) { return {srgb_to_linear(v.r), srgb_to_linear(v.g), srgb_to_linear(v.b), v.a}; }

} // namespace angara::engine
