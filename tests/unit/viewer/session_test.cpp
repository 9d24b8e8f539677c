#include <algorithm>
#include <regex>
#include <thread>

#include <catch2/catch.hpp>

#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "image/decode.h"
#include "support/scene_builder.h"
#include "support/scratch.h"
#include "support/test_device.h"
#include "viewer/logic/patterns.h"
#include "viewer/logic/session.h"

namespace angara::viewer {
namespace {

using namespace engine;

constexpr std::uint32_t camera = 0, ball = 1;

std::string scene_text(std::string_view sky = "1") {
    return R"({"version": 1, "render": {"size": [32, 24], "spp": 8}, "sky": {"color": )" + std::string{sky} + R"(},
      "objects": [
        {"name": "camera", "camera": {"shift": [0.1, 0.05]}, "position": [1, 1.5, 4], "look_at": [0, 0.5, 0]},
        {"name": "ball", "shape": {"type": "sphere"}, "material": {"roughness": 0.4}, "position": [0, 0.5, 0]},
        {"name": "floor", "shape": {"type": "plane", "size": 3}},
        {"name": "lamp", "light": {"type": "point", "intensity": 5}, "position": [1, 2, 1]}]})";
}

/// A session on a small scene, with its log.
struct Viewing {
    Viewing() {
        session.open(file);
        converge();
    }

    void until(const std::function<bool()>& condition) {
        // Only against hangs: a first run compiles the kernels.
        for (const Stopwatch watch; session.update(), !condition();) {
            if (watch.seconds() > 900 || !session.live().render().error().empty())
                FAIL("gave up: " << session.error << session.live().render().error());
            std::this_thread::sleep_for(std::chrono::milliseconds{2});
        }
    }

    void finish_jobs() {
        until([&] { return session.background().activity().empty(); });
    }

    std::shared_ptr<const LivePicture> converge() {
        finish_jobs();
        REQUIRE(session.error == "");
        std::shared_ptr<const LivePicture> picture;
        until([&] { return (picture = session.live().current_picture()) && picture->converged; });
        return picture;
    }

    void edit(Change change) {
        document().edit("Test", std::move(change));
        session.update();
        document().end_gesture();
    }

    void edit_ball(const std::function<void(Material&)>& change) {
        const Scene& scene = document().scene();
        const std::uint32_t index = *scene.meshes[*scene.nodes[ball].mesh].parts[0].material;
        Material material = scene.materials[index];
        change(material);
        edit({material, index});
    }

    void orbit(double angle) {
        Viewpoint view = document().viewpoint();
        view.orbit({angle, 0});
        document().steer(view);
    }

    std::string take_log() {
        const std::lock_guard lock{mutex};
        return std::exchange(log, {});
    }

    Document& document() { return *session.document(); }

    test::Scratch folder;
    const std::filesystem::path file = folder.write("scene.json", scene_text());
    std::mutex mutex;
    std::string log;
    const Log console{[this](LogLevel, std::string_view message) {
                          const std::lock_guard lock{mutex};
                          log += std::string{message} + '\n';
                      },
                      LogLevel::detail};
    Session session{{.renderer = {.cache = test::cache_options()}, .console = console}, [] {}};
};

/// The most that a device was sent at once.
std::size_t uploaded(const std::string& log) {
    const std::regex line{"uploaded (\\d+) bytes"};
    std::size_t most = 0;
    for (std::sregex_iterator match{log.begin(), log.end(), line}, end; match != end; ++match)
        most = std::max<std::size_t>(most, std::stoul((*match)[1]));
    return most;
}

/// The top left pixel shows the sky.
float sky_of(const LivePicture& picture) { return picture.image->find("R")->values.front(); }

bool same_bits(const Image& a, const Image& b) {
    return std::ranges::all_of(std::array{"R", "G", "B", "A"},
                               [&](const char* name) { return a.find(name)->values == b.find(name)->values; });
}

Image render_file(const std::filesystem::path& file) {
    const Shot shot = load_shot(file, {}, {});
    return Renderer{{.cache = test::cache_options()}}
        .render(SceneController{}.compile(shot.scene), shot.settings)
        .image;
}

