#include <cmath>

#include <catch2/catch.hpp>

#include "base/error.h"
#include "base/file.h"
#include "image/decode.h"
#include "image/output.h"
#include "image/png.h"
#include "support/scratch.h"

using namespace angara;
using namespace angara::engine;
using namespace std::string_literals;
using Catch::Contains;

namespace {

template <typename PixelAt>
Image make_image(int width, int height, const PixelAt& pixel_at) {
    Image image{width, height, {0, 0, width, height}, {{"R"}, {"G"}, {"B"}, {"A"}}};
    for (int i = 0; i < width * height; ++i) {
        const vec4 pixel = pixel_at(i % width, i / width);
        for (int c = 0; c < 4; ++c) image.channels[c].values.push_back(pixel[c]);
    }
    return image;
}

Image one_pixel(const vec4& color) {
    return make_image(1, 1, [&](int, int) { return color; });
}

std::string written(const std::string& name, const Image& image, const OutputOptions& options = {}) {
    const test::Scratch scratch;
    write_image(scratch / name, image, options);
    return read_file(scratch / name);
}

Bitmap through(const std::string& name, const Image& image, const OutputOptions& options = {}) {
    return decode_bitmap(written(name, image, options), name).bitmap;
}

Image through_exr(const Image& image, const OutputOptions& options = {}) {
    const test::Scratch scratch;
    return read_image(scratch.write("a.exr", written("a.exr", image, options)));
}

glm::ivec4 levels(const Bitmap& bitmap) { return glm::round(bitmap.texel(0, 0) * 255.0f); }

} // namespace

TEST_CASE("an EXR file keeps every bit, its window and its attributes, under each lossless compression") {
    Image image = make_image(7, 40, [](int x, int y) { return vec4{x / 3.0, -y, 1e20 * x, 0.1}; });
    image.width = 100;
    image.height = 80;
    image.window.x = 5;
    image.window.y = 9;
    glm::mat4 matrix{2};
    matrix[3][0] = 7;
    image.attributes = {{"owner", "me"s}, {"samples", 16}, {"seconds", 1.5f}, {"worldToCamera", matrix}};

    const Image read = through_exr(image, {.compression = GENERATE("none", "rle", "zips", "zip", "piz")});
    CHECK(read.width == 100);
    CHECK(read.height == 80);
    CHECK(read.window == image.window);
    CHECK((read.attributes == image.attributes));
    for (const Channel& channel : image.channels) CHECK(read.find(channel.name)->values == channel.values);
}

TEST_CASE("half precision and lossy compression leave data channels alone") {
    Image image = one_pixel({1 + 1e-4f, 1e6f, 0, 1});
    image.channels.push_back({"object-id.id", {16777215}, false});
    const Image read = through_exr(image, {.half = true, .compression = GENERATE("zip", "pxr24", "dwaa")});
    CHECK(read.find("R")->values[0] == 1);
    CHECK(read.find("G")->values[0] == 65504);
    CHECK(read.find("object-id.id")->values[0] == 16777215);
}

TEST_CASE("PFM runs from the bottom row, in the byte order that its scale gives") {
    const std::string zero(4, '\0'), one = "\0\0\x80\x3f"s;
    CHECK(written("a.pfm", make_image(1, 2, [](int, int y) {
                      return vec4{y, 0, 0, 1};
                  })) == "PF\n1 2\n-1.0\n" + one + zero + zero + zero + zero + zero);
    const Bitmap big_endian = decode_bitmap("Pf\n1 2\n1.0\n\x40\0\0\0"s + zero, "grey").bitmap;
    CHECK(big_endian.texel(0, 1) == vec4{2, 2, 2, 1});
    CHECK(big_endian.texel(0, 0) == vec4{0, 0, 0, 1});
}

