#include <algorithm>
#include <cmath>
#include <regex>
#include <thread>

#include <catch2/catch.hpp>

#include <fmt/core.h>

#include "support/scratch.h"
#include "support/test_device.h"
#include "viewer/logic/application.h"
#include "viewer/logic/patterns.h"
#include "viewer/logic/studio.h"

namespace angara::viewer {
namespace {

// In the order of `scene_text`.
constexpr ObjectId camera{0}, ball{1}, lamp{3};
const InputDescription base_color{"base_color", InputKind::color};

RendererOptions renderer_options() { return {.cache_directory = test::cache_options().directory}; }

std::string scene_text(std::string_view sky = "1") {
    return R"({"version": 1, "render": {"size": [32, 24], "spp": 8}, "sky": {"color": )" + std::string{sky} + R"(},
      "objects": [
        {"name": "camera", "camera": {"shift": [0.1, 0.05]}, "position": [1, 1.5, 4], "look_at": [0, 0.5, 0]},
        {"name": "ball", "shape": {"type": "sphere"}, "material": {"roughness": 0.4}, "position": [0, 0.5, 0]},
        {"name": "floor", "shape": {"type": "plane", "size": 3}},
        {"name": "lamp", "light": {"type": "point", "intensity": 5}, "position": [1, 2, 1]}]})";
}

/// An application on a small scene, with its log.
struct Viewing {
    Viewing() {
        app.open(file);
        converge();
    }

    void until(const std::function<bool()>& condition) {
        // Only against hangs: a first run compiles the kernels.
        for (const Clock::time_point start = Clock::now(); app.update(), !condition();) {
            if (seconds_since(start) > 900 || !app.live().error().empty())
                FAIL("gave up: " << app.error << app.live().error());
            std::this_thread::sleep_for(std::chrono::milliseconds{2});
        }
    }

    void finish_jobs() {
        until([&] { return app.background().activity().empty(); });
    }

    std::optional<DisplayImage> converge() {
        finish_jobs();
        REQUIRE(app.error == "");
        std::optional<DisplayImage> picture;
        until([&] { return (picture = app.live().current_picture()) && picture->is_finished(); });
        return picture;
    }

    void edit(const Change& change) {
        document().edit("Test", change);
        app.update();
        document().end_gesture();
    }

