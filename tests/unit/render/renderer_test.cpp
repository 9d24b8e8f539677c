#include <future>
#include <numbers>
#include <numeric>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "controller/scene_controller.h"
#include "film/film.h"
#include "render/renderer.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr double pi = std::numbers::pi;

RendererOptions options_for(int workers, std::uint32_t pool_size) {
    RendererOptions options{std::to_string(device().info().index), cache_options()};
    for (int i = 1; i < workers; ++i) options.devices += "," + std::to_string(device().info().index);
    options.pool_size = pool_size;
    return options;
}

RenderResult render(const Scene& scene, const RenderSettings& settings) {
    static auto* const renderer = new Renderer{options_for(1, 0)};
    return renderer->render(SceneController{}.compile(scene), settings);
}

double mean(const RenderResult& result) {
    const std::vector<float>& red = result.image.find("R")->values;
    return std::accumulate(red.begin(), red.end(), 0.0) / static_cast<double>(red.size());
}

RenderSettings small(int samples, int bounces = 12) {
    return {.width = 16, .height = 16, .samples = samples, .max_bounces = bounces};
}

Material glowing(float radiance, float albedo = 0) {
    Material material = matte_material("glow", vec3{albedo});
    material.set(Input::emission, radiance);
    return material;
}

/// A narrow view of the origin on a wall that faces +Z and has the default material.
Scene wall(double size = 1) {
    Scene scene = scene_seen_from({0, 0, size / 2}, 0.01f);
    add_object(scene, "wall", make_plane(vec2{static_cast<float>(100 * size)}), {},
               glm::rotate(dmat4{1}, pi / 2, {1, 0, 0}));
    return scene;
}

/// Glass, metal, a half-transparent box and a lamp on a floor, so that paths differ in length and in kind.
Scene still_life() {
    Scene scene = scene_seen_from({0, 0.6, 4});
    scene.sky = Sky{{0.3f, 0.3f, 0.3f}};
    add_object(scene, "floor", make_plane(vec2{20}), {});
    Material glass{"glass"}, metal{"metal"}, veil{"veil"};
    glass.set(Input::transmission, 1);
    glass.set(Input::roughness, 0.1f);
    glass.interior = Medium{{0.5f, 0.5f, 0.5f}};
    metal.set(Input::metallic, 1);
    metal.set(Input::roughness, 0.3f);
    veil.set(Input::opacity, 0.5f);
    veil.alpha_mode = AlphaMode::blend;
    add_object(scene, "glass", make_sphere(0.5f, 16), glass, moved({-0.6, 0.51, 0}));
    add_object(scene, "metal", make_sphere(0.3f, 16), metal, moved({0.6, 0.3, 0}));
    scene.nodes.back().instances = {dmat4{1}, moved({0.4, 0, 1})};
    add_object(scene, "veil", make_box(vec3{0.5f}, 0), veil, moved({0, 0.6, 1}));
    add_object(scene, "lamp", make_sphere(0.2f, 8), glowing(30), moved({0, 2, 1}));
    return scene;
}

bool same_bits(const Image& a, const Image& b) {
    return std::ranges::equal(a.channels, b.channels,
                              [](const Channel& x, const Channel& y) { return x.values == y.values; });
}

} // namespace

TEST_CASE("an object without a material returns half of a uniform sky, however dim or bright") {
    const float sky = GENERATE(1e-12f, 1.0f, 1e12f);
    Scene scene = wall();
    scene.sky = Sky{{sky, sky, sky}};
    CHECK(mean(render(scene, small(4))) / sky == Approx(0.5).epsilon(1e-4));
}

TEST_CASE("the default material belongs to its scene") {
    Scene dark = wall();
    dark.sky = Sky{};
    Scene light = dark;
    light.default_material = matte_material("default", vec3{0.9f});
    CHECK(mean(render(light, small(4))) == Approx(0.9).epsilon(1e-4));
    CHECK(mean(render(dark, small(4))) == Approx(0.5).epsilon(1e-4));
}

TEST_CASE("a glowing room sums a geometric series") {
    const int bounces = GENERATE(0, 1, 40);
    Scene scene = scene_seen_from({0.1, 0.2, 0.3});
    Material walls = glowing(1, 0.7f);
    walls.double_sided = true;
    add_object(scene, "room", make_box({2, 3, 4}, 0), walls);
    CHECK(mean(render(scene, small(128, bounces))) == Approx((1 - std::pow(0.7, bounces + 2)) / 0.3).epsilon(0.01));
}

