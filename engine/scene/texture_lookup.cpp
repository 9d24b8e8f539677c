#include "scene/texture_lookup.h"

#include <cmath>

#include "image/udim.h"

namespace angara::engine {
namespace {

float wrap_coordinate(float u, Wrap wrap) {
    if (wrap == Wrap::repeat) u -= std::floor(u);
    if (wrap == Wrap::mirror) u = 1 - std::abs(u - 2 * std::floor(0.5f * u) - 1);
    return std::fmin(std::fmax(u, 0.0f), 1.0f);
}

} // namespace

vec4 sample_texture(const Texture& texture, vec2 uv) {
    uv = texture.transform * vec3{uv, 1};
    const Bitmap& bitmap = tile_at(*texture.bitmap, uv);
    const std::pair<Wrap, Wrap> wraps = wraps_of(texture);
    const vec2 wrapped{wrap_coordinate(uv.x, wraps.first), wrap_coordinate(uv.y, wraps.second)};
    const vec2 position = wrapped * vec2{bitmap.width, bitmap.height} - 0.5f;
    const glm::ivec2 corner{glm::floor(position)};
    vec2 far = position - vec2{corner};
    if (texture.filter == TextureFilter::nearest) far = glm::step(0.5f, far);

    const bool decodes_first = decodes_texels(texture, bitmap);
    const auto texel = [&](int right, int down) {
        const vec4 v = bitmap.texel(wrap_texel(corner.x + right, bitmap.width, wraps.first),
                                    wrap_texel(corner.y + down, bitmap.height, wraps.second));
        return decodes_first ? decode_srgb(v) : v;
    };
    const vec4 blend =
        glm::mix(glm::mix(texel(0, 0), texel(1, 0), far.x), glm::mix(texel(0, 1), texel(1, 1), far.x), far.y);
    return is_srgb(texture, bitmap) && !decodes_first ? decode_srgb(blend) : blend;
}

} // namespace angara::engine
