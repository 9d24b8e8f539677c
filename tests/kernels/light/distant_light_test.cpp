// Suns, the sky, daylight, and how samples are shared among them.
#include <algorithm>
#include <numbers>

#include <catch2/catch.hpp>

#include "base/hash.h"
#include "kernels/light/probe.h"
#include "support/chi_square.h"

namespace angara::engine {

using namespace angara::test;

namespace {

constexpr double pi = std::numbers::pi;
constexpr vec3 color{3, 2, 1};

vec3 map_direction(double u, double v) {
    const double phi = 2 * pi * (u - 0.5), theta = pi * v;
    return {std::cos(phi) * std::sin(theta), std::cos(theta), std::sin(phi) * std::sin(theta)};
}

/// `texel` is called with x and y.
template <typename Texel>
Sky sky_of(int width, int height, Texel texel) {
    std::vector<vec3> texels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) texels.push_back(texel(x, y));
    }
    const auto bytes = std::as_bytes(std::span{texels});
    return {.map = handle_of(std::make_shared<Bitmap>(
                Bitmap{"sky", width, height, 3, SampleType::float32, {bytes.begin(), bytes.end()}}))};
}

/// Radiance 1 + 0.8 cos of the angle from `axis`, whose irradiance is pi (1 + 0.8 x 2/3 normal . axis).
Sky gradient_sky(int width, int height, const vec3& axis) {
    return sky_of(width, height, [&](int x, int y) {
        return vec3{1 + 0.8f * glm::dot(axis, map_direction((x + 0.5) / width, (y + 0.5) / height))};
    });
}

double share_of(const std::vector<Sampled>& samples, std::uint32_t group) {
    const auto count = std::ranges::count_if(samples, [&](const Sampled& s) { return s.pdf > 0 && s.group == group; });
    return static_cast<double>(count) / static_cast<double>(samples.size());
}

PlacedLight in_group(PlacedLight placed, std::uint32_t group) {
    placed.group = group;
    return placed;
}

Sky clear_sky(const vec3& sun, float turbidity = 3) { return {.daylight = Daylight{to_public(sun), turbidity}}; }

} // namespace

TEST_CASE("a sun gives its irradiance times the cosine, whatever its angle") {
    const float angle = GENERATE(0.0f, 1e-6f, 0.00925f, 0.8f);
    const PlacedLight sun =
        place({.type = LightType::sun, .color = to_public(color), .angle = to_degrees(angle)}, {}, {0.6f, -0.8f, 0});
    const Irradiance found = LightProbe{{{}, {sun}}}.irradiance({});
    CHECK(relative_error(found.by_lights, dvec3{color} * 0.8) < 1e-3);
    CHECK(relative_error(found.by_both, dvec3{color} * 0.8) < 1e-3);
    if (angle > 0.1f) CHECK(relative_error(found.by_directions, dvec3{color} * 0.8) < 0.005);
}

TEST_CASE("suns add up, and one below the horizon takes no sample") {
    const LightProbe probe{
        {{},
         {in_group(place({.type = LightType::sun, .color = to_public(color), .angle = to_degrees(0.5f)}, {}), 1),
          in_group(place({.type = LightType::sun, .color = {100, 100, 100}}, {}, {0, 1, 0}), 2),
          in_group(place({.type = LightType::sun}, {}, {0.8f, -0.6f, 0}), 3)}}};
    const Irradiance found = probe.irradiance({});
    CHECK(relative_error(found.by_lights, dvec3{color} + 0.6) < 1e-3);
    CHECK(relative_error(found.by_both, dvec3{color} + 0.6) < 1e-3);
    const std::vector<Sampled> samples = probe.sample({}, even_numbers(1000));
    CHECK(share_of(samples, 1) + share_of(samples, 3) == Approx(1));
}

TEST_CASE("the camera sees a sun only if it is visible") {
    const bool visible = GENERATE(false, true);
    const LightProbe probe{{{}, {place({.type = LightType::sun, .angle = to_degrees(0.01f), .visible = visible}, {})}}};
    const std::vector<Met> met =
        probe.meet({}, {{.direction = {0, 1, 0}}, {.direction = {0, 1, 0}, .from_camera = true}});
    CHECK(met[0].count == 1);
    CHECK(met[1].count == (visible ? 1 : 0));
}

TEST_CASE("a uniform sky is left to the rays that meet it, so the sun gets every sample") {
    Sky sky =
        GENERATE(Sky{}, sky_of(8, 4, [](int, int) { return vec3{1}; }), sky_of(1, 1, [](int, int) { return vec3{1}; }));
    sky.color = to_public(color);
    const LightProbe probe{{{}, {place({.type = LightType::sun}, {})}, sky}};
    CHECK(share_of(probe.sample({}, even_numbers(256)), 0) == 1);
    CHECK(relative_error(probe.irradiance({}, 256).by_both, dvec3{color} * pi + 1.0) < 1e-4);
    CHECK(probe.meet({}, {{{1, 0, 0}}}).at(0).group == sky_group);
}

