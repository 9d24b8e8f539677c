#include "controller/texel_packing.h"

#include <array>
#include <cmath>

#include <tbb/parallel_for.h>

#include "shared/texels.h"

namespace angara::engine {
namespace {

/// Large enough for a transfer at full speed, and small enough to stay in the processor's cache.
constexpr std::size_t piece_bytes = std::size_t{8} << 20;

std::size_t row_bytes(const TexelSource& source) {
    constexpr std::array<std::size_t, 4> texel_bytes{1, 4, 8, 16};
    return source.bitmap->width * texel_bytes.at(texel_format(source));
}

template <typename Sample>
void expand_to_rgba(const Bitmap& bitmap, int y, Sample opaque, void* row) {
    const int channels = bitmap.channels;
    const auto* in =
        reinterpret_cast<const Sample*>(bitmap.samples.data()) + std::size_t{1} * y * bitmap.width * channels;
    auto* out = static_cast<Sample*>(row);
    const bool grey = channels < 3, has_alpha = channels % 2 == 0;
    for (int i = bitmap.width; i > 0; --i, in += channels, out += 4) {
        out[0] = in[0];
        out[1] = in[grey ? 0 : 1];
        out[2] = in[grey ? 0 : 2];
        out[3] = has_alpha ? in[channels - 1] : opaque;
    }
}

void pack_decoded(const Bitmap& bitmap, int y, vec4* out) {
    for (int x = 0; x < bitmap.width; ++x) out[x] = decode_srgb(bitmap.texel(x, y));
}

void pack_slopes(const TexelSource& source, int y, std::uint16_t* out) {
    const Bitmap& bitmap = *source.bitmap;
    const auto height = [&](int column, int row) {
        return luminance(bitmap.texel(wrap_texel(column, bitmap.width, source.wrap_u),
                                      wrap_texel(row, bitmap.height, source.wrap_v)));
    };
    const auto encode = [](float rise_over_two_texels) {
        return static_cast<std::uint16_t>(
            std::lround(65535 * std::clamp(level_slope + rise_over_two_texels / 4, 0.0f, 1.0f)));
    };
    for (int x = 0; x < bitmap.width; ++x, out += 4) {
        out[0] = encode(height(x + 1, y) - height(x - 1, y));
        out[1] = encode(height(x, y - 1) - height(x, y + 1));
        out[2] = out[3] = 0;
    }
}

void pack_row(const TexelSource& source, int y, void* row) {
    const Bitmap& bitmap = *source.bitmap;
    if (source.form == TexelForm::decoded) return pack_decoded(bitmap, y, static_cast<vec4*>(row));
    if (source.form == TexelForm::slopes) return pack_slopes(source, y, static_cast<std::uint16_t*>(row));
    if (bitmap.type == SampleType::uint8) return expand_to_rgba<std::uint8_t>(bitmap, y, 0xff, row);
    if (bitmap.type == SampleType::uint16) return expand_to_rgba<std::uint16_t>(bitmap, y, 0xffff, row);
    expand_to_rgba(bitmap, y, 1.0f, row);
}

void stream_rows(const TexelSource& source, const PieceVisitor& visit) {
    const Bitmap& bitmap = *source.bitmap;
    const std::size_t stride = row_bytes(source);
    if (source.form == TexelForm::stored && (bitmap.channels == 4 || texel_format(source) == TEXELS_GREY8))
        return visit(std::span{bitmap.samples}.first(stride * bitmap.height), 0);

    const int piece_rows = static_cast<int>(std::clamp<std::size_t>(piece_bytes / stride, 1, bitmap.height));
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(piece_rows * stride);
    for (int top = 0; top < bitmap.height; top += piece_rows) {
        const int rows = std::min(piece_rows, bitmap.height - top);
        tbb::parallel_for(0, rows, [&](int row) { pack_row(source, top + row, &piece[row * stride]); });
        visit({piece.get(), rows * stride}, top * stride);
    }
}

} // namespace

std::uint32_t texel_format(const TexelSource& source) {
    const Bitmap& bitmap = *source.bitmap;
    if (source.form == TexelForm::slopes) return TEXELS_RGBA16;
    if (source.form == TexelForm::decoded || bitmap.type == SampleType::float32) return TEXELS_RGBA32F;
    if (bitmap.type == SampleType::uint16) return TEXELS_RGBA16;
    return bitmap.channels == 1 ? TEXELS_GREY8 : TEXELS_RGBA8;
}

StreamedBytes packed_texels(const TexelSource& source) {
    const std::size_t size = row_bytes(source) * source.bitmap->height;
    const std::size_t padding = (Arena::unit - size % Arena::unit) % Arena::unit;
    const int form =
        (static_cast<int>(source.form) * 4 + static_cast<int>(source.wrap_u)) * 4 + static_cast<int>(source.wrap_v);
    return {size + padding,
            [=](const PieceVisitor& visit) {
                if (size > 0) stream_rows(source, visit);
                constexpr std::array<std::byte, Arena::unit> zeros{};
                if (padding > 0) visit(std::span{zeros}.first(padding), size);
            },
            source.bitmap, form};
}

} // namespace angara::engine
