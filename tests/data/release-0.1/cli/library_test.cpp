// The public API, through its own headers alone.

#include "cli/library_support.h"

#include <fstream>
#include <future>

#include "support/scratch.h"

using namespace angara;
using namespace angara::test;

namespace {

/// One triangle that emits (1, 2, 3), fills the view of the camera "facing", and lies behind the camera "away".
constexpr std::string_view lamp_gltf = R"({
    "asset": {"version": "2.0"},
    "extensionsUsed": ["KHR_materials_emissive_strength"],
    "scenes": [{"nodes": [0, 1, 2]}],
    "nodes": [{"mesh": 0, "scale": [100, 100, 1], "translation": [-20, -20, -1]},
              {"camera": 0, "name": "facing"},
              {"camera": 0, "name": "away", "rotation": [0, 1, 0, 0]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.01, "aspectRatio": 1.5}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"emissiveFactor": [0.25, 0.5, 0.75],
                   "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                   "min": [0, 0, 0], "max": [1, 1, 0]}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36,
                 "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]
})";

constexpr std::string_view triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

} // namespace

TEST_CASE("a scene is loaded, rendered, read and saved") {
    const test::Scratch scratch;
    const auto file = scratch.write("lamp.gltf", lamp_gltf);
    const Scene scene = Scene::load(file);
    CHECK(scene.settings().width == 1080);
    CHECK(scene.settings().height == 720);

    const Image image = shared_renderer().render(scene, small).value();
    CHECK(image.window() == Window{0, 0, 12, 8});
    CHECK(image.samples_per_pixel() == 4);
    CHECK(image.channel_names() == std::vector<std::string>{"R", "G", "B", "A"});
    CHECK(image.channel("G").size() == 96);
    CHECK(is_everywhere(image.channel("R"), 1));
    CHECK(is_everywhere(image.channel("B"), 3));

    image.save(scratch / "lamp.pfm");
    std::string magic;
    int width = 0;
    std::ifstream{scratch / "lamp.pfm"} >> magic >> width;
    CHECK(magic == "PF");
    CHECK(width == 12);

    const Scene turned = Scene::load(file, {.camera = "away"});
    CHECK(is_everywhere(shared_renderer().render(turned, small).value().channel("R"), 0));
}

TEST_CASE("each failure is an Error of its kind") {
    const test::Scratch scratch;
    const Scene scene = Scene::load(scratch.write("lamp.gltf", lamp_gltf));
    const Image image = shared_renderer().render(scene, small).value();
    CHECK(failure_of([&] { Scene::load(scratch / "absent.glb"); }) == ErrorKind::input);
    CHECK(failure_of([&] { shared_renderer().render(scene, {.height = 0}); }) == ErrorKind::input);
    CHECK(failure_of([&] { image.channel("Z"); }) == ErrorKind::input);
    CHECK(failure_of([&] { image.save(scratch / "a.png", {.tonemap = "vivid"}); }) == ErrorKind::input);
    CHECK(failure_of([&] { image.save(scratch / "absent/a.png"); }) == ErrorKind::output);
    const RendererOptions beyond{.devices = std::to_string(list_devices().size())};
    CHECK(failure_of([&] { const Renderer renderer{beyond}; }) == ErrorKind::device);
}

TEST_CASE("progress can cancel a render, and the renderer then serves the next") {
    const test::Scratch scratch;
    const Scene scene = Scene::load(scratch.write("lamp.gltf", lamp_gltf));
    const RenderSettings endless{.width = 256, .height = 256, .samples = RenderSettings::max_samples};
    Progress last;
    CHECK_FALSE(shared_renderer().render(scene, endless, [&](const Progress& progress) {
        last = progress;
        return progress.done == 0;
    }));
    CHECK(last.done > 0);
    CHECK(last.total == std::uint64_t{1} << 36);
    CHECK(is_everywhere(shared_renderer().render(scene, small).value().channel("G"), 2));
}

TEST_CASE("the log arrives live through a callback, or later from a buffer") {
    const test::Scratch scratch;
    const auto file = scratch.write("a.obj", "mtllib absent.mtl\n" + std::string{triangle_obj});
    std::vector<std::string> live;
    Scene::load(file, {.log = [&](LogLevel, std::string_view text) { live.emplace_back(text); },
                       .log_level = LogLevel::warning});
    REQUIRE(live.size() == 1);
    CHECK_THAT(live[0], Catch::Contains("absent.mtl"));

    LogBuffer buffer;
    Scene::load(file, {.log = buffer.callback(), .log_level = LogLevel::warning});
    const std::vector<LogMessage> messages = buffer.take();
    REQUIRE(messages.size() == 1);
    CHECK(messages[0].level == LogLevel::warning);
    CHECK(messages[0].text == live[0]);
    CHECK(buffer.take().empty());
    CHECK(failure_of([&] { Scene::load(file, {.strict = true}); }) == ErrorKind::input);
}