TEST_CASE("a sky map has +Y at the top and +X in the centre, and is bilinear") {
    Sky sky = sky_of(8, 4, [](int x, int y) { return vec3{x, y, 1e-3f * static_cast<float>(1 + x * y)}; });
    const auto look = [&](double u, double v) {
        return dvec3{xyz(LightProbe{{{}, {}, sky}}.meet({}, {{map_direction(u, v)}}).at(0).radiance)};
    };
    CHECK(relative_error(look(0.5, 0.5), {3.5, 1.5, 6.25e-3}) < 1e-4);
    CHECK(relative_error(look(2.75 / 8, 0.99), {2.25, 3, 7.75e-3}) < 1e-4);
    CHECK(look(0.25 / 8, 0.5).x == Approx(7 * 0.25).epsilon(1e-4));

    // A quarter turn counter-clockwise from above takes +X to -Z.
    sky.rotation = 90;
    CHECK(relative_error(look(0.25, 0.5), {3.5, 1.5, 6.25e-3}) < 1e-4);
}

TEST_CASE("an 8-bit sky map is sRGB, and a negative texel is black") {
    const Sky grey_sky{
        .map = handle_of(std::make_shared<Bitmap>(Bitmap{"sky", 1, 1, 1, SampleType::uint8, {std::byte{128}}}))};
    CHECK(LightProbe{{{}, {}, grey_sky}}.meet({}, {{{1, 0, 0}}}).at(0).radiance.y == Approx(0.215861).epsilon(1e-4));
    const Sky negative = sky_of(2, 2, [](int, int) { return vec3{-1, 2, -0.0f}; });
    CHECK(relative_error(xyz(LightProbe{{{}, {}, negative}}.meet({}, {{{1, 0, 0}}}).at(0).radiance), {0, 2, 0}) < 1e-6);
}

TEST_CASE("a sky map gives the integral of its radiance") {
    const vec3 axis{0.8f, 0.6f, 0};
    Sky sky = gradient_sky(GENERATE(128, 2500), 100, axis);
    sky.color = to_public(color);
    sky.rotation = -90;
    const Receiver receiver{vec3{0}, {0, 0.28f, 0.96f}};
    const dvec3 expected = dvec3{color} * (pi * (1 + 0.8 * 2 / 3 * (0.6 * 0.28 + 0.8 * 0.96)));
    const Irradiance found = LightProbe{{{}, {}, sky}}.irradiance(receiver);
    CHECK(relative_error(found.by_directions, expected) < 0.002);
    CHECK(relative_error(found.by_both, expected) < 0.002);
}

TEST_CASE("light sampling alone finds all the light of one bright texel, which the filter spreads") {
    const int width = GENERATE(64, 3000), column = GENERATE(0, 40);
    constexpr int height = 64, row = 20;
    const Sky sky = sky_of(width, height, [&](int x, int y) { return x == column && y == row ? color : vec3{0}; });
    const double theta = pi * (row + 0.5) / height, solid_angle = 2 * pi * pi * std::sin(theta) / (width * height);
    const Irradiance found = LightProbe{{{}, {}, sky}}.irradiance({});
    CHECK(relative_error(found.by_lights, dvec3{color} * (solid_angle * std::cos(theta))) < 0.005);
    CHECK(found.deviation < 2);
}

TEST_CASE("a sky map is sampled with the pdf that rays meeting it are given") {
    const std::vector<vec3> noise = random_numbers(20 * 10, 4);
    Sky sky = sky_of(20, 10, [&](int x, int y) { return noise[y * 20 + x] * noise[y * 20 + x].x; });
    sky.rotation = to_degrees(1);
    const LightProbe probe{{{}, {}, sky}};
    const SphereGrid grid{10, 48};
    std::vector<Ray> rays;
    for (const vec3& direction : grid.nodes()) rays.push_back({direction});
    std::vector<float> density;
    for (const Met& met : probe.meet({}, rays)) density.push_back(met.pdf);
    CHECK(grid.integral(density) == Approx(1).epsilon(0.005));

    const std::vector<Sampled> samples = probe.sample({}, random_numbers(30000));
    std::vector<vec3> directions;
    rays.clear();
    for (const Sampled& s : samples) {
        directions.push_back(xyz(s.wi));
        rays.push_back({xyz(s.wi)});
    }
    CHECK(grid.p_value(directions, samples.size(), density) > significance);
    const std::vector<Met> met = probe.meet({}, rays);
    int differing = 0;
    for (std::size_t i = 0; i < met.size(); ++i) {
        const bool same = std::abs(met[i].pdf / samples[i].pdf - 1) < 1e-3f &&
                          glm::distance(xyz(met[i].radiance), xyz(samples[i].radiance)) < 1e-3f;
        if (!same) ++differing;
    }
    // Rounding takes about one sample in 100,000 over the edge of its cell.
    CHECK(differing < 10);
}