TEST_CASE("another decoder reads back every level of a PNG of several strips") {
    const auto level = [](int x, int y, int c) {
        return static_cast<float>((x * x * 7 + y * 31 + c * x * y) % 256) / 255;
    };
    const Image image = make_image(37, 53, [&](int x, int y) {
        return vec4{srgb_to_linear(level(x, y, 0)), srgb_to_linear(level(x, y, 1)), srgb_to_linear(level(x, y, 2)), 1};
    });
    const Bitmap bitmap = through("a.PNG", image, {.tonemap = Tonemap::srgb});
    REQUIRE(bitmap.channels == 3);
    int wrong = 0;
    for (int y = 0; y < 53; ++y) {
        for (int x = 0; x < 37; ++x)
            wrong += bitmap.texel(x, y) != vec4{level(x, y, 0), level(x, y, 1), level(x, y, 2), 1};
    }
    CHECK(wrong == 0);
}

TEST_CASE("a JPEG is read back close to what was written, subsampled or not") {
    const auto level = [](int x, int y) { return vec3{x / 80.0, y / 200.0, 0.5}; };
    const Image image = make_image(43, 171, [&](int x, int y) {
        return vec4{srgb_to_linear(level(x, y).r), srgb_to_linear(level(x, y).g), srgb_to_linear(0.5f), 1};
    });
    const Bitmap bitmap = through("a.jpg", image, {.tonemap = Tonemap::srgb, .quality = GENERATE(90, 100)});
    REQUIRE(bitmap.height == 171);
    float worst = 0;
    for (int y = 0; y < 171; ++y) {
        for (int x = 0; x < 43; ++x)
            worst = std::max(worst, max_component(glm::abs(vec3{bitmap.texel(x, y)} - level(x, y))));
    }
    CHECK(worst < 0.03f);
}

TEST_CASE("PNG alpha is straight, and a background is laid under the tone-mapped picture") {
    // Linear 0.21586 is sRGB 128.
    const Image faint = one_pixel(0.2f * vec4{0.21586f, 1, 0, 1});
    CHECK(levels(through("a.png", faint, {.tonemap = Tonemap::srgb})) == glm::ivec4{128, 255, 0, 51});
    CHECK(levels(through("a.png", faint, {.tonemap = Tonemap::srgb, .background = vec3{1}})) ==
          glm::ivec4{230, 255, 204, 255});
    CHECK(levels(through("a.png", one_pixel(vec4{0}), {.tonemap = Tonemap::agx, .background = vec3{1}})) ==
          glm::ivec4{255});
}

TEST_CASE("exposure applies to tone-mapped files only") {
    const Image image = one_pixel({0.25f, 0, 0, 1});
    CHECK(levels(through("a.png", image, {.exposure = 2, .tonemap = Tonemap::srgb})).r == 255);
    CHECK(through_exr(image, {.exposure = 2}).find("R")->values[0] == 0.25f);
}

TEST_CASE("Khronos PBR Neutral shows a base colour under white light as that colour") {
    // Its specification: for inputs from 0.08 to 0.8 it only takes away the Fresnel reflection of 0.04.
    const vec3 base{0.7f, 0.3f, 0.05f}, shown = apply_tonemap(Tonemap::neutral, base + 0.04f);
    for (int c = 0; c < 3; ++c) CHECK(srgb_to_linear(shown[c]) == Approx(base[c]).epsilon(1e-4));
}

TEST_CASE("every tone mapping rises from black to white and keeps grey grey") {
    const Tonemap tonemap = parse_tonemap(GENERATE("neutral", "agx", "aces", "srgb", "product", "product-matte"));
    CHECK(apply_tonemap(tonemap, {-1, std::nanf(""), 0}) == vec3{0});
    CHECK(apply_tonemap(tonemap, vec3{HUGE_VALF}).g > 0.995f);
    float last = 0;
    for (int stops = -10; stops < 10; ++stops) {
        const vec3 shown = apply_tonemap(tonemap, vec3{std::ldexp(1.0f, stops)});
        CHECK(shown.g >= last);
        CHECK(shown.r == Approx(shown.b).margin(1e-3));
        last = shown.g;
    }
}

TEST_CASE("a run of colours is tone-mapped as each is alone") {
    const Tonemap tonemap = parse_tonemap(GENERATE("neutral", "agx", "aces", "srgb", "product", "product-matte"));
    ColorRun linear;
    for (std::size_t i = 0; i < ColorRun::size; ++i) linear.set(i, vec3{i % 7, i % 5, i % 3} * (1e-4f * i * i));
    linear.set(1, {-1, std::nanf(""), HUGE_VALF});
    ColorRun shown = linear;
    apply_tonemap(tonemap, shown);
    for (std::size_t i = 0; i < ColorRun::size; ++i) CHECK(shown.get(i) == apply_tonemap(tonemap, linear.get(i)));
}