TEST_CASE("two renderers in one process render one framed scene at once, to the same bits") {
    const test::Scratch scratch;
    const Scene scene = Scene::load(scratch.write("a.obj", triangle_obj));
    LogBuffer log;
    Renderer second{{.log = log.callback(), .log_level = LogLevel::detail}};
    auto other = std::async(std::launch::async, [&] { return second.render(scene, small).value(); });
    const Image image = shared_renderer().render(scene, small).value();
    const Image other_image = other.get();
    CHECK(std::ranges::max(image.channel("R")) > std::ranges::min(image.channel("R")));
    CHECK(std::ranges::equal(image.channel("R"), other_image.channel("R")));
    CHECK_FALSE(log.take().empty());
}

TEST_CASE("what a callback throws or misuses leaves the renderer whole") {
    const test::Scratch scratch;
    const auto file = scratch.write("a.obj", "mtllib absent.mtl\n" + std::string{triangle_obj});
    const Scene scene = Scene::load(file, {.log = [](LogLevel, std::string_view) { throw std::logic_error{"log"}; }});
    const RenderSettings endless{.width = 256, .height = 256, .samples = RenderSettings::max_samples};
    Renderer& renderer = shared_renderer();
    CHECK_THROWS_AS(renderer.render(scene, endless, [](const Progress&) -> bool { throw std::logic_error{"mine"}; }),
                    std::logic_error);
    const auto render_within = [&](const Progress&) { return renderer.render(scene, small).has_value(); };
    CHECK(failure_of([&] { renderer.render(scene, endless, render_within); }) == ErrorKind::input);
    CHECK(renderer.render(scene, small));
}

TEST_CASE("confined loading reads nothing outside its folder") {
    const test::Scratch scratch;
    scratch.write("outside.obj", triangle_obj);
    const auto picture = scratch.write("outside.pfm", std::string{"Pf\n2 1\n-1\n"} + std::string(8, '\0'));
    const auto file = scratch.write("job/scene.json", R"({"version": 1, "objects": [{"model": "../outside.obj"}]})");
    const LoadOptions narrow{.confine = scratch / "job"}, wide{.confine = scratch.path()};
    CHECK(failure_of([&] { Scene::load(file, narrow); }) == ErrorKind::input);
    CHECK(failure_of([&] { Bitmap::load(picture, narrow); }) == ErrorKind::input);
    CHECK(Scene::load(file, wide).bounds().value().high == Point{1, 1, 0});
    CHECK(Bitmap::load(picture, wide).width() == 2);
}

TEST_CASE("load options turn and scale a model") {
    const test::Scratch scratch;
    const auto file = scratch.write("a.obj", triangle_obj);
    const Box box = Scene::load(file, {.up = Axis::z, .scale = 2}).bounds().value();
    CHECK(box.high.x == Approx(2));
    CHECK(box.low.z == Approx(-2));
    CHECK(failure_of([&] { Scene::load(file, {.scale = 0}); }) == ErrorKind::input);
}

TEST_CASE("an edited glTF file shows its variant, and returns to its own materials") {
    const test::Scratch scratch;
    std::string text{lamp_gltf};
    const auto insert_after = [&](std::string_view mark, std::string_view addition) {
        text.insert(text.find(mark) + mark.size(), addition);
    };
    insert_after(R"("version": "2.0"},)",
                 R"("extensions": {"KHR_materials_variants": {"variants": [{"name": "dim"}]}},)");
    insert_after(R"("material": 0)",
                 R"(, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}})");
    insert_after(R"("emissiveStrength": 4}}})", R"(, {"name": "ember", "emissiveFactor": [0.5, 0, 0]})");
    Scene scene = Scene::load(scratch.write("lamp.gltf", text));
    CHECK(scene.variants() == std::vector<std::string>{"dim"});
    scene.set_variant("dim");
    CHECK(is_everywhere(rendered(scene), 0.5f));
    scene.set_material(scene.find_material("ember"), glowing(7));
    CHECK(is_everywhere(rendered(scene), 7));
    CHECK(failure_of([&] { scene.set_variant("bright"); }) == ErrorKind::input);
    scene.set_variant("");
    CHECK(is_everywhere(rendered(scene), 1));
}
