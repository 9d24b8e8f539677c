#include "controller/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

static_assert(static_cast<int>(Wrap::repeat) == WRAP_REPEAT && static_cast<int>(Wrap::clamp) == WRAP_CLAMP &&
              static_cast<int>(Wrap::mirror) == WRAP_MIRROR);

int wrap_texel(int i, int size, Wrap wrap) {
    return wrap == Wrap::repeat ? (i + size) % size : std::clamp(i, 0, size - 1);
}

float wrap_coordinate(float u, Wrap wrap) {
    if (wrap == Wrap::repeat) u -= std::floor(u);
    if (wrap == Wrap::mirror) u = 1 - std::abs(u - 2 * std::floor(0.5f * u) - 1);
    return std::fmin(std::fmax(u, 0.0f), 1.0f);
}

std::uint32_t texel_format(const Bitmap& bitmap) {
    if (bitmap.type == SampleType::float32) return TEXELS_RGBA32F;
    if (bitmap.type == SampleType::uint16) return TEXELS_RGBA16;
    return bitmap.channels == 1 ? TEXELS_GREY8 : TEXELS_RGBA8;
}

bool is_srgb(const Texture& texture) { return texture.srgb && texture.bitmap->type != SampleType::float32; }

/// sRGB texels are blended as stored and decoded afterwards, as in Cycles, so that pictures with fine detail are as
/// bright as their authors saw them. A tiny bitmap is a ramp whose blends are what one sees: it is decoded first, as
/// glTF recommends.
bool is_decoded_first(const Texture& texture) {
    return is_srgb(texture) && std::min(texture.bitmap->width, texture.bitmap->height) <= 16;
}

vec4 decoded(const vec4& v) { return {srgb_to_linear(v.r), srgb_to_linear(v.g), srgb_to_linear(v.b), v.a}; }

std::size_t texel_count(const Bitmap& bitmap) { return static_cast<std::size_t>(bitmap.width) * bitmap.height; }

std::size_t packed_bytes(const Bitmap& bitmap, std::uint32_t format) {
    constexpr std::array<std::size_t, 4> texel_bytes{1, 4, 8, 16};
    return texel_count(bitmap) * texel_bytes.at(format);
}

template <typename Sample>
void expand_to_rgba(const Bitmap& bitmap, Sample opaque, Sample* out) {
    const auto* in = reinterpret_cast<const Sample*>(bitmap.samples.data());
    const int channels = bitmap.channels;
    const bool grey = channels < 3, has_alpha = channels % 2 == 0;
    for (std::size_t i = texel_count(bitmap); i > 0; --i, in += channels, out += 4) {
        out[0] = in[0];
        out[1] = in[grey ? 0 : 1];
        out[2] = in[grey ? 0 : 2];
        out[3] = has_alpha ? in[channels - 1] : opaque;
    }
}

void pack_texels(const Bitmap& bitmap, std::uint32_t format, Arena& arena) {
    switch (format) {
    case TEXELS_GREY8: std::memcpy(arena.at<std::byte>(0), bitmap.samples.data(), texel_count(bitmap)); break;
    case TEXELS_RGBA8: expand_to_rgba<std::uint8_t>(bitmap, 0xff, arena.at<std::uint8_t>(0)); break;
    case TEXELS_RGBA16: expand_to_rgba<std::uint16_t>(bitmap, 0xffff, arena.at<std::uint16_t>(0)); break;
    default: expand_to_rgba(bitmap, 1.0f, arena.at<float>(0));
    }
}

void pack_decoded(const Bitmap& bitmap, vec4* out) {
    for (int y = 0; y < bitmap.height; ++y) {
        for (int x = 0; x < bitmap.width; ++x) *out++ = decoded(bitmap.texel(x, y));
    }
}

void pack_slopes(const Bitmap& bitmap, Wrap wrap_u, Wrap wrap_v, std::uint16_t* out) {
    const auto height = [&](int x, int y) {
        return luminance(bitmap.texel(wrap_texel(x, bitmap.width, wrap_u), wrap_texel(y, bitmap.height, wrap_v)));
    };
    const auto encode = [](float rise_over_two_texels) {
        return static_cast<std::uint16_t>(
            std::lround(65535 * std::clamp(level_slope + rise_over_two_texels / 4, 0.0f, 1.0f)));
    };
    for (int y = 0; y < bitmap.height; ++y) {
        for (int x = 0; x < bitmap.width; ++x, out += 4) {
            out[0] = encode(height(x + 1, y) - height(x - 1, y));
            out[1] = encode(height(x, y - 1) - height(x, y + 1));
        }
    }
}

} // namespace