TEST_CASE_METHOD(Viewing, "editing a value compiles nothing and uploads only what changed") {
    const std::size_t whole = uploaded(take_log());
    const auto plain = converge();
    edit_ball([](Material& material) { apply_pattern(material, Input::base_color, Pattern::checker, 1); });
    const auto checkered = converge();
    CHECK_THAT(take_log(), Catch::Contains("Cache "));

    edit_ball([](Material& material) {
        InputMap graph = *material.inputs[Input::base_color].graph;
        graph.nodes[graph.nodes[graph.output].operands[2]].value = {1, 0, 0};
        material.inputs[Input::base_color].graph = std::make_shared<const InputMap>(graph);
        material.set(Input::roughness, 0.1f);
    });
    const auto red = converge();
    const std::string messages = take_log();
    CHECK_THAT(messages, !Catch::Contains("Cache ") && !Catch::Contains("Compiling"));
    // The ball's 9,000 triangles take hundreds of kilobytes; materials, lamps and instances one or two.
    CHECK(whole > 100'000);
    CHECK((uploaded(messages) > 0 && uploaded(messages) < 5000));
    CHECK_FALSE(same_bits(*red->image, *checkered->image));

    document().undo();
    document().undo();
    CHECK(same_bits(*converge()->image, *plain->image));
}

TEST_CASE_METHOD(Viewing, "no picture holds a sample from before its change") {
    document().set_look(0, Tonemap::srgb);
    // As the display shows them.
    std::map<std::uint64_t, int> skies;
    const auto shows = [&](std::uint64_t revision) {
        const auto picture = session.live().render().picture();
        if (const auto later = skies.upper_bound(picture->revision); later != skies.begin())
            CHECK(static_cast<int>(picture->display.samples.front()) == std::prev(later)->second);
        return picture->revision >= revision;
    };
    for (int grey = 20; grey <= 200; grey += 20) {
        edit({std::optional{Sky{.color = vec3{srgb_to_linear(grey / 255.0f)}}}});
        const std::uint64_t revision = session.live().revision();
        skies[revision] = grey;
        if (grey % 60 != 0) until([&] { return shows(revision); });
    }
    CHECK(shows(converge()->revision));
}

TEST_CASE_METHOD(Viewing, "a camera move counts as movement until it has rested") {
    orbit(0.3);
    session.update();
    CHECK(session.live().is_moving());
    CHECK(converge()->reduction == 1);
    CHECK_FALSE(session.live().is_moving());
}

TEST_CASE_METHOD(Viewing, "exposure, tone mapping and going back to an AOV keep the samples") {
    session.live().layer = {"depth", "depth"};
    const std::uint64_t revision = converge()->revision;
    session.live().layer = {};
    document().set_look(-1, Tonemap::srgb);
    // sRGB encodes 0.5 as 188.
    until([&] { return session.live().render().picture()->display.samples.front() == std::byte{188}; });
    session.live().layer = {"depth", "depth"};
    CHECK(converge()->revision == revision);
    CHECK_FALSE(session.is_modified());
}

TEST_CASE_METHOD(Viewing, "after an AOV has failed, going back to the picture renders again") {
    LiveView& live = session.live();
    live.layer = {"unknown", "unknown"};
    session.update();
    CHECK_FALSE(live.render().wait_for(live.revision(), false, std::chrono::minutes{15}));
    CHECK_THAT(live.render().error(), Catch::Contains("unknown"));
    live.layer = {};
    CHECK(converge()->samples == 8);
}

TEST_CASE_METHOD(Viewing, "a click picks the object whose ID the renderer gives that pixel") {
    Camera lens = document().scene().cameras[0];
    lens.projection = GENERATE(Projection::perspective, Projection::orthographic, Projection::equirectangular);
    edit({lens, 0});
    orbit(0.5);
    session.live().layer = {"object-id", "object-id"};
    const auto picture = converge();
    std::set<float> seen;
    for (int pixel = 0; pixel < 32 * 24; ++pixel) {
        const int x = pixel % 32, y = pixel / 32;
        const dvec2 place{(x + 0.5) / 32, (y + 0.5) / 24};
        const std::optional<Hit> hit = document().pick(place);
        const Identity identity = hit ? document().catalogue().objects[hit->what.node][0] : Identity{"background"};
        seen.insert(identity.id);
        REQUIRE(values_at(*picture, session.live().layer, place) ==
                fmt::format("{}, {}    ID {}    {}", x, y, identity.id, identity.name));
    }
    CHECK(seen.size() == 3);
}

TEST_CASE_METHOD(Viewing, "the saved scene renders to the bits of the converged picture, as does the saved picture") {
    edit_ball([](Material& material) { apply_pattern(material, Input::base_color, Pattern::checker, 1); });
    edit({test::moved({0.3, 0.6, -0.2}), ball});
    edit({Light{.emission = {9, 4, 2}}, 0});
    session.open(folder.write("sky.pfm", std::string{"Pf\n1 1\n-1.0\n\0\0\0\x3f", 16}));
    orbit(0.4);
    const auto picture = converge();
    CHECK(sky_of(*picture) == Approx(0.5).epsilon(1e-3));

    const std::filesystem::path target = GENERATE(true, false) ? file : folder / "edited.json";
    session.save_scene(target);
    session.save_picture(folder / "picture.exr");
    converge();
    CHECK_FALSE(session.is_modified());
    CHECK(same_bits(render_file(target), *picture->image));
    CHECK(same_bits(read_image(folder / "picture.exr"), *picture->image));
}

TEST_CASE_METHOD(Viewing, "a save that fails says why, and the edits stay unsaved") {
    edit({test::moved({0, 1, 0}), ball});
    session.save_scene(folder / "missing" / "edited.json");
    finish_jobs();
    CHECK_THAT(session.error, Catch::Contains("edited.json"));
    CHECK(session.is_modified());
}

TEST_CASE_METHOD(Viewing, "a file that changes is read again under the same view, unless it is broken") {
    orbit(0.4);
    document().selection = Selection{ball};
    const dvec3 eye = document().viewpoint().eye;
    const std::uint64_t first = document().id();
    folder.write("scene.json", R"({"version": 1, "skyy": {}})");
    until([&] { return !session.error.empty(); });
    CHECK_THAT(session.error, Catch::Contains("scene.json") && Catch::Contains("skyy"));
    CHECK(document().id() == first);

    folder.write("scene.json", scene_text("0.25"));
    until([&] { return document().id() != first; });
    CHECK(sky_of(*converge()) == Approx(0.25).epsilon(1e-3));
    CHECK(glm::distance(document().viewpoint().eye, eye) < 1e-9);
    CHECK(document().selection == Selection{ball});
}

TEST_CASE_METHOD(Viewing, "a file that changes does not replace unsaved edits until that is asked for") {
    edit({test::moved({0, 2, 5}), camera});
    folder.write("scene.json", scene_text("0.25"));
    until([&] { return session.is_stale; });
    CHECK(session.is_modified());
    session.reload();
    CHECK(sky_of(*converge()) == Approx(0.25).epsilon(1e-3));
    CHECK_FALSE((session.is_stale || session.is_modified()));
}

} // namespace
} // namespace angara::viewer