    void edit_ball(const std::function<void(Material&)>& change) {
        const MaterialId id = document().scene().mesh_parts(ball)[0].material;
        Material material = document().scene().material(id);
        change(material);
        edit({material, id});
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

    Document& document() { return *app.document(); }

    test::Scratch folder;
    const std::filesystem::path file = folder.write("scene.json", scene_text());
    std::mutex mutex;
    std::string log;
    const LogCallback console = [this](LogLevel, std::string_view message) {
        const std::lock_guard lock{mutex};
        log += std::string{message} + '\n';
    };
    Application app{{.renderer = renderer_options(), .console = console, .console_level = LogLevel::detail}, [] {}};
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
float sky_of(const DisplayImage& picture) { return picture.image()->channel("R").front(); }

bool same_bits(const Image& a, const Image& b) {
    return std::ranges::all_of(std::array{"R", "G", "B", "A"},
                               [&](const char* name) { return std::ranges::equal(a.channel(name), b.channel(name)); });
}

Image render_file(const std::filesystem::path& file) {
    const Scene scene = Scene::load(file);
    return Renderer{renderer_options()}.render(scene, scene.settings()).value();
}

float srgb_to_linear(float encoded) { return std::pow((encoded + 0.055f) / 1.055f, 2.4f); }

TEST_CASE_METHOD(Viewing, "editing a value compiles nothing and uploads only what changed") {
    const std::size_t whole = uploaded(take_log());
    const auto plain = converge();
    edit_ball([](Material& material) { apply_pattern(material, base_color, Pattern::checker, 1); });
    const auto checkered = converge();
    CHECK_THAT(take_log(), Catch::Contains("Cache "));

    edit_ball([](Material& material) {
        InputMap graph = material.input_map("base_color").value();
        graph.nodes[graph.nodes[graph.output].operands.at("a")].value = {1, 0, 0};
        replace_graph(material, base_color, graph);
        material.set("roughness", 0.1f);
    });
    const auto red = converge();
    const std::string messages = take_log();
    CHECK_THAT(messages, !Catch::Contains("Cache ") && !Catch::Contains("Compiling"));
    // The ball's 9,000 triangles take hundreds of kilobytes; materials, lamps and instances one or two.
    CHECK(whole > 100'000);
    CHECK((uploaded(messages) > 0 && uploaded(messages) < 5000));
    CHECK_FALSE(same_bits(*red->image(), *checkered->image()));

    document().undo();
    document().undo();
    CHECK(same_bits(*converge()->image(), *plain->image()));
}

TEST_CASE_METHOD(Viewing, "no picture holds a sample from before its change") {
    document().set_look({0, "srgb"});
    // As the display shows them.
    std::map<std::uint64_t, int> skies;
    const auto shows = [&](std::uint64_t frame) {
        const auto picture = app.live().picture();
        if (const auto later = skies.upper_bound(picture->frame()); later != skies.begin())
            CHECK(static_cast<int>(picture->pixels().front()) == std::prev(later)->second);
        return picture->frame() >= frame;
    };
    for (int level = 20; level <= 200; level += 20) {
        edit({std::optional{Sky{.color = grey(srgb_to_linear(level / 255.0f))}}});
        const std::uint64_t frame = app.live().frame();
        skies[frame] = level;
        if (level % 60 != 0) until([&] { return shows(frame); });
    }
    CHECK(shows(converge()->frame()));
}

TEST_CASE_METHOD(Viewing, "a camera move counts as movement until it has rested") {
    orbit(0.3);
    app.update();
    CHECK(app.live().is_moving());
    CHECK(converge()->reduction() == 1);
    CHECK_FALSE(app.live().is_moving());
}

TEST_CASE_METHOD(Viewing, "exposure, tone mapping and going back to an AOV keep the samples") {
    app.live().layer = {"depth", "depth"};
    const std::uint64_t frame = converge()->frame();
    app.live().layer = {};
    document().set_look({-1, "srgb"});
    // sRGB encodes 0.5 as 188.
    until([&] { return app.live().picture()->pixels().front() == 188; });
    app.live().layer = {"depth", "depth"};
    CHECK(converge()->frame() == frame);
    CHECK_FALSE(app.is_modified());
}

TEST_CASE_METHOD(Viewing, "after an AOV has failed, going back to the picture renders again") {
    LiveView& live = app.live();
    live.layer = {"unknown", "unknown"};
    app.update();
    while (live.session().is_preparing()) std::this_thread::sleep_for(std::chrono::milliseconds{2});
    CHECK_FALSE(live.current_picture());
    CHECK_THAT(live.error(), Catch::Contains("unknown"));
    live.layer = {};
    CHECK(converge()->samples_per_pixel() == 8);
}

TEST_CASE_METHOD(Viewing, "a click picks the object whose ID the renderer gives that pixel") {
    Camera lens = document().scene().camera(camera).value();
    lens.projection = GENERATE(Projection::perspective, Projection::orthographic, Projection::equirectangular);
    edit({lens, camera});
    orbit(0.5);
    app.live().layer = {"object-id", "object-id"};
    const auto picture = converge();
    std::set<float> seen;
    for (int pixel = 0; pixel < 32 * 24; ++pixel) {
        const int x = pixel % 32, y = pixel / 32;
        const dvec2 place{(x + 0.5) / 32, (y + 0.5) / 24};
        const std::optional<Hit> hit = document().pick(place);
        const std::uint32_t id = hit ? document().catalogue()[hit->what.object].aov_ids[0] : 0;
        const std::string name = hit ? document().path_of(hit->what) : "background";
        seen.insert(id);
        REQUIRE(values_at(*picture, app.live().layer, place) == fmt::format("{}, {}    ID {}    {}", x, y, id, name));
    }
    CHECK(seen.size() == 3);
}

TEST_CASE_METHOD(Viewing, "the saved scene renders to the bits of the converged picture, as does the saved picture") {
    edit_ball([](Material& material) { apply_pattern(material, base_color, Pattern::checker, 1); });
    edit({Transform::translation({0.3, 0.6, -0.2}), ball});
    edit({Light{.color = {9, 4, 2}}, lamp});
    app.open(folder.write("sky.pfm", std::string{"Pf\n1 1\n-1.0\n\0\0\0\x3f", 16}));
    orbit(0.4);
    const auto picture = converge();
    CHECK(sky_of(*picture) == Approx(0.5).epsilon(1e-3));

    const std::filesystem::path target = GENERATE(true, false) ? file : folder / "edited.json";
    app.save_scene(target);
    app.save_picture(folder / "picture.exr");
    converge();
    CHECK_FALSE(app.is_modified());
    CHECK(same_bits(render_file(target), *picture->image()));
    CHECK(same_bits(Image::load(folder / "picture.exr"), *picture->image()));
}

TEST_CASE_METHOD(Viewing, "a final render, the saved scene and the live picture of a built shot have the same bits") {
    add_three_point_lighting(document());
    add_shape(document(), Shape::backdrop);
    app.place_model(folder.write("prop.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    app.load_image(folder.write("grey.pfm", std::string{"Pf\n1 1\n-1.0\n\0\0\0\x3f", 16}),
                   {document().scene().mesh_parts(ball)[0].material, "base_color"});
    const auto picture = converge();
    CHECK(document().history().undo_label() == "Texture");
    app.render(Product::picture, folder / "final.exr");
    app.save_scene(folder / "shot.json");
    until([&] { return !app.final_render().is_running(); });
    converge();
    CHECK(same_bits(Image::load(folder / "final.exr"), *picture->image()));
    CHECK(same_bits(render_file(folder / "shot.json"), *picture->image()));
}

TEST_CASE_METHOD(Viewing, "a final render can be cancelled at once, and one that fails says why") {
    const auto finish = [&] { until([&] { return !app.final_render().is_running(); }); };
    app.order().views = 10'000;
    app.render(Product::turntable, folder / "long.png");
    app.final_render().cancel();
    finish();
    CHECK_THAT(take_log(), Catch::Contains("Cancelled"));
    app.order().views = 2;
    app.render(Product::turntable, folder / "turn.png");
    finish();
    CHECK(std::filesystem::exists(folder / "turn_0001.png"));
    app.render(Product::picture, folder / "scene.json" / "picture.png");
    finish();
    CHECK_THAT(app.error, Catch::Contains("scene.json"));
}

TEST_CASE_METHOD(Viewing, "an image lies as the one that it replaces, is watched, and needs UVs") {
    const std::filesystem::path image = folder.write("grey.pfm", std::string{"Pf\n1 1\n-1.0\n\0\0\0\x3f", 16});
    const MaterialId id = document().scene().mesh_parts(ball)[0].material;
    const auto texture = [&] { return document().scene().material(id).texture("base_color").value(); };
    edit_ball([&](Material& material) {
        material.set_texture("base_color", {.bitmap = Bitmap::load(image), .uv_scale = {4, 2}, .wrap_u = Wrap::mirror});
    });
    const Texture old = texture();
    app.load_image(image, {id, "base_color"});
    finish_jobs();
    CHECK(document().history().undo_label() == "Texture");
    CHECK((texture().uv_matrix == old.uv_matrix && texture().wrap_u == Wrap::mirror));
    CHECK_THAT(take_log(), !Catch::Contains("no UVs"));

    app.place_model(folder.write("prop.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    app.load_image(image, {MaterialId{}, "base_color"});
    finish_jobs();
    CHECK_THAT(take_log(), Catch::Contains("no UVs"));
    folder.write("grey.pfm", "changed");
    until([&] { return app.is_stale; });
}

TEST_CASE_METHOD(Viewing, "edits that are made while another file loads are not lost to it, nor do they enter it") {
    const std::filesystem::path other = folder.write("other.json", scene_text("0.25"));
    app.open(other);
    document().edit("Test", {Transform::translation({0, 1, 0}), ball});
    finish_jobs();
    CHECK_THAT(app.error, Catch::Contains("other.json was not opened"));
    CHECK((app.file() == file && app.is_modified()));

    app.order().batch.sequence.turned = {"ball"};
    app.open(other);
    app.load_image(folder.write("grey.pfm", std::string{"Pf\n1 1\n-1.0\n\0\0\0\x3f", 16}), {lamp, ""});
    finish_jobs();
    CHECK_THAT(app.error, Catch::Contains("grey.pfm was not used"));
    CHECK((app.file() == other && !app.is_modified() && app.order().batch.sequence.turned.empty()));
}

TEST_CASE_METHOD(Viewing, "a saved picture takes an OpenColorIO view for its tone mapping, and says what it ignores") {
    app.order().batch.look = {.color_space = "acescg", .ocio = folder / "missing.ocio"};
    app.save_picture(folder / "picture.png");
    finish_jobs();
    CHECK_THAT(app.error, Catch::Contains("OpenColorIO") && !Catch::Contains("not both"));
    CHECK_THAT(take_log(), Catch::Contains("--color-space has no effect"));
}

TEST_CASE("the framing and the ground of the command line become objects, and are saved with the same bits") {
    const test::Scratch folder;
    const Scene staged = Scene::load(folder.write("scene.json", scene_text()), {},
                                     {.framing = {.elevation = 20}, .shadow_ground = true});
    Scene applied = staged;
    applied.apply_staging(staged.settings());
    CHECK(applied.objects().size() > staged.objects().size());
    applied.save(folder / "saved.json");

    Renderer renderer{renderer_options()};
    const Image expected = renderer.render(staged, staged.settings()).value();
    CHECK(same_bits(renderer.render(applied, applied.settings()).value(), expected));
    CHECK(same_bits(render_file(folder / "saved.json"), expected));
}

TEST_CASE("a glTF file's edited camera is saved with its frame's size") {
    const test::Scratch folder;
    Document document{Scene::load(folder.write("model.gltf", R"({"asset": {"version": "2.0"},
      "cameras": [{"name": "Wide", "type": "perspective", "perspective": {"yfov": 1, "aspectRatio": 3, "znear": 1}}],
      "scenes": [{"nodes": [0]}], "nodes": [{"camera": 0}]})"))};
    document.edit("Field of view", {Camera{.fov = 30}, document.view()});
    document.scene().save(folder / "edited.json");
    const Document saved{Scene::load(folder / "edited.json", {.camera = "Wide"})};
    CHECK(saved.viewpoint().camera.fov == Approx(30));
    CHECK(saved.aspect() == 3);
}

TEST_CASE_METHOD(Viewing, "a save that fails says why, and the edits stay unsaved") {
    edit({Transform::translation({0, 1, 0}), ball});
    app.save_scene(folder / "missing" / "edited.json");
    finish_jobs();
    CHECK_THAT(app.error, Catch::Contains("edited.json"));
    CHECK(app.is_modified());
}

TEST_CASE_METHOD(Viewing, "a file that changes is read again under the same view, unless it is broken") {
    orbit(0.4);
    document().selection = Selection{ball};
    const dvec3 eye = document().viewpoint().eye;
    const std::uint64_t first = document().id();
    folder.write("scene.json", R"({"version": 1, "skyy": {}})");
    until([&] { return !app.error.empty(); });
    CHECK_THAT(app.error, Catch::Contains("scene.json") && Catch::Contains("skyy"));
    CHECK(document().id() == first);

    folder.write("scene.json", scene_text("0.25"));
    until([&] { return document().id() != first; });
    CHECK(sky_of(*converge()) == Approx(0.25).epsilon(1e-3));
    CHECK(glm::distance(document().viewpoint().eye, eye) < 1e-9);
    CHECK(document().selection == Selection{ball});
}

TEST_CASE_METHOD(Viewing, "a file that changes does not replace unsaved edits until that is asked for") {
    edit({Transform::translation({0, 2, 5}), camera});
    folder.write("scene.json", scene_text("0.25"));
    until([&] { return app.is_stale; });
    CHECK(app.is_modified());
    app.reload();
    CHECK(sky_of(*converge()) == Approx(0.25).epsilon(1e-3));
    CHECK_FALSE((app.is_stale || app.is_modified()));
}

} // namespace
} // namespace angara::viewer