vec4 sample_texture(const Texture& texture, vec2 uv) {
    const Bitmap& bitmap = *texture.bitmap;
    uv = texture.transform * vec3{uv, 1};
    const vec2 position = vec2{wrap_coordinate(uv.x, texture.wrap_u), wrap_coordinate(uv.y, texture.wrap_v)} *
                              vec2{bitmap.width, bitmap.height} -
                          0.5f;
    const glm::ivec2 corner{glm::floor(position)};
    vec2 far = position - vec2{corner};
    if (texture.filter == TextureFilter::nearest) far = glm::step(0.5f, far);

    const auto texel = [&](int right, int down) {
        const vec4 v = bitmap.texel(wrap_texel(corner.x + right, bitmap.width, texture.wrap_u),
                                    wrap_texel(corner.y + down, bitmap.height, texture.wrap_v));
        return is_decoded_first(texture) ? decoded(v) : v;
    };
    const vec4 blend =
        glm::mix(glm::mix(texel(0, 0), texel(1, 0), far.x), glm::mix(texel(0, 1), texel(1, 1), far.x), far.y);
    return is_srgb(texture) && !is_decoded_first(texture) ? decoded(blend) : blend;
}

bool TextureTable::Key::operator<(const Key& other) const {
    const auto shape = [](const Key& key) {
        const Bitmap& b = *key.bitmap;
        return std::tuple{key.form, key.wrap_u, key.wrap_v, b.width, b.height, b.type, b.samples.size()};
    };
    if (shape(*this) != shape(other)) return shape(*this) < shape(other);
    return bitmap != other.bitmap &&
           std::memcmp(bitmap->samples.data(), other.bitmap->samples.data(), bitmap->samples.size()) < 0;
}

gpu::TextureRecord TextureTable::add(const Texture& texture) {
    return record(texture, {texture.bitmap, is_decoded_first(texture) ? Form::decoded : Form::stored});
}

gpu::TextureRecord TextureTable::add_slopes(const Texture& heights) {
    return record(heights, {heights.bitmap, Form::slopes, heights.wrap_u, heights.wrap_v});
}

gpu::TextureRecord TextureTable::record(const Texture& texture, const Key& key) {
    const Bitmap& bitmap = *key.bitmap;
    const auto [entry, is_new] = index_.try_emplace(key, places_.size());
    if (is_new) {
        const auto emptiest =
            static_cast<std::uint32_t>(std::min_element(filled_.begin(), filled_.end()) - filled_.begin());
        Place place{key,
                    key.form == Form::stored   ? texel_format(bitmap)
                    : key.form == Form::slopes ? TEXELS_RGBA16
                                               : TEXELS_RGBA32F,
                    emptiest, static_cast<std::uint32_t>(filled_.at(emptiest))};
        filled_.at(emptiest) += Arena::units_for(packed_bytes(bitmap, place.format));
        if (filled_.at(emptiest) >= NO_INDEX) fail(ErrorKind::device, "the textures need more than 256 GiB");
        if (previous_ != nullptr) {
            const auto known = previous_->index_.find(key);
            if (known != previous_->index_.end()) place.texels = previous_->places_[known->second].texels;
        }
        places_.push_back(std::move(place));
    }

    const Place& place = places_[entry->second];
    const auto field = [](auto value, int position) { return static_cast<std::uint32_t>(value) << position; };
    const glm::mat3x2& m = texture.transform;
    return {{m[0].x, m[1].x, m[2].x, 0},
            {m[0].y, m[1].y, m[2].y, 0},
            static_cast<std::uint32_t>(bitmap.width),
            static_cast<std::uint32_t>(bitmap.height),
            place.offset,
            field(place.format, TEXTURE_FORMAT) | field(place.buffer, TEXTURE_BUFFER) |
                field(texture.wrap_u, TEXTURE_WRAP_U) | field(texture.wrap_v, TEXTURE_WRAP_V) |
                field(texture.uv_set != 0, TEXTURE_UV_SET) |
                field(is_srgb(texture) && key.form == Form::stored, TEXTURE_SRGB) |
                field(texture.filter == TextureFilter::nearest, TEXTURE_NEAREST)};
}

std::array<Segments, TEXEL_BUFFERS> TextureTable::finish() {
    previous_ = nullptr;
    tbb::parallel_for(std::size_t{0}, places_.size(), [&](std::size_t i) {
        Place& place = places_[i];
        if (place.texels) return;
        const Key& key = place.key;
        auto arena = std::make_shared<Arena>();
        arena->allocate<std::byte>(packed_bytes(*key.bitmap, place.format));
        if (key.form == Form::decoded) {
            pack_decoded(*key.bitmap, arena->at<vec4>(0));
        } else if (key.form == Form::slopes) {
            pack_slopes(*key.bitmap, key.wrap_u, key.wrap_v, arena->at<std::uint16_t>(0));
        } else {
            pack_texels(*key.bitmap, place.format, *arena);
        }
        place.texels = std::move(arena);
    });

    std::array<Segments, TEXEL_BUFFERS> buffers;
    for (const Place& place : places_) buffers.at(place.buffer).push_back({place.offset, place.texels});
    return buffers;
}

} // namespace angara::engine
