// A pose and a staging give one picture, however they were set and whichever call renders them.

#include <cmath>

#include "support/scratch.h"
#include "unit/library/jobs_support.h"

using namespace angara;
using namespace angara::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view box_file = R"({"version": 1, "objects": [{"name": "box", "shape": {"type": "box"}}]})";

Image still(const Scene& scene, const RenderSettings& settings = small) {
    shared_session().update(scene, settings);
    shared_session().start();
    return shared_session().wait().value();
}

Image from_batch(const Scene& scene, const RenderSettings& settings = small, const SequenceOptions& sequence = {}) {
    const Scratch scratch;
    render_batch(shared_session(), scene, settings, {.outputs = {scratch / "a.exr"}, .sequence = sequence});
    return Image::load(scratch / "a.exr");
}

/// Its sail moves one metre in a second.
Scene sailing() {
    Scene scene = noisy_scene();
    scene.add_animation({"sail", {{Animated::translation, scene.find_object("sail"), {{0, 1}, {0, 0, 0, 1, 0, 0}}}}});
    return scene;
}

float largest_motion(const Image& image) {
    float largest = 0;
    for (const std::string& name : image.channel_names()) {
        // R, G, B and A.
        if (name.size() == 1) continue;
        for (const float value : image.channel(name)) largest = std::max(largest, std::abs(value));
    }
    return largest;
}

void check_alike(const Scene& a, const Scene& b) {
    CHECK(red_of(still(a)) == red_of(still(b)));
    CHECK(a.tonemap() == b.tonemap());
    CHECK(a.settings().transparent == b.settings().transparent);
}

} // namespace

TEST_CASE("a pose has the same framing, blur and motion vectors in a session and in a batch") {
    Scene scene = sailing();
    SECTION("without a camera") {}
    SECTION("with a camera") { scene.add_camera("eye", {}, Transform::translation({1, 0.5, 2})); }
    SECTION("with a framing") { scene.set_framing({.elevation = 10}); }
    RenderSettings settings = small;
    settings.aovs = {"motion"};

    scene.set_pose(Pose{.time = 0.5, .fps = 4});
    const Image sharp = still(scene, settings), written = from_batch(scene, settings);
    CHECK(largest_motion(sharp) > 0);
    CHECK(largest_motion(written) == largest_motion(sharp));
    CHECK(red_of(written) == red_of(sharp));

    scene.set_pose(Pose{.time = 0.5, .shutter = 1, .fps = 4});
    const std::vector<float> blurred = red_of(still(scene, settings));
    CHECK(blurred != red_of(sharp));
    CHECK(red_of(from_batch(scene, settings)) == blurred);
}

TEST_CASE("a turntable holds the pose, and frames that play replace it") {
    Scene rest = sailing();
    rest.add_camera("eye", {}, Transform::translation({1, 0.5, 2}));
    Scene posed = rest;
    posed.set_pose(Pose{.time = 1});
    CHECK(red_of(from_batch(posed, small, {.turntable = 1})) != red_of(from_batch(rest, small, {.turntable = 1})));
    const SequenceOptions playing{.frames = FrameRange{3, 3}};
    CHECK(red_of(from_batch(posed, small, playing)) == red_of(from_batch(rest, small, playing)));
}

TEST_CASE("staging a loaded scene gives what loading it so does") {
    const Scratch scratch;
    const fs::path file = scratch.write("box.json", box_file);
    const SkyOptions sky{.strength = 2, .rotation = 30};
    const std::vector<Staging> stagings{{.sky = sky},
                                        {.framing = {.azimuth = 200}, .sky = sky},
                                        {.sky = sky, .shadow_ground = true},
                                        {.framing = {.azimuth = 120}, .sky = sky, .shadow_ground = true}};
    for (const Staging& before : stagings) {
        for (const Staging& after : stagings) {
            Scene scene = Scene::load(file, {}, before);
            scene.set_framing(after.framing);
            scene.set_shadow_ground(after.shadow_ground);
            check_alike(scene, Scene::load(file, {}, after));
            CHECK(scene.settings().transparent == after.shadow_ground);
        }
    }

    Scene named = Scene::load(file);
    named.set_tonemap("agx");
    named.set_shadow_ground(true);
    CHECK(named.tonemap() == "agx");
}

TEST_CASE("a new sky does not turn as the studio before it did") {
    const Scratch scratch;
    const Staging staging{.framing = {.azimuth = 120}};
    const fs::path file = scratch.write("box.json", box_file);
    Scene in_studio = Scene::load(file, {}, staging);
    Scene under_grey = Scene::load(file, {}, {.framing = staging.framing, .sky = {.source = Vec3{1, 1, 1}}});
    const std::vector<float> texels{9, 0, 0, 0, 9, 0, 0, 0};
    for (Scene* scene : {&in_studio, &under_grey}) scene->set_sky(Sky{.map = Bitmap{4, 2, 1, std::span{texels}}});
    check_alike(in_studio, under_grey);
}

TEST_CASE("the product studio's tone mapping comes and goes with it, unless one was named") {
    Scene scene = noisy_scene();
    scene.set_sky(Sky::studio(Studio::product));
    CHECK(scene.tonemap().starts_with("product"));
    scene.set_sky(Sky{});
    CHECK(scene.tonemap() == "neutral");
    scene.set_tonemap("agx");
    scene.set_sky(Sky::studio(Studio::product));
    CHECK(scene.tonemap() == "agx");
}

TEST_CASE("a JPEG lies on white while there is a ground, also after saving") {
    const Scratch scratch;
    Scene scene = Scene::load(scratch.write("box.json", box_file), {}, {.framing = {.margin = 0.4f}});
    const bool has_ground = GENERATE(false, true);
    scene.set_shadow_ground(true);
    scene.set_shadow_ground(has_ground);
    scene.save(scratch / "box.angara");
    for (const Scene& each : {scene, Scene::load(scratch / "box.angara")}) {
        still(each, {.width = 32, .height = 32, .samples = 1, .transparent = true}).save(scratch / "box.jpg");
        const Bitmap picture = Bitmap::load(scratch / "box.jpg");
        CHECK(std::get<0>(picture.samples())[0] == Approx(has_ground ? 255 : 0).margin(8));
    }
}

TEST_CASE("a batch does not write over a file that the scene was made from") {
    const Scratch scratch;
    const fs::path file = scratch / "map0.exr";
    still(plain_sky(2)).save(file);
    Scene scene = plain_sky(1);
    BatchOptions options{.outputs = {file}};
    SECTION("its sky") { scene.set_sky(Sky{.map = Bitmap::load(file)}); }
    SECTION("a texture, by a pattern") {
        scene.add_material("cloth", Material{}.set_texture("base_color", {Bitmap::load(file)}));
        options = {.outputs = {scratch / "map#.exr"}, .sequence = {.turntable = 1}};
    }
    SECTION("a map that it was loaded with") {
        scene = Scene::load(scratch.write("box.json", box_file), {}, {.sky = {.source = file}});
    }
    CHECK(failure_of([&] { render_batch(shared_session(), scene, small, options); }) == ErrorKind::input);
    CHECK(is_everywhere(Image::load(file).channel("R"), 2));
    CHECK(render_batch(shared_session(), scene, small, {.outputs = {scratch / "other.exr"}}).written == 1);
}
