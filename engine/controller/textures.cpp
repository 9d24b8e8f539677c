#include "controller/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace angara::engine {
namespace {

static_assert(static_cast<int>(Wrap::repeat) == WRAP_REPEAT && static_cast<int>(Wrap::clamp) == WRAP_CLAMP &&
              static_cast<int>(Wrap::mirror) == WRAP_MIRROR);

float wrap_coordinate(float u, Wrap wrap) {
    if (wrap == Wrap::repeat) u -= std::floor(u);
    if (wrap == Wrap::mirror) u = 1 - std::abs(u - 2 * std::floor(0.5f * u) - 1);
    return std::fmin(std::fmax(u, 0.0f), 1.0f);
}

bool is_srgb(const Texture& texture) { return texture.srgb && texture.bitmap->type != SampleType::float32; }

/// sRGB texels are blended as stored and decoded afterwards, as in Cycles, so that pictures with fine detail are as
/// bright as their authors saw them. A tiny bitmap is a ramp whose blends are what one sees: it is decoded first, as
/// glTF recommends.
bool is_decoded_first(const Texture& texture) {
    return is_srgb(texture) && std::min(texture.bitmap->width, texture.bitmap->height) <= 16;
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
        return is_decoded_first(texture) ? decode_srgb(v) : v;
    };
    const vec4 blend =
        glm::mix(glm::mix(texel(0, 0), texel(1, 0), far.x), glm::mix(texel(0, 1), texel(1, 1), far.x), far.y);
    return is_srgb(texture) && !is_decoded_first(texture) ? decode_srgb(blend) : blend;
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
    return record(texture, {{texture.bitmap, is_decoded_first(texture) ? TexelForm::decoded : TexelForm::stored}});
}

gpu::TextureRecord TextureTable::add_slopes(const Texture& heights) {
    return record(heights, {{heights.bitmap, TexelForm::slopes, heights.wrap_u, heights.wrap_v}});
}

std::vector<TextureTable::Key> TextureTable::keys() const {
    std::vector<Key> all(places_.size());
    std::ranges::transform(places_, all.begin(), &Place::key);
    return all;
}

const TextureTable::Place& TextureTable::place_of(const Key& key) {
    const auto [entry, is_new] = index_.try_emplace(key, places_.size());
    if (is_new) {
        const auto emptiest =
            static_cast<std::uint32_t>(std::min_element(filled_.begin(), filled_.end()) - filled_.begin());
        Place place{key, texel_format(key), emptiest, static_cast<std::uint32_t>(filled_.at(emptiest)),
                    std::make_shared<const StreamedBytes>(packed_texels(key))};
        filled_.at(emptiest) += Arena::units_for(place.texels->size);
        if (filled_.at(emptiest) >= NO_INDEX) fail(ErrorKind::device, "the textures need more than 256 GiB");
        if (previous_ != nullptr) {
            const auto known = previous_->index_.find(key);
            if (known != previous_->index_.end()) place.texels = previous_->places_[known->second].texels;
        }
        places_.push_back(std::move(place));
    }
    return places_[entry->second];
}

gpu::TextureRecord TextureTable::record(const Texture& texture, const Key& key) {
    const Bitmap& bitmap = *key.bitmap;
    const Place& place = place_of(key);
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
                field(is_srgb(texture) && key.form == TexelForm::stored, TEXTURE_SRGB) |
                field(texture.filter == TextureFilter::nearest, TEXTURE_NEAREST)};
}

std::array<Segments, TEXEL_BUFFERS> TextureTable::finish() {
    previous_ = nullptr;
    std::array<Segments, TEXEL_BUFFERS> buffers;
    for (const Place& place : places_) buffers.at(place.buffer).push_back({place.offset, nullptr, place.texels});
    return buffers;
}

} // namespace angara::engine
