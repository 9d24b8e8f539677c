// EXR files as OpenEXR itself writes them, and pictures in other colour spaces and bit depths.
#include <cmath>
#include <functional>

#include <ImfChannelList.h>
#include <ImfEnvmap.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <catch2/catch.hpp>

#include "base/error.h"
#include "base/file.h"
#include "image/decode.h"
#include "image/develop.h"
#include "image/exr.h"
#include "support/scratch.h"

namespace angara::engine {
namespace {

using Catch::Contains;
using Imath::Box2i;

const Imf::Chromaticities ap0{{0.7347f, 0.2653f}, {0, 1}, {0.0001f, -0.077f}, {0.32168f, 0.33767f}};

/// Rec. 709's red in the two spaces, as the ACES reference config has it.
constexpr vec3 red_in_ap0{0.439633f, 0.089776f, 0.017541f}, red_in_ap1{0.613097f, 0.070194f, 0.020616f};

/// `pixel_at` takes the file's own coordinates.
std::string exr(const Imf::Header& header, const std::function<vec4(int, int)>& pixel_at,
                Imf::RgbaChannels channels = Imf::WRITE_RGB) {
    const Box2i& data = header.dataWindow();
    const std::ptrdiff_t width = data.size().x + 1;
    std::vector<Imf::Rgba> pixels;
    for (int y = data.min.y; y <= data.max.y; ++y) {
        for (int x = data.min.x; x <= data.max.x; ++x) {
            const vec4 pixel = pixel_at(x, y);
            pixels.emplace_back(pixel.r, pixel.g, pixel.b, pixel.a);
        }
    }
    const test::Scratch scratch;
    {
        Imf::RgbaOutputFile file{(scratch / "a.exr").c_str(), header, channels};
        file.setFrameBuffer(pixels.data() - data.min.x - data.min.y * width, 1, width);
        file.writePixels(data.size().y + 1);
    }
    return read_file(scratch / "a.exr");
}

std::string flat_exr(const Imf::Chromaticities& chromaticities, const vec4& color) {
    Imf::Header header{2, 2};
    Imf::addChromaticities(header, chromaticities);
    return exr(
        header, [&](int, int) { return color; }, Imf::WRITE_RGBA);
}

vec4 first_texel(const std::string& file, BitmapUse use = BitmapUse::color) {
    return decode_bitmap(file, "a.exr", use).bitmap.texel(0, 0);
}

float distance(const vec3& a, const vec3& b) { return max_component(glm::abs(a - b)); }

vec3 layer_at(const Image& image, const std::string& prefix, std::size_t pixel = 0) {
    return {image.find(prefix + "R")->values[pixel], image.find(prefix + "G")->values[pixel],
            image.find(prefix + "B")->values[pixel]};
}

TEST_CASE("an EXR's colours are converted from its chromaticities, and its data is not") {
    const std::string red = flat_exr(ap0, {red_in_ap0, 1});
    CHECK(distance(first_texel(red), {1, 0, 0}) < 1e-3f);
    CHECK(distance(first_texel(red, BitmapUse::light), {1, 0, 0}) < 1e-3f);
    CHECK(distance(first_texel(red, BitmapUse::data), red_in_ap0) < 2e-4f);
    CHECK(distance(layer_at(decode_exr(red, "a.exr"), ""), {1, 0, 0}) < 1e-3f);
    CHECK(decode_bitmap(red, "a.exr").is_reinterpreted);
    CHECK(!decode_bitmap(red, "a.exr", BitmapUse::data).is_reinterpreted);
    CHECK(header_reinterprets(red));

    // ACES's white is not D65, and must still be white.
    CHECK(distance(first_texel(flat_exr(ap0, vec4{1})), vec3{1}) < 1e-5f);
    // Its own green lies outside Rec. 709, where it is (-1.134, 1.372, -0.153).
    CHECK(distance(first_texel(flat_exr(ap0, {0, 1, 0, 1})), {0, 1.3722f, 0}) < 1e-3f);
    // The second column of the matrix in IEC 61966-2-1.
    const Imf::Chromaticities xyz{{1, 0}, {0, 1}, {0, 0}, {1.0f / 3, 1.0f / 3}};
    CHECK(distance(first_texel(flat_exr(xyz, {0.3576f, 0.7152f, 0.1192f, 1})), {0, 1, 0}) < 2e-3f);
}

TEST_CASE("chromaticities that are Rec. 709's in other words, or nonsense, change no bit") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const Imf::Chromaticities from_icc{{0.6484f, 0.3309f}, {0.3212f, 0.5979f}, {0.1559f, 0.066f}, {0.3457f, 0.3585f}};
    const Imf::Chromaticities zeros{{0, 0}, {0, 0}, {0, 0}, {0, 0}}, nans{{nan, 0}, {0, 1}, {0, 0}, {0.3f, 0.3f}};
    for (const Imf::Chromaticities& stated : {Imf::Chromaticities{}, from_icc, zeros, nans}) {
        const std::string file = flat_exr(stated, {0.25f, 0.5f, 2, 1});
        CHECK(first_texel(file) == vec4{0.25f, 0.5f, 2, 1});
        CHECK(!header_reinterprets(file));
    }
}

TEST_CASE("an EXR without chromaticities may name its colour space") {
    Imf::Header header{1, 1};
    header.insert("colorInteropID", Imf::StringAttribute{"lin_ap1_scene"});
    CHECK(distance(first_texel(exr(header, [](int, int) { return vec4{red_in_ap1, 1}; })), {1, 0, 0}) < 1e-3f);
}

TEST_CASE("a texture is divided by its alpha, and a light is not") {
    const std::string file = flat_exr({}, {1, 0.5f, 0.25f, 0.5f});
    CHECK(first_texel(file) == vec4{2, 1, 0.5f, 0.5f});
    CHECK(first_texel(file, BitmapUse::light) == vec4{1, 0.5f, 0.25f, 1});
    const DecodedBitmap open = decode_bitmap(file, "a.exr", std::nullopt);
    CHECK(open.as_light->texel(0, 0) == vec4{1, 0.5f, 0.25f, 1});
    CHECK(!open.as_data);
}

TEST_CASE("a texture is an EXR's display window, wherever its data lies") {
    const auto place = [](int x, int y) { return vec4{x, y, 1, 1}; };
    // It leaves the left out, and overscans the top and the right.
    const Imf::Header header{Box2i{{10, 20}, {13, 22}}, Box2i{{12, 18}, {15, 21}}};
    const Bitmap bitmap = decode_bitmap(exr(header, place, Imf::WRITE_RGBA), "a.exr").bitmap;
    REQUIRE(glm::ivec2{bitmap.width, bitmap.height} == glm::ivec2{4, 3});
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 4; ++x) CHECK(bitmap.texel(x, y) == (x >= 2 && y < 2 ? place(x + 10, y + 20) : vec4{0}));
    }
    const Imf::Header vast{Box2i{{0, 0}, {19999, 19999}}, Box2i{{0, 0}, {1, 1}}};
    CHECK_THROWS_WITH(decode_bitmap(exr(vast, place), "a.exr"), Contains("a.exr: its display window of 20000 x 20000"));
}