TEST_CASE("a disc lights a wall by its form factor, at any scale") {
    const double size = GENERATE(1e-3, 1.0, 1e3);
    Scene scene = wall(size);
    add_object(scene, "disc", make_disc(static_cast<float>(size), 256), glowing(3),
               glm::rotate(moved({0, 0, 2 * size}), -pi / 2, {1, 0, 0}));
    // r^2 / (r^2 + h^2)
    CHECK(mean(render(scene, small(64))) == Approx(0.5 * 3 / 5).epsilon(0.005));
}

TEST_CASE("a point lamp falls off with the square of distance and with the cosine") {
    Scene scene = wall();
    scene.lights.push_back({.color = {100, 100, 100}});
    scene.nodes.push_back({.name = "lamp", .transform = moved({3, 0, 4}), .light = 0});
    CHECK(mean(render(scene, small(4))) == Approx(0.5 / pi * 100 / 25 * 0.8).epsilon(1e-3));
}

TEST_CASE("a white rough metal disappears in a uniform sky") {
    Scene scene = scene_seen_from({0, 0, 3});
    scene.sky = Sky{};
    Material metal = matte_material("metal", vec3{1});
    metal.set(Input::metallic, 1);
    metal.set(Input::roughness, 0.7f);
    add_object(scene, "ring", make_torus(0.7f, 0.4f, 24), metal, glm::rotate(dmat4{1}, 1.0, {1, 0, 0}));
    CHECK(mean(render(scene, small(128, 64))) == Approx(1).epsilon(0.005));
}

TEST_CASE("a scene without geometry shows its sky") {
    Scene scene = scene_seen_from({0, 0, 0});
    CHECK(mean(render(scene, small(1))) == 0);
    scene.sky = Sky{{0.25f, 0.25f, 0.25f}};
    CHECK(mean(render(scene, small(3))) == 0.25);
}

TEST_CASE("a sample that is too bright is limited and reported, and the sum does not overflow") {
    Scene scene = wall();
    scene.cameras[0].fov = to_degrees(1e-7f);
    scene.lights.push_back({.color = {1, 1, 1}});
    scene.nodes.push_back({.name = "lamp", .transform = moved({0, 0, 1e-5}), .light = 0});
    const RenderResult result = render(scene, small(64));
    CHECK(result.limited_samples == result.samples);
    CHECK(mean(result) == Approx(mean(render(scene, small(1)))));
    CHECK(mean(result) > 1e6);
}

TEST_CASE("a lamp on the camera leaves a dim sky as it is") {
    Scene scene = scene_seen_from({0, 0, 3});
    scene.sky = Sky{{0.05f, 0.05f, 0.05f}};
    add_object(scene, "ball", make_sphere(0.5f, 8), {});
    scene.lights.push_back({.color = {10, 10, 10}});
    scene.nodes[0].light = 0;
    CHECK(render(scene, small(16)).image.find("R")->values[0] == Approx(0.05).epsilon(1e-4));
}

