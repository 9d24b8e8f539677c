#include "controller/texel_packing.h"

#include <array>
#include <cmath>

#include <Imath/half.h>
#include <tbb/parallel_for.h>

#include "image/mip_level.h"
#include "scene/texture_lookup.h"

namespace angara::engine {
namespace {

/// Large enough for a transfer at full speed, and small enough to stay in the processor's cache.
constexpr std::size_t piece_bytes = std::size_t{8} << 20;

/// Keeps the colour of an area that is cut away altogether.
constexpr float least_weight = 1.0f / 1024;

template <typename Sample>
std::span<const Sample> samples_of(const Bitmap& bitmap) {
    return {reinterpret_cast<const Sample*>(bitmap.samples.data()), bitmap.samples.size() / sizeof(Sample)};
}

template <typename Sample>
std::uint32_t needed_channels(const Bitmap& bitmap, Sample opaque) {
    if (bitmap.channels == 1) return CHANNELS_GREY;
    const std::span<const Sample> samples = samples_of<Sample>(bitmap);
    const bool has_colors = bitmap.channels >= 3, has_alpha = bitmap.has_alpha();
    bool is_opaque = true;
    for (std::size_t i = 0; i < samples.size(); i += bitmap.channels) {
        if (has_colors && (samples[i] != samples[i + 1] || samples[i] != samples[i + 2])) return CHANNELS_RGBA;
        is_opaque &= !has_alpha || samples[i + bitmap.channels - 1] == opaque;
    }
    return is_opaque ? CHANNELS_GREY : CHANNELS_GREY_ALPHA;
}

template <typename Sample, typename Stored>
void copy_row(const TexelSource& source, int y, Sample opaque, Stored* out) {
    const Bitmap& bitmap = *source.bitmap;
    const int channels = bitmap.channels, count = 1 << source.recipe.format.channels;
    const Sample* in = &samples_of<Sample>(bitmap)[std::size_t{1} * y * bitmap.width * channels];
    const bool has_alpha = bitmap.has_alpha();
    for (int i = bitmap.width; i > 0; --i, in += channels, out += count) {
        out[0] = in[0];
        if (count == 4) out[1] = in[1], out[2] = in[2];
        if (count > 1) out[count - 1] = has_alpha ? in[channels - 1] : opaque;
    }
}

/// For level 0 as it is stored.
void copy_row(const TexelSource& source, int y, void* row) {
    switch (source.recipe.format.samples) {
    case SAMPLES_UINT8: return copy_row<std::uint8_t>(source, y, 0xff, static_cast<std::uint8_t*>(row));
    case SAMPLES_UINT16: return copy_row<std::uint16_t>(source, y, 0xffff, static_cast<std::uint16_t*>(row));
    case SAMPLES_HALF: return copy_row(source, y, 1.0f, static_cast<Imath::half*>(row));
    default: return copy_row(source, y, 1.0f, static_cast<float*>(row));
    }
}

void read_slopes(const TexelSource& source, int y, std::span<vec4> row) {
    const Bitmap& bitmap = *source.bitmap;
    const auto height = [&](int column, int line) {
        return luminance(bitmap.texel(wrap_texel(column, bitmap.width, source.recipe.wrap_u),
                                      wrap_texel(line, bitmap.height, source.recipe.wrap_v)));
    };
    const float scale = 0.25f * static_cast<float>(bitmap.width) / static_cast<float>(source.recipe.slope_width);
    for (int x = 0; x < bitmap.width; ++x) {
        const vec4 rise{vec3{height(x + 1, y) - height(x - 1, y)}, height(x, y - 1) - height(x, y + 1)};
        row[x] = glm::clamp(level_slope + rise * scale, 0.0f, 1.0f);
    }
}

vec4 decode_bytes(const vec4& texel) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (int i = 0; i < 256; ++i) values.at(i) = srgb_to_linear(static_cast<float>(i) / 255);
        return values;
    }();
    const glm::ivec3 bytes{vec3{texel} * 255.0f + 0.5f};
    return {table.at(bytes.r), table.at(bytes.g), table.at(bytes.b), texel.a};
}

/// Level 0, as values that may be averaged.
void read_row(const TexelSource& source, int y, std::span<vec4> row) {
    const Bitmap& bitmap = *source.bitmap;
    const TexelRecipe& recipe = source.recipe;
    if (recipe.form == TexelForm::slopes) return read_slopes(source, y, row);
    for (int x = 0; x < bitmap.width; ++x) {
        vec4 texel = bitmap.texel(x, y);
        if (recipe.is_srgb || recipe.form == TexelForm::decoded)
            texel = bitmap.type == SampleType::uint8 ? decode_bytes(texel) : decode_srgb(texel);
        row[x] = recipe.is_cut_out ? vec4{vec3{texel} * (texel.a + least_weight), texel.a} : texel;
    }
}

template <typename Stored>
void store_row(const TexelRecipe& recipe, std::span<const vec4> row, Stored* out) {
    const auto store = [&](float value, bool is_srgb) {
        if constexpr (std::is_integral_v<Stored>) {
            const float encoded = std::clamp(is_srgb ? linear_to_srgb(value) : value, 0.0f, 1.0f);
            *out++ = static_cast<Stored>(std::lround(std::numeric_limits<Stored>::max() * encoded));
        } else {
            *out++ = value;
        }
    };
    const int colors = recipe.format.channels == CHANNELS_RGBA ? 3 : 1;
    for (const vec4& texel : row) {
        for (int c = 0; c < colors; ++c)
            store(recipe.is_cut_out ? texel[c] / (texel.a + least_weight) : texel[c], recipe.is_srgb);
        if (recipe.format.channels != CHANNELS_GREY) store(texel.a, false);
    }
}