TEST_CASE("a 16-bit PNG keeps its 16 bits") {
    // One grey pixel of 0x1234, in a stored deflate block.
    std::string png = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x10\0\0\0\0\x6a\xee\x47\x16"
                      "\0\0\0\x0eIDAT\x78\x01\x01\x03\0\xfc\xff\0\x12\x34\0\x5b\0\x47"
                      "\x4d\xa8\xc3\x85\0\0\0\0IEND\xae\x42\x60\x82"s;
    const bool starts_with_empty_chunk = GENERATE(false, true);
    if (starts_with_empty_chunk) png.insert(33, "\0\0\0\0IDAT\x35\xaf\x06\x1e"s);
    const Bitmap bitmap = decode_bitmap(png, "deep.jpg").bitmap;
    CHECK(bitmap.type == SampleType::uint16);
    CHECK(bitmap.texel(0, 0) == vec4{vec3{0x1234 / 65535.0f}, 1});
}

TEST_CASE("another decoder reads back a 16-bit PNG of several strips") {
    Bitmap bitmap{"", 5, 37, GENERATE(1, 3), SampleType::uint16};
    for (int i = 0; i < 2 * 5 * 37 * bitmap.channels; ++i) bitmap.samples.push_back(static_cast<std::byte>(i * i / 7));
    CHECK((decode_bitmap(encode_png(bitmap), "mask").bitmap.samples == bitmap.samples));
}

TEST_CASE("an EXR file of several strips keeps every row") {
    const Image image = make_image(2, 2500, [](int x, int y) { return vec4{x, y, 0, 1}; });
    CHECK((through_exr(image).find("G")->values == image.find("G")->values));
}

TEST_CASE("a Radiance file decodes to floats") {
    const Bitmap bitmap =
        decode_bitmap("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83", "sky").bitmap;
    CHECK(bitmap.texel(0, 0) == vec4{4, 2, 1, 1});
}

TEST_CASE("an EXR texture gets straight alpha and finite texels") {
    const Image image = make_image(2, 1, [](int x, int) { return vec4{x == 0 ? 1 : HUGE_VALF, 0, 0, 0.5f}; });
    const DecodedBitmap decoded = decode_bitmap(written("a.exr", image), "a");
    CHECK(decoded.bitmap.texel(0, 0) == vec4{2, 0, 0, 0.5f});
    CHECK(decoded.bitmap.texel(1, 0) == vec4{0});
    CHECK(decoded.repaired_texels == 1);
}

TEST_CASE("a damaged or oversized image is refused by name") {
    const std::string whole = written(GENERATE("a.png", "a.exr", "a.pfm"), make_image(32, 32, [](int x, int y) {
                                          return vec4{std::sin(x * y), x, y, 1};
                                      }));
    CHECK_THROWS_WITH(decode_bitmap(whole.substr(0, whole.size() / 2), "cut.img"), Contains("cut.img"));
    CHECK_THROWS_WITH(decode_bitmap("", "empty.png"), Contains("empty.png"));
    CHECK_THROWS_WITH(decode_bitmap("PF\n60000 60000\n-1\n", "vast.pfm"), Contains("limit"));
}

TEST_CASE("a bad output is found before there is an image") {
    const test::Scratch scratch;
    CHECK_NOTHROW(check_output(scratch / "a.jpeg", {}));
    CHECK_THROWS_WITH(check_output(scratch / "a.gif", {}), Contains(".png"));
    CHECK_THROWS_WITH(check_output(scratch / "a.exr", {.compression = "zap"}), Contains("piz"));
    CHECK_THROWS_WITH(check_output(scratch / "a.png", {.background = vec3{255}}), Contains("background"));
    CHECK_THROWS_WITH(check_output(scratch / "absent" / "a.png", {}), Contains("absent"));
    CHECK(std::filesystem::is_empty(scratch.path()));
}
