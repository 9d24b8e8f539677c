#include <algorithm>
#include <mutex>
#include <thread>

#include <catch2/catch.hpp>

#include "controller/scene_controller.h"
#include "film/resolve.h"
#include "image/develop.h"
#include "scene/shapes.h"
#include "session/draft_size.h"
#include "session/live_render.h"
#include "support/scene_builder.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;
using namespace std::chrono_literals;

namespace {

constexpr auto patience = 15min;

RendererOptions options() { return {std::to_string(device().info().index), cache_options()}; }

Scene ball_under(float sky) {
    Scene scene = scene_seen_from({0, 0, 4});
    scene.sky = Sky{{sky, sky, sky}};
    add_object(scene, "ball", make_sphere(0.5f, 8), {});
    add_object(scene, "floor", make_plane(vec2{2}), {}, moved({0, -0.5, 0}));
    return scene;
}

template <typename Condition>
std::shared_ptr<const LivePicture> picture_where(const LiveRender& live, const Condition& holds) {
    for (const auto end = std::chrono::steady_clock::now() + patience; std::chrono::steady_clock::now() < end;) {
        if (auto picture = live.picture(); picture && holds(*picture)) return picture;
        std::this_thread::sleep_for(1ms);
    }
    FAIL("no such picture came");
    return {};
}

} // namespace

TEST_CASE("no picture of a live render holds a sample of an earlier scene") {
    std::vector<std::shared_ptr<const LivePicture>> pictures;
    {
        // Only the render's own thread calls it, and only after `restart`.
        LiveRender live{options(), [&] { pictures.push_back(live.picture()); }};
        live.set_look({.tonemap = Tonemap::srgb});
        std::uint64_t revision = 0;
        for (int sky = 1; sky <= 40; ++sky) {
            revision =
                live.restart(ball_under(sky / 64.0f), {.width = 32, .height = 32, .samples = 1 << 20}, sky % 3 == 0);
            if (sky % 4 == 0) REQUIRE(live.wait_for(revision, false, patience));
            std::this_thread::sleep_for(1ms * (sky % 7 * 3));
        }
        picture_where(live,
                      [&](const LivePicture& picture) { return picture.revision == revision && picture.samples > 4; });
    }
    CHECK(pictures.size() > 10);
    for (const auto& picture : pictures) {
        // The top left pixel shows the sky alone, also at the smallest size.
        const float sky = picture->revision / 64.0f;
        CHECK(std::to_integer<int>(picture->display.samples[0]) == Approx(255 * linear_to_srgb(sky)).margin(0.51));
        if (picture->image) CHECK(picture->image->find("R")->values.front() == Approx(sky));
    }
}

TEST_CASE("a live render converges to the bits of a plain one, and a new look keeps them") {
    const RenderSettings settings{.width = 24, .height = 16, .samples = 70, .aovs = {"depth"}};
    const RenderResult plain = Renderer{options()}.render(SceneController{}.compile(ball_under(0.25f)), settings);
    LiveRender live{options(), {}};
    live.set_look({.tonemap = Tonemap::srgb});
    const auto converged = live.wait_for(live.restart(ball_under(0.25f), settings), true, patience);
    REQUIRE(converged);
    CHECK(converged->image->find("R")->values == plain.image.find("R")->values);
    CHECK(converged->display.samples[0] == std::byte{137});

    live.set_look({.exposure = 1, .tonemap = Tonemap::srgb});
    const auto brighter =
        picture_where(live, [](const LivePicture& picture) { return picture.display.samples[0] == std::byte{188}; });
    CHECK(brighter->image == converged->image);
    live.set_look({.view = "depth"});
    picture_where(live, [](const LivePicture& picture) { return picture.display.samples[0] == std::byte{0}; });
}

TEST_CASE("a live render lies on the background of its look") {
    LiveRender live{options(), {}};
    live.set_look({.background = vec3{0, 0.2f, 1}});
    const RenderSettings settings{.width = 16, .height = 16, .samples = 1, .transparent = true};
    const auto picture = live.wait_for(live.restart(ball_under(1), settings), true, patience);
    REQUIRE(picture);
    CHECK(picture->display.samples[1] == std::byte{51});
    CHECK(picture->display.samples[3] == std::byte{255});
}

TEST_CASE("a draft that is developed straight from the film equals the resolved picture") {
    const RenderSettings settings{.width = 37, .height = 13, .samples = 3, .transparent = true};
    const OutputOptions output{.exposure = 0.5f};
    std::vector<std::byte> direct(std::size_t{4} * settings.width * settings.height), resolved;
    FrameWatcher watcher;
    watcher.take_film = [&](const Film& film, const AovPlan& plan) {
        develop_film(film, output, direct);
        resolved = develop(resolve(film, plan, {}), output, true).samples;
    };
    Renderer{options()}.render(SceneController{{}}.compile(ball_under(1)), settings, watcher);
    REQUIRE(resolved.size() == direct.size());
    CHECK(std::ranges::count(direct, std::byte{255}) > 10);
    for (std::size_t i = 0; i < direct.size(); ++i) CHECK(std::abs(int(direct[i]) - int(resolved[i])) <= 1);
}

TEST_CASE("a paused live render rests after its first picture, and goes on later") {
    LiveRender live{options(), {}};
    live.set_paused(true);
    const std::uint64_t revision = live.restart(ball_under(1), {.width = 8, .height = 8, .samples = 4});
    REQUIRE(live.wait_for(revision, false, patience));
    CHECK_FALSE(live.wait_for(revision, true, 300ms));
    live.set_paused(false);
    CHECK(live.wait_for(revision, true, patience));
}

TEST_CASE("a scene that cannot be rendered gives its reason, and the next one renders") {
    LiveRender live{options(), {}};
    CHECK_FALSE(live.wait_for(live.restart(Scene{}, {}), false, patience));
    CHECK_THAT(live.error(), Catch::Contains("no camera"));
    CHECK_FALSE(live.is_preparing());
    CHECK(live.wait_for(live.restart(ball_under(1), {.width = 8, .height = 8, .samples = 1}), true, patience));
    CHECK(live.error().empty());
}

TEST_CASE("drafts settle at the finest size that keeps up") {
    // Seconds that do not depend on the size, seconds for all pixels, and the size that fits 28 ms.
    const auto [fixed, full, expected] =
        GENERATE(table<double, double, int>({{0.012, 0.012, 1}, {0.002, 0.6, 5}, {0.1, 9, 16}}));
    DraftSize size;
    int at_expected = 0;
    for (int draft = 0; draft < 100; ++draft) {
        size.record(fixed + full / (size.reduction() * size.reduction()));
        at_expected += size.reduction() == expected ? 1 : 0;
    }
    CHECK(at_expected > 85);
}