/// Takes what `read_row` gives, or means of that.
void store_row(const TexelRecipe& recipe, std::span<const vec4> row, std::byte* out) {
    switch (recipe.format.samples) {
    case SAMPLES_UINT8: return store_row(recipe, row, reinterpret_cast<std::uint8_t*>(out));
    case SAMPLES_UINT16: return store_row(recipe, row, reinterpret_cast<std::uint16_t*>(out));
    case SAMPLES_HALF: return store_row(recipe, row, reinterpret_cast<Imath::half*>(out));
    default: return store_row(recipe, row, reinterpret_cast<float*>(out));
    }
}

void stream_rows(const PackedLevel& level, std::size_t stride, const std::function<void(int, std::byte*)>& pack_row,
                 const PieceVisitor& visit) {
    const int height = level.size.y;
    const int piece_rows = static_cast<int>(std::clamp<std::size_t>(piece_bytes / stride, 1, height));
    const auto piece = std::make_unique_for_overwrite<std::byte[]>(piece_rows * stride);
    for (int top = 0; top < height; top += piece_rows) {
        const int rows = std::min(piece_rows, height - top);
        tbb::parallel_for(0, rows, [&](int row) { pack_row(top + row, &piece[row * stride]); });
        visit({piece.get(), rows * stride}, level.start + top * stride);
    }
}

void stream_full_size(const TexelSource& source, const PackedLevel& level, std::size_t stride,
                      const PieceVisitor& visit) {
    const Bitmap& bitmap = *source.bitmap;
    const TexelRecipe& recipe = source.recipe;
    if (recipe.form == TexelForm::stored && bitmap.channels == 1 << recipe.format.channels &&
        recipe.format.samples != SAMPLES_HALF)
        return visit(bitmap.samples, 0);
    const auto pack_row = [&](int y, std::byte* out) {
        if (recipe.form == TexelForm::stored) return copy_row(source, y, out);
        std::vector<vec4> row(bitmap.width);
        read_row(source, y, row);
        store_row(recipe, row, out);
    };
    stream_rows(level, stride, pack_row, visit);
}

void stream_levels(const TexelSource& source, const PieceVisitor& visit) {
    glm::ivec2 size{source.bitmap->width, source.bitmap->height};
    // The last level that was made, unless that is the bitmap itself.
    std::vector<vec4> means;
    const auto row_of_means = [&](int y) { return std::span{means}.subspan(std::size_t{1} * y * size.x, size.x); };
    const RowReader read = [&](int y, std::span<vec4> row) {
        if (means.empty()) return read_row(source, y, row);
        std::ranges::copy(row_of_means(y), row.begin());
    };
    for (const PackedLevel& level : packed_levels(source)) {
        const std::size_t stride = source.recipe.format.texel_bytes() * level.size.x;
        if (level.size == size) {
            stream_full_size(source, level, stride, visit);
        } else {
            means = average_down(size, read, level.size);
            size = level.size;
            const auto pack_row = [&](int y, std::byte* out) { store_row(source.recipe, row_of_means(y), out); };
            stream_rows(level, stride, pack_row, visit);
        }
        constexpr std::array<std::byte, Arena::unit> zeros{};
        if (const std::size_t filled = level.start + stride * level.size.y; filled < level.end)
            visit(std::span{zeros}.first(level.end - filled), filled);
    }
}

/// One number for each recipe that a bitmap may have.
int number_of(const TexelRecipe& recipe) {
    int number = recipe.slope_width;
    const auto add = [&](auto value, int bits) { number = number << bits | static_cast<int>(value); };
    add(recipe.form, 2), add(recipe.wrap_u, 2), add(recipe.wrap_v, 2), add(recipe.level, 5);
    add(recipe.has_smaller, 1), add(recipe.is_srgb, 1), add(recipe.is_cut_out, 1);
    return number;
}

} // namespace

TexelFormat smallest_format(const Bitmap& bitmap) {
    if (bitmap.type == SampleType::uint8) return {SAMPLES_UINT8, needed_channels<std::uint8_t>(bitmap, 0xff)};
    if (bitmap.type == SampleType::uint16) return {SAMPLES_UINT16, needed_channels<std::uint16_t>(bitmap, 0xffff)};
    const bool are_halves =
        std::ranges::all_of(samples_of<float>(bitmap), [](float value) { return float{Imath::half{value}} == value; });
    return {are_halves ? std::uint32_t{SAMPLES_HALF} : SAMPLES_FLOAT, needed_channels(bitmap, 1.0f)};
}

std::vector<PackedLevel> packed_levels(const TexelSource& source) {
    const glm::ivec2 whole{source.bitmap->width, source.bitmap->height};
    const TexelRecipe& recipe = source.recipe;
    std::vector<PackedLevel> levels;
    for (int level = recipe.level; level <= (recipe.has_smaller ? last_level(whole) : recipe.level); ++level) {
        const glm::ivec2 size = level_size(whole, level);
        const std::size_t start = levels.empty() ? 0 : levels.back().end;
        const std::size_t bytes = recipe.format.texel_bytes() * size.x * size.y;
        levels.push_back({size, start, start + (bytes + Arena::unit - 1) / Arena::unit * Arena::unit});
    }
    return levels;
}

StreamedBytes packed_texels(const TexelSource& source) {
    return {packed_levels(source).back().end, [=](const PieceVisitor& visit) { stream_levels(source, visit); },
            source.bitmap, number_of(source.recipe)};
}

} // namespace angara::engine