TEST_CASE("one pixel takes more units than the device's ring holds") {
    Scene scene = scene_seen_from({0, 0, 0});
    scene.sky = Sky{{0.25f, 0.25f, 0.25f}};
    const RenderResult result = render(scene, {.width = 1, .height = 1, .samples = 20'000});
    CHECK(result.samples == 20'000);
    CHECK(mean(result) == 0.25);
}

TEST_CASE("a frame that is too large does not spoil the next") {
    RendererOptions options = options_for(1, 0);
    options.memory_limit = 4 << 20;
    Renderer renderer{options};
    const auto scene = SceneController{}.compile(still_life());
    CHECK_THROWS_WITH(renderer.render(scene, {.width = 512, .height = 512}), Catch::Contains("film 9.0 MiB"));
    CHECK(same_bits(renderer.render(scene, small(8)).image, render(still_life(), small(8)).image));
}

TEST_CASE("the bits depend neither on the pool's size nor on the number of workers") {
    const RenderSettings settings{.width = 45, .height = 27, .samples = 40};
    const RenderResult alone = render(still_life(), settings);
    CHECK(alone.samples == 45 * 27 * 40);
    CHECK(alone.invalid_samples == 0);

    const auto [workers, pool_size] = GENERATE(std::pair{1, 128U}, std::pair{2, 1000U}, std::pair{3, 256U});
    Renderer renderer{options_for(workers, pool_size)};
    const auto scene = SceneController{}.compile(still_life());
    for (int frame = 0; frame < 2; ++frame) {
        const RenderResult shared = renderer.render(scene, settings);
        CHECK(shared.samples == alone.samples);
        CHECK(same_bits(shared.image, alone.image));
    }
}

TEST_CASE("frames in different lanes overlap on one device, and keep their bits") {
    RendererOptions options = options_for(1, 0);
    options.frames_at_once = 2;
    Renderer renderer{options};
    const auto scene = SceneController{}.compile(still_life());
    const RenderResult alone = render(still_life(), small(8));

    // The first frame holds its worker until the second has ended.
    std::future<RenderResult> second;
    const auto render_second = [&] { return renderer.render(scene, small(8), {}, {.lone_worker = 0, .lane = 1}); };
    const FrameWatcher watcher{[&](const Progress&) {
        if (!second.valid()) second = std::async(std::launch::async, render_second);
        return second.wait_for(std::chrono::minutes{5}) == std::future_status::ready;
    }};
    const RenderResult first = renderer.render(scene, small(8), watcher, {.lone_worker = 0});
    REQUIRE_FALSE(first.cancelled);
    CHECK(same_bits(first.image, alone.image));
    CHECK(same_bits(second.get().image, alone.image));
}

TEST_CASE("a frame that is too large to overlap gets the memory that the other lanes have kept") {
    RendererOptions options = options_for(1, 0);
    options.frames_at_once = 2;
    options.memory_limit = 32 << 20;
    Renderer renderer{options};
    const auto scene = SceneController{}.compile(still_life());
    const auto memory_after = [&](std::size_t lane, int side) {
        const RenderSettings settings{.width = side, .height = side, .samples = 1, .max_bounces = 0};
        return renderer.render(scene, settings, {}, {.lone_worker = 0, .lane = lane}).workers[0].memory;
    };
    const std::uint64_t least = memory_after(1, 8), kept = memory_after(1, 32);
    REQUIRE(kept > least);
    memory_after(0, 8);
    CHECK(memory_after(1, 8) == kept);
    memory_after(0, 360);
    CHECK(memory_after(1, 8) == least);
}

TEST_CASE("paths that find no free connection wait, and keep their bits") {
    // Nearly every light sample crosses the sheet, and a pool of a chosen size has connections for a quarter.
    Scene scene = still_life();
    Material glass = matte_material("sheet", vec3{1});
    glass.set(Input::transmission, 1.0f);
    glass.set(Input::roughness, 0.0f);
    add_object(scene, "sheet", make_plane(vec2{100}), glass, glm::translate(dmat4{1}, {0, 1.5, 0}));
    const RenderSettings settings{.width = 45, .height = 27, .samples = 8};
    const RenderResult ample = render(scene, settings);
    const RenderResult scarce = Renderer{options_for(1, 1024)}.render(SceneController{}.compile(scene), settings);
    CHECK(same_bits(scarce.image, ample.image));
    CHECK(scarce.workers[0].rays == ample.workers[0].rays);
}

TEST_CASE("after an edit or a cancelled frame, a renderer gives what a new one does") {
    Renderer renderer{options_for(1, 0)};
    SceneController controller;
    Scene scene = still_life();
    const RenderResult cancelled =
        renderer.render(controller.compile(scene), {.width = 64, .height = 64, .samples = 1 << 20},
                        [](const Progress& progress) { return progress.done == 0; });
    CHECK(cancelled.cancelled);

    scene.materials[1].set(Input::roughness, 0.6f);
    scene.nodes[3].instances[1] = moved({-1, 0, 1});
    CHECK(same_bits(renderer.render(controller.compile(scene), small(8)).image, render(scene, small(8)).image));
}

TEST_CASE("watching a frame changes no bit, however often it pauses") {
    Renderer renderer{options_for(2, 256)};
    const auto scene = SceneController{}.compile(still_life());
    // A pass is far more than the workers hold, so that most pauses fall within one.
    RenderSettings settings{.width = 64, .height = 64, .samples = 100};
    settings.noise_threshold = GENERATE(std::optional<float>{}, std::optional{0.1f});
    const RenderResult plain = renderer.render(scene, settings);

    int uneven_films = 0;
    FrameWatcher watcher{.interval = std::chrono::milliseconds{1}, .wants_film = [] { return true; }};
    watcher.show_film = [&](const UnfinishedFrame& frame) {
        const auto [least, most] = frame.film.sample_range();
        uneven_films += least < most ? 1 : 0;
    };
    const RenderResult watched = renderer.render(scene, settings, watcher);
    CHECK(uneven_films > 0);
    CHECK(watched.samples == plain.samples);
    CHECK(watched.image.find("R")->values == plain.image.find("R")->values);

    settings = small(RenderSettings::max_samples);
    settings.time_limit = 0.2;
    const RenderResult timed = renderer.render(scene, settings, watcher);
    CHECK(timed.samples == 16ULL * 16 * timed.samples_per_pixel);
}
