#include "unit/library/library_support.h"

#include "support/scratch.h"

using namespace angara;
using namespace angara::test;
using Catch::Contains;

namespace {

const std::filesystem::path toy_plane = ANGARA_SOURCE_DIR "/scenes/toy_plane.gltf";

Scene saved_and_loaded(const Scene& scene, const char* name = "a.angara") {
    const Scratch scratch;
    scene.save(scratch / name);
    return Scene::load(scratch / name, {.strict = true});
}

void check_alike(const Scene& a, const Scene& b, RenderSettings settings = small) {
    settings.aovs = {"object-id"};
    const Image first = shared_renderer().render(a, settings).value(),
                second = shared_renderer().render(b, settings).value();
    REQUIRE(first.channel_names() == second.channel_names());
    for (const std::string& name : first.channel_names()) {
        CAPTURE(name);
        CHECK(std::ranges::equal(first.channel(name), second.channel(name)));
    }
}

} // namespace

TEST_CASE("a scene that was built in memory renders from its archive with the same bits") {
    Scene scene;
    const MaterialId paint = scene.add_material("paint", Material{}.set("base_color", {0.8f, 0.3f, 0.1f}));
    const ObjectId ball = scene.add_mesh("ball", Mesh::sphere(0.5f), paint);
    scene.add_mesh("crate", Mesh::box({1, 1, 1}), {}, Transform::translation({1, 0, 0}), ball);
    const ObjectId lamp = scene.add_light("lamp", {.color = {30, 30, 30}}, Transform::translation({1, 2, 3}));
    scene.add_animation({"flicker", {{Animated::emission, lamp, {.times = {0, 1}, .values = {30, 5}}}}});
    CHECK(std::ranges::max(rendered(scene)) > 0);

    SECTION("as it is") {}
    SECTION("with something hidden") { scene.set_hidden(scene.find_object("crate"), true); }
    SECTION("and stays dark without its lamp") { scene.set_hidden(lamp, true); }
    Scene loaded = saved_and_loaded(scene);
    check_alike(scene, loaded);
    for (Scene* each : {&scene, &loaded}) each->set_pose(Pose{.time = 0.5});
    check_alike(scene, loaded);
}

TEST_CASE("a loaded scene keeps its edits in an archive and in a scene file") {
    Scene scene = Scene::load(toy_plane);
    scene.set_material(scene.materials().at(1).id, glowing(0.25f));
    check_alike(scene, saved_and_loaded(scene, GENERATE("a.angara", "a.json")));
}

TEST_CASE("what is hidden stays in a saved scene, and can be shown again") {
    Scene scene = Scene::load(toy_plane);
    const std::vector<ObjectDescription> objects = scene.objects();
    const ObjectId part = std::ranges::find_if(objects, &ObjectDescription::has_mesh)->id;
    const ObjectId lamp = scene.add_light("lamp", {.color = {9, 9, 9}}, Transform::translation({0, 2, 2}));
    const ObjectId twin = scene.add_scene("twin", Scene::load(toy_plane), Transform::translation({0, 0, -1}));
    for (const ObjectId object : {part, lamp, twin}) scene.set_hidden(object, true);
    Scene loaded = saved_and_loaded(scene, GENERATE("a.angara", "a.json"));
    check_alike(scene, loaded);
    for (const ObjectId object : {part, lamp, twin}) {
        const ObjectId saved = loaded.find_object(scene.path(object));
        CHECK(loaded.is_hidden(saved));
        loaded.set_hidden(saved, false);
        scene.set_hidden(object, false);
    }
    check_alike(scene, loaded);
}

TEST_CASE("a saved variant stays a choice, and a material that was assigned outlasts it") {
    Scene scene = Scene::load(toy_plane);
    const std::string variant = scene.variants().back();
    scene.set_variant(variant);
    if (GENERATE(false, true)) {
        const MaterialId glow = scene.add_material("glow", glowing(0.25f));
        for (const ObjectId object : scene.children()) scene.assign_material(object, glow);
    }
    Scene loaded = saved_and_loaded(scene, GENERATE("a.angara", "a.json"));
    CHECK(loaded.variant() == variant);
    check_alike(scene, loaded);
    for (Scene* each : {&scene, &loaded}) each->set_variant("");
    check_alike(scene, loaded);
}

TEST_CASE("a scene's settings, exposure and tone mapping are saved with it") {
    Scene scene = Scene::load(toy_plane);
    scene.set_settings({.width = 20, .height = 10, .samples = 3});
    scene.set_exposure(1.5f);
    scene.set_tonemap("agx");
    CHECK(failure_of([&] { scene.set_settings({.samples = -1}); }) == ErrorKind::input);
    CHECK(failure_of([&] { scene.set_tonemap("film"); }) == ErrorKind::input);
    const Scene loaded = saved_and_loaded(scene, GENERATE("a.angara", "a.json"));
    CHECK((loaded.settings().width == 20 && loaded.settings().samples == 3));
    CHECK((loaded.exposure() == 1.5f && loaded.tonemap() == "agx"));
}