TEST_CASE("a cube map becomes OpenEXR's latitude-longitude map of the same sky") {
    const auto sky = [](const Imath::V3f& way) { return 1.0f + glm::normalize(vec3{way.x, way.y, way.z}); };
    constexpr int side = 24;
    Imf::Header header{side, 6 * side};
    Imf::addEnvmap(header, Imf::ENVMAP_CUBE);
    std::map<std::pair<long, long>, vec3> faces;
    for (int i = 0; i < 6 * side * side; ++i) {
        const auto face = static_cast<Imf::CubeMapFace>(i / (side * side));
        const Imath::V2f in_face{Imath::V2i{i % side, i / side % side}};
        const Imath::V2f at = Imf::CubeMap::pixelPosition(face, header.dataWindow(), in_face);
        faces[{std::lround(at.x), std::lround(at.y)}] =
            sky(Imf::CubeMap::direction(face, header.dataWindow(), in_face));
    }
    const std::string file = exr(header, [&](int x, int y) { return vec4{faces.at({x, y}), 1}; });
    const Bitmap map = decode_bitmap(file, "a.exr", BitmapUse::light).bitmap;
    REQUIRE(glm::ivec2{map.width, map.height} == glm::ivec2{4 * side, 2 * side});
    // OpenEXR's pixels lie on the map's edges, and Angara's between them.
    const Box2i edges{{0, 0}, {map.width, map.height}};
    float worst = 0;
    for (int y = 0; y < map.height; ++y) {
        for (int x = 0; x < map.width; ++x)
            worst = std::max(worst,
                             distance(map.texel(x, y), sky(Imf::LatLongMap::direction(edges, {x + 0.5f, y + 0.5f}))));
    }
    CHECK(worst < 0.005f);

    Imf::Header square{4, 4};
    Imf::addEnvmap(square, Imf::ENVMAP_CUBE);
    CHECK_THROWS_WITH(decode_bitmap(exr(square, [](int, int) { return vec4{1}; }), "a.exr"), Contains("six square"));
}

