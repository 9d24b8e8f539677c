#include <catch2/catch.hpp>

#include "image/composite.h"
#include "image/develop.h"
#include "image/see_through.h"
#include "image/shadow.h"

using namespace angara;
using namespace angara::engine;

namespace {

/// A pixel that glass fills.
struct Glass {
    vec3 reflected{0}, through{1};
    /// The opacity of the shadow behind it.
    float shadow = 0;
};

/// The refracted sky, which compositing must take out again, is bright and blue.
Image image_of(const Glass& glass) {
    const vec3 light = glass.through * vec3{0.5f, 1, 3};
    Image image{1, 1, {0, 0, 1, 1}};
    for (int c = 0; c < 3; ++c) {
        image.channels.push_back({std::string{"RGB"[c]}, {glass.reflected[c] + light[c]}});
        image.channels.push_back({see_through_light_channels.at(c), {light[c]}});
        image.channels.push_back({see_through_share_channels.at(c), {glass.through[c]}});
    }
    image.channels.push_back({"A", {1}});
    image.channels.push_back({see_through_shadow_channel, {glass.shadow * glm::dot(glass.through, vec3{1}) / 3}});
    return image;
}

/// A catcher's shadow beside an object that covers a fifth of the pixel.
Image shadow_image(const char* channel) {
    return {1, 1, {0, 0, 1, 1}, {{"R", {0.1f}}, {"G", {0.1f}}, {"B", {0.1f}}, {"A", {0.6f}}, {channel, {0.4f}}}};
}

std::vector<int> bytes_of(const Bitmap& bitmap) {
    std::vector<int> values(bitmap.samples.size());
    std::ranges::transform(bitmap.samples, values.begin(), std::to_integer<int>);
    return values;
}

std::vector<int> shown(const Glass& glass, const OutputOptions& options) {
    return bytes_of(develop(image_of(glass), options));
}

float value_of(const std::optional<Image>& image, const char* channel) {
    return image.value().find(channel)->values.front();
}

std::vector<std::string> names_of(const Image& image) {
    std::vector<std::string> names(image.channels.size());
    std::ranges::transform(image.channels, names.begin(), &Channel::name);
    return names;
}

const Glass pane{vec3{0.08f}, vec3{0.92f}};

} // namespace

TEST_CASE("glass that reflects nothing shows exactly the background, whatever the look") {
    const Tonemap tonemap = GENERATE(Tonemap::neutral, Tonemap::agx, Tonemap::aces, Tonemap::srgb);
    CHECK(shown({}, {.exposure = 2, .tonemap = tonemap, .background = vec3{255, 128, 7} / 255.0f}) ==
          std::vector{255, 128, 7});
}

TEST_CASE("coloured glass filters the background in linear light") {
    // sRGB encodes 0.5 as 188 and 0.05 as 63.
    CHECK(shown({.through = {1, 0.5f, 0.05f}}, {.background = vec3{1}}) == std::vector{255, 188, 63});
}

TEST_CASE("a pane between a white background and a white room vanishes") {
    CHECK(shown(pane, {.tonemap = Tonemap::srgb, .background = vec3{1}}) == std::vector{255, 255, 255});
}

TEST_CASE("on black, reflections keep their brightness, from faint ones to glints") {
    const float reflected = GENERATE(0.02f, 0.08f, 0.4f, 50.0f);
    const float ideal = 255 * linear_to_srgb(std::min(reflected, 1.0f));
    CHECK(shown({vec3{reflected}, vec3{0.92f}}, {.background = vec3{0}})[0] == Approx(ideal).epsilon(0.1));
}

TEST_CASE("without a background or a wish for it, glass is as opaque as in an image that knows nothing of it") {
    Image plain = image_of(pane);
    remove_see_through(plain);
    CHECK(shown(pane, {}) == bytes_of(develop(plain, {})));
    CHECK(bytes_of(develop_opaque(image_of(pane), {})) == bytes_of(develop(plain, {})));
    const std::optional<Image> linear = linear_composite(image_of(pane), {.background = vec3{1}});
    CHECK(names_of(linear.value()) == names_of(plain));
    for (const Channel& channel : plain.channels) CHECK(linear.value().find(channel.name)->values == channel.values);
}

TEST_CASE("a white backdrop shows through glass as a background does") {
    CHECK(bytes_of(develop_opaque(image_of(pane), {.backdrop = vec3{1}})) == shown(pane, {.background = vec3{1}}));
}

TEST_CASE("transparent glass has the alpha of what it does not let through") {
    const OutputOptions options{.transparent_glass = true};
    const std::optional<Image> linear = linear_composite(image_of(pane), options);
    CHECK(value_of(linear, "A") == Approx(0.08).margin(1e-5));
    CHECK(value_of(linear, "B") == Approx(0.08).margin(1e-5));
    CHECK(shown(pane, options).at(3) == 20);
    // Straight alpha has no other way to show a glint.
    CHECK(shown({vec3{50}, vec3{0.92f}}, options).at(0) > 250);
    CHECK(bytes_of(develop(image_of({vec3{50}, vec3{0.92f}}), options, true)).at(3) == 255);
}

TEST_CASE("transparent coloured glass keeps its hue") {
    const auto linear = linear_composite(image_of({.through = {0.9f, 0.5f, 0.1f}}), {.transparent_glass = true});
    CHECK(value_of(linear, "A") == Approx(0.5));
    CHECK(value_of(linear, "R") == Approx(0.4));
    CHECK(value_of(linear, "G") == Approx(0.2));
    CHECK(value_of(linear, "B") == Approx(0).margin(1e-6));
}

TEST_CASE("the shadow's strength scales it in alpha, up to black, and leaves the object's coverage alone") {
    const char* channel = GENERATE(as<const char*>{}, +shadow_channel, +unlisted_shadow_channel);
    const auto [strength, alpha] = GENERATE(table<float, float>({{0, 0.2f}, {0.5f, 0.4f}, {5, 1}}));
    const OutputOptions options{.shadow_strength = strength};
    const std::optional<Image> linear = linear_composite(shadow_image(channel), options);
    CHECK(value_of(linear, "A") == Approx(alpha));
    CHECK(value_of(linear, "R") == 0.1f);
    CHECK(linear.value().find(unlisted_shadow_channel) == nullptr);
    CHECK(bytes_of(develop(shadow_image(channel), options, true)).at(3) == std::lround(255 * alpha));
}

TEST_CASE("a shadow shows through transparent glass, at its strength") {
    const Image image = image_of({.through = vec3{0.8f}, .shadow = 0.5f});
    CHECK(value_of(linear_composite(image, {.transparent_glass = true}), "A") == Approx(0.6));
    CHECK(value_of(linear_composite(image, {.transparent_glass = true, .shadow_strength = 0.5f}), "A") == Approx(0.4));
}

TEST_CASE("a file that is still to be denoised keeps the see-through channels") {
    Image image = image_of(pane);
    image.channels.push_back({"denoise.noise.R", {0}});
    CHECK_FALSE(linear_composite(image, {}));
    CHECK(linear_composite(image, {.transparent_glass = true}).value().find(see_through_shadow_channel) == nullptr);
}
