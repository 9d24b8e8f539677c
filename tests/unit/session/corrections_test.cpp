#include "session/corrections.h"

#include <catch2/catch.hpp>

#include "import/source_file.h"
#include "scene/rig.h"
#include "scene/shapes.h"

using namespace angara;
using namespace angara::engine;
using Catch::Contains;

namespace {

struct Picture {
    Scene scene;
    CompiledScene compiled;
    RenderSettings settings;
    bool relit = false, has_background = false, plays = false;
    std::set<std::string> contents;

    void place(const Light& light) {
        scene.nodes.push_back({.light = static_cast<std::uint32_t>(scene.lights.size())});
        scene.lights.push_back(light);
    }
    std::string changes_since(int revision) const {
        return revision_of({scene, compiled, settings, relit, has_background, contents, plays}).changes_since(revision);
    }
};

Picture with_glass() { return {.compiled = {.has_clear_glass = true}}; }

} // namespace

TEST_CASE("glass changes the picture of a light that has no size") {
    Picture picture = with_glass();
    picture.place({.type = GENERATE(LightType::point, LightType::spot, LightType::sun)});
    CHECK_THAT(picture.changes_since(0), Contains("shines through"));
    CHECK(picture.changes_since(1).empty());
    picture.compiled.has_clear_glass = false;
    CHECK(picture.changes_since(0).empty());
}

TEST_CASE("a correction that a file's reader notes changes its picture") {
    const SourceFile source{"part.stl", {}};
    source.note_reading("without map.png");
    source.note_correction(1, "it now has colours");
    const Picture picture{.contents = source.contents()};
    CHECK(picture.changes_since(0) == "it now has colours");
    CHECK(picture.changes_since(1).empty());
}

TEST_CASE("animated visibility changes a picture only where it plays") {
    Picture picture;
    picture.scene.rig = std::make_shared<const Rig>(Rig{{{"blink", {{.what = Animated::visibility}}}}});
    CHECK(picture.changes_since(0).empty());
    picture.plays = true;
    CHECK_THAT(picture.changes_since(0), Contains("switch objects"));
}

TEST_CASE("an FBX or DAE file's animation changes a picture only where it plays") {
    Picture picture{.plays = true, .contents = {"walk.glb/0123"}};
    picture.scene.rig = std::make_shared<const Rig>(Rig{{{"walk", {{.what = Animated::translation}}}}});
    CHECK(picture.changes_since(0).empty());
    picture.contents.insert(GENERATE("models/walk.FBX/0123", "walk.dae/0123"));
    CHECK_THAT(picture.changes_since(0), Contains("now play"));
    picture.plays = false;
    CHECK(picture.changes_since(0).empty());
}

TEST_CASE("glass changes only the noise of other lights") {
    Picture picture = with_glass();
    picture.place({.type = LightType::point, .radius = 0.1f});
    picture.place({.type = LightType::sun, .angle = to_degrees(0.01f)});
    picture.place({.type = LightType::rectangle});
    picture.place({.type = LightType::sun, .color = {0, 0, 0}});
    // No node places this one.
    picture.scene.lights.push_back({.type = LightType::point});
    CHECK(picture.changes_since(0).empty());
    picture.settings.clamp = 3;
    CHECK_THAT(picture.changes_since(0), Contains("--clamp"));
}

TEST_CASE("tangents change the picture of a curved mesh with a normal map") {
    Picture picture;
    picture.scene.nodes.push_back({.mesh = 0});
    const auto changes_with = [&](Geometry geometry) {
        picture.scene.meshes = {{"shape", {{std::make_shared<const Geometry>(std::move(geometry))}}}};
        return picture.changes_since(0);
    };
    CHECK(changes_with(make_sphere(1, 8)).empty());
    picture.scene.default_material.set(Input::normal, vec3{0.5f, 0, 1});
    CHECK_THAT(changes_with(make_sphere(1, 8)), Contains("MikkTSpace"));
    CHECK(changes_with(make_box(vec3{1}, 0)).empty());
}

TEST_CASE("an sRGB texture changes a picture unless it is still decoded as its size used to decide") {
    const auto changes_with = [](int side, bool decode_first, TextureFilter filter = TextureFilter::linear) {
        Picture picture;
        const auto bitmap = std::make_shared<const engine::Bitmap>(engine::Bitmap{
            "black", side, side, 1, SampleType::uint8, std::vector<std::byte>(std::size_t{1} * side * side)});
        picture.scene.default_material.inputs[Input::base_color].texture =
            engine::Texture{.bitmap = bitmap, .srgb = true, .filter = filter, .decode_first = decode_first};
        return picture.changes_since(0);
    };
    CHECK_THAT(changes_with(17, true), Contains("sRGB"));
    CHECK_THAT(changes_with(16, false), Contains("sRGB"));
    CHECK(changes_with(16, true).empty());
    CHECK(changes_with(17, false).empty());
    CHECK(changes_with(17, true, TextureFilter::nearest).empty());
}

TEST_CASE("glass changes a picture that has few bounces") {
    Picture picture = with_glass();
    picture.compiled.layout.glass.count = picture.compiled.layout.glass.solids = 1;
    CHECK(picture.changes_since(0).empty());
    picture.settings.max_bounces = 4;
    CHECK_THAT(picture.changes_since(0), Contains("--max-bounces"));
}

TEST_CASE("glass changes the shadows that are measured") {
    Picture picture = with_glass();
    SECTION("on a catcher") { picture.compiled.has_catcher = true; }
    SECTION("in a pass") { picture.settings.aovs = {GENERATE("visibility", "all")}; }
    CHECK_THAT(picture.changes_since(0), Contains("shadow"));
    picture.compiled.has_clear_glass = false;
    CHECK(picture.changes_since(0).empty());
}

TEST_CASE("a background changes a finished picture only with glass or a catcher") {
    Picture picture{.has_background = true};
    CHECK(picture.changes_since(0).empty());
    picture.compiled.has_catcher = true;
    CHECK_THAT(picture.changes_since(0), Contains("fades"));
    picture.compiled = with_glass().compiled;
    CHECK_THAT(picture.changes_since(0), Contains("shows the background"));
}

TEST_CASE("every reason is given") {
    Picture picture = with_glass();
    picture.relit = true;
    picture.place({});
    CHECK_THAT(picture.changes_since(0), Contains("another sky") && Contains("shines through"));
}