TEST_CASE("luminance and chroma become R, G and B") {
    const auto ramp = [](int x, int y) { return vec4{0.8f, 0.5f + x / 200.0f, 0.3f + y / 200.0f, 0.5f}; };
    const Box2i window{{-4, 6}, {35, 45}};
    Imf::Header header{window, window};
    const bool is_aces = GENERATE(false, true);
    if (is_aces) Imf::addChromaticities(header, ap0);
    const std::string file = exr(header, ramp, Imf::WRITE_YCA);
    const Image image = decode_exr(file, "a.exr"), plain = decode_exr(exr(header, ramp, Imf::WRITE_RGBA), "b.exr");
    float worst = 0;
    for (std::size_t i = 0; i < 1600; ++i)
        worst = std::max(worst, distance(layer_at(image, "", i), layer_at(plain, "", i)));
    // The writer rounds luminance to 7 bits and chroma to 5.
    CHECK(worst < (is_aces ? 0.06f : 0.03f));
    CHECK(image.find("A")->values.back() == 0.5f);
    CHECK_THROWS_AS(decode_exr(file.substr(0, file.size() - 20), "a.exr"), Error);
}

TEST_CASE("an EXR in ACEScg has its colours converted and its data as it was, and comes back") {
    Image image{1, 1, {0, 0, 1, 1}, {{"A", {0.5f}}, {"Z", {3}, false}}};
    const std::vector<std::string> colors{"", "albedo.", "light_key.", "noisy."}, data{"CryptoObject00.", "layer.N."};
    for (const auto& prefixes : {colors, data}) {
        for (const std::string& prefix : prefixes)
            image.channels.insert(image.channels.end(),
                                  {{prefix + "R", {1}}, {prefix + "G", {0}}, {prefix + "B", {0}}});
    }
    const std::string file = encode_exr(image, false, "zip", ColorSpace::acescg);
    const Image stored = decode_stored_exr(file, "a.exr").image, back = decode_exr(file, "a.exr");
    for (const std::string& prefix : colors) {
        CHECK(distance(layer_at(stored, prefix), red_in_ap1) < 2e-6f);
        CHECK(distance(layer_at(back, prefix), {1, 0, 0}) < 1e-6f);
    }
    for (const std::string& prefix : data) CHECK(layer_at(stored, prefix) == vec3{1, 0, 0});
    CHECK(stored.find("A")->values[0] == 0.5f);
    CHECK(stored.find("Z")->values[0] == 3);
    CHECK(back.file_space == ColorSpace::acescg);
    CHECK(back.attributes.empty());
}

TEST_CASE("a picture of 16 bits follows the sRGB curve to one level, and has alpha only where it needs it") {
    constexpr int width = 1000;
    Image image{width, 1, {0, 0, width, 1}, {{"R"}, {"G"}, {"B"}, {"A", std::vector<float>(width, 1)}}};
    for (int c = 0; c < 3; ++c) {
        for (int x = 0; x < width; ++x) image.channels[c].values.push_back(std::pow(x / 999.0f, 1.0f + c));
    }
    const OutputOptions options{.tonemap = Tonemap::srgb, .bit_depth = 16};
    const Bitmap picture = decode_bitmap(encode_developed_png(develop(image, options), options), "a.png").bitmap;
    REQUIRE(picture.type == SampleType::uint16);
    CHECK(picture.channels == 3);
    float worst = 0;
    for (int x = 0; x < width; ++x) {
        const vec3 linear = layer_at(image, "", x);
        const vec3 encoded{linear_to_srgb(linear.r), linear_to_srgb(linear.g), linear_to_srgb(linear.b)};
        worst = std::max(worst, distance(picture.texel(x, 0), encoded));
    }
    CHECK(worst * 65535 < 1);

    // Eight bits would round this to opaque.
    image.channels[3].values[0] = 0.999f;
    CHECK(develop(image, options).texel(0, 0).a == Approx(0.999f).margin(1.0 / 65535));
    CHECK(develop_opaque(image, options).type == SampleType::uint8);
    CHECK_THROWS_WITH(check_options({.bit_depth = 12}), Contains("8 or 16"));
}

} // namespace
} // namespace angara::engine
