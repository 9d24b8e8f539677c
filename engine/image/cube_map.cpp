#include "image/cube_map.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include <ImfEnvmap.h>
#include <tbb/parallel_for.h>

#include "image/size_limit.h"

namespace angara::engine {
namespace {

/// A face's outer texels lie on the cube's edges, so a look-up never needs a second face.
vec4 look_up(const Bitmap& cube, const Imath::V3f& direction) {
    const Imath::Box2i window{{0, 0}, {cube.width - 1, cube.height - 1}};
    Imf::CubeMapFace face{};
    Imath::V2f in_face;
    Imf::CubeMap::faceAndPixelPosition(direction, window, face, in_face);
    const Imath::V2f position = Imf::CubeMap::pixelPosition(face, window, in_face);
    const Imath::Box2i box = Imf::CubeMap::dataWindowForFace(face, window);
    const auto texel = [&](int x, int y) {
        const std::size_t index =
            std::size_t{1} * std::clamp(y, box.min.y, box.max.y) * cube.width + std::clamp(x, box.min.x, box.max.x);
        const std::size_t size = cube.channels * sizeof(float);
        vec4 samples{0};
        std::memcpy(&samples, &cube.samples[index * size], size);
        return samples;
    };
    const auto x = static_cast<int>(position.x), y = static_cast<int>(position.y);
    const float right = position.x - x, down = position.y - y;
    return glm::mix(glm::mix(texel(x, y), texel(x + 1, y), right),
                    glm::mix(texel(x, y + 1), texel(x + 1, y + 1), right), down);
}

/// `u` and `v` run from 0 to 1, from the top left. The convention is that of Imf::LatLongMap.
Imath::V3f direction_at(float u, float v) {
    const float longitude = (1 - 2 * u) * std::numbers::pi_v<float>, latitude = (0.5f - v) * std::numbers::pi_v<float>;
    return {std::sin(longitude) * std::cos(latitude), std::sin(latitude), std::cos(longitude) * std::cos(latitude)};
}

} // namespace

Bitmap unfold_cube_map(const Bitmap& cube) {
    if (cube.height != 6 * cube.width) {
        fail(ErrorKind::input, "{}: its header calls it a cube map, but {} x {} is no column of six square faces",
             cube.name, cube.width, cube.height);
    }
    // Four faces lie around the horizon.
    const int height = std::max(2 * cube.width, 32);
    Bitmap map{cube.name, 2 * height, height, cube.channels, SampleType::float32};
    check_image_size(map.name, map.width, map.height);
    const std::size_t texel_size = map.channels * sizeof(float);
    map.samples.resize(texel_size * map.width * map.height);
    tbb::parallel_for(0, map.height, [&](int y) {
        for (int x = 0; x < map.width; ++x) {
            // Four look-ups, since the texels in a face's corners are smaller than the map's, and one may be the sun.
            vec4 mean{0};
            for (const vec2& at : {vec2{0.25f, 0.25f}, vec2{0.75f, 0.25f}, vec2{0.25f, 0.75f}, vec2{0.75f, 0.75f}})
                mean += 0.25f * look_up(cube, direction_at((x + at.x) / map.width, (y + at.y) / map.height));
            std::memcpy(&map.samples[(std::size_t{1} * y * map.width + x) * texel_size], &mean, texel_size);
        }
    });
    return map;
}

} // namespace angara::engine