TEST_CASE("the edits to an archive, its sky's too, can be saved as a scene file") {
    const Scratch scratch;
    pack(ANGARA_SOURCE_DIR "/tests/fuzz/companions/tetrahedron.obj", scratch / "model.angara");
    std::filesystem::copy(ANGARA_SOURCE_DIR "/scenes/regression/sky.exr", scratch.path());
    pack(scratch.write("room.json", R"({"version": 1, "include": "model.angara", "sky": {"map": "sky.exr"}})"),
         scratch / "room.angara");
    std::filesystem::remove(scratch / "sky.exr");

    Scene scene = Scene::load(scratch / "room.angara");
    Sky sky = scene.sky().value();
    sky.rotation = 90;
    scene.set_sky(sky);
    check_alike(scene, saved_and_loaded(scene, "turned.json"));
}

TEST_CASE("a scene's framing, ground and studio are saved with it") {
    const Scene scene = Scene::load(toy_plane, {}, {.framing = {.azimuth = 100}, .shadow_ground = true});
    const Scene loaded = saved_and_loaded(scene, GENERATE("a.angara", "a.json"));
    RenderSettings settings = loaded.settings();
    CHECK(settings.transparent);
    settings.samples = 2;
    settings.crop = Window{settings.width / 2 - 100, settings.height / 2, 200, 2};
    check_alike(scene, loaded, settings);
}

TEST_CASE("a scene's pose is saved with it, and its objects stay at rest") {
    Scene scene = Scene::load(toy_plane, {}, {.shadow_ground = GENERATE(false, true)});
    scene.set_settings({.width = 24, .height = 16, .samples = 1});
    scene.set_pose(Pose{.time = 0.3, .animation = scene.animations().at(0).name, .fps = 30});
    const Scene loaded = saved_and_loaded(scene, GENERATE("a.angara", "a.json"));
    CHECK(equal_fields(pose_fields, loaded.pose(), scene.pose()));
    for (const ObjectDescription& object : scene.objects())
        CHECK(loaded.transform(loaded.find_object(object.path)) == scene.transform(object.id));
    check_alike(scene, loaded, loaded.settings());
}

TEST_CASE("an object with another parent keeps its ID, its children and its animation") {
    const auto build = [](bool moves_later) {
        Scene scene;
        scene.set_sky(Sky::studio());
        scene.remove_object(scene.add_group("gone"));
        const auto add_shelf = [&] { return scene.add_group("shelf", Transform::rotation({0, 1, 0}, 40)); };
        const auto shelf = moves_later ? std::nullopt : std::optional{add_shelf()};
        const ObjectId crate = scene.add_mesh("crate", Mesh::box({1, 2, 1}), {}, {}, shelf);
        const ObjectId eye = scene.add_camera("eye", {}, Transform::translation({0, 0, 5}), crate);
        scene.add_animation({"lift", {{Animated::translation, crate, {{0, 1}, {0, 0, 0, 0, 1, 0}}}}});
        scene.set_pose(Pose{.time = 0.5});
        if (moves_later) scene.set_parent(crate, add_shelf());
        CHECK(failure_of([&] { scene.set_parent(crate, eye); }) == ErrorKind::input);
        CHECK(scene.path(eye) == "/shelf/crate/eye");
        CHECK(scene.view() == eye);
        CHECK(scene.animation("lift").channels.at(0).object == crate);
        CHECK(scene.name(scene.add_group("later")) == "later");
        return scene;
    };
    check_alike(build(false), build(true));
    check_alike(build(false), saved_and_loaded(build(true)));
}

TEST_CASE("a packed model loads as the model does") {
    const Scratch scratch;
    pack(toy_plane, scratch / "a.angara");
    check_alike(Scene::load(toy_plane), Scene::load(scratch / "a.angara"));
}

TEST_CASE("what cannot be saved is refused, and leaves no file") {
    const Scratch scratch;
    CHECK_THROWS_WITH(Scene{}.save(scratch / "a.json"), Contains("came from none; save it as .angara"));
    CHECK_THROWS_WITH(Scene{}.save(scratch / "a.glb"), Contains("ends in .angara or .json"));
    CHECK(failure_of([&] { Scene{}.save(scratch / "missing/a.angara"); }) == ErrorKind::output);
    Scene still = Scene::load(toy_plane);
    still.remove_animation(still.animations().at(0).name);
    CHECK_THROWS_WITH(still.save(scratch / "a.json"), Contains("cannot hold changes to animations"));
    CHECK(std::filesystem::is_empty(scratch.path()));
}