TEST_CASE("a sky's colour and rotation leave its tables alone") {
    Sky sky = gradient_sky(32, 16, {0, 1, 0});
    CompiledSky first = compile_sky(sky);
    sky.color = to_public(color);
    sky.rotation = to_degrees(2);
    const CompiledSky second = compile_sky(sky);
    CHECK(digest(first.arena.bytes()) == digest(second.arena.bytes()));
    adjust_sky(first, color, 2);
    CHECK((first.layout.color.w == second.layout.color.w && first.brightest == second.brightest));
    CHECK(second.brightest == Approx(3 * 1.8).epsilon(0.01));
    CHECK(relative_error(second.mean, color) < 1e-3);
}

TEST_CASE("a dim lamp keeps a sixth of the samples under a bright sky and sun, and all add up") {
    Sky sky = gradient_sky(64, 32, {0, 1, 0});
    sky.color = {100, 100, 100};
    const LightProbe probe{
        {{}, {in_group(place({}, {0, 1, 0}), 1), place({.type = LightType::sun, .color = {500, 500, 500}}, {})}, sky}};
    CHECK(share_of(probe.sample({}, even_numbers(4096)), 1) == Approx(1.0 / 6).margin(0.005));
    CHECK(relative_error(probe.irradiance({}).by_both, dvec3{501 + 100 * pi * (1 + 0.8 * 2 / 3)}) < 0.002);
}

TEST_CASE("daylight from a high sun makes a white floor near 1, under a blue sky and over a lit ground") {
    const LightProbe probe{{{}, {}, clear_sky({0.3f, 1, 0})}};
    const dvec3 floor = probe.irradiance({}).by_both / pi;
    CHECK(relative_error(floor, dvec3{1}) < 0.15);
    const std::vector<Met> met = probe.meet({}, {{{-0.8f, 0.6f, 0}}, {{0, -1, 0}}});
    CHECK((met[0].radiance.z > met[0].radiance.y && met[0].radiance.y > met[0].radiance.x));
    CHECK(relative_error(xyz(met[1].radiance), floor * 0.3) < 0.01);
    // On clear days the sky gives from a tenth to a third of the light.
    const double direct = probe.sky().sun->irradiance.g * probe.sky().sun->direction.y / (pi * floor.g);
    CHECK((direct > 0.66 && direct < 0.9));
}

TEST_CASE("haze dims the sun as Angstrom's law says") {
    const auto green = [](float turbidity) { return compile_sky(clear_sky({0, 1, 0}, turbidity)).sun->irradiance.g; };
    CHECK(green(5) / green(2) == Approx(std::exp(-3 * 0.04608 * std::pow(0.55, -1.3))).epsilon(0.01));
}

TEST_CASE("daylight's sun is 0.53 degrees wide, turns with the sky, and reddens as it sets") {
    Sky sky = clear_sky({1, 0.05f, 0});
    sky.rotation = 90;
    const LightProbe probe{{{}, {}, sky}};
    std::vector<Ray> rays;
    for (const float x : {0.0045f, 0.0048f})
        rays.push_back({.direction = glm::normalize(vec3{x, 0.05f, -1}), .from_camera = true});
    rays.push_back({glm::normalize(vec3{0, 0.05f, 1})});
    const std::vector<Met> met = probe.meet({}, rays);
    CHECK((met[0].count == 2 && met[1].count == 1));
    CHECK(met[0].radiance.x > 10 * met[0].radiance.z);
    CHECK(met[1].radiance.x > 2 * met[2].radiance.x);
    CHECK(met[0].radiance.x <= probe.sky().brightest * 1.001f);
}

TEST_CASE("after sunset the sky still glows, at midnight it is dark, and the sun needs a direction") {
    const CompiledSky dusk = compile_sky(clear_sky({1, -0.05f, 0}));
    CHECK((dusk.sun->irradiance == vec3{0} && dusk.mean.b > 0));
    CHECK(compile_sky(clear_sky({0, -1, 0})).brightest == 0);
    CHECK_THROWS_WITH(compile_sky(clear_sky({0, 0, 0})), Catch::Contains("direction"));
}

} // namespace angara::engine
