// Building and editing scenes through the public API.

#include "cli/library_support.h"

#include <cmath>
#include <numbers>

#include "support/scratch.h"

using namespace angara;
using namespace angara::test;

namespace {

/// A camera that looks down on the floor from x = -1.5 to 1.5, and from z = -1 at the top to 1.
Scene seen_from_above() {
    Scene scene;
    scene.add_camera("above", {.projection = Projection::orthographic}, Transform::look_at({0, 5, 0}, {0, 0, 0}));
    return scene;
}

/// The middle of the top left, top right, bottom left and bottom right quarter.
std::vector<float> quarters(const Scene& scene, std::string_view channel = "R") {
    const std::vector<float> values = rendered(scene, channel);
    std::vector<float> chosen;
    for (const int pixel : {2 * 12 + 3, 2 * 12 + 8, 5 * 12 + 3, 5 * 12 + 8})
        chosen.push_back(std::round(values.at(pixel) * 1000) / 1000);
    return chosen;
}

using Values = std::vector<float>;

constexpr std::string_view room_json = R"({"version": 1, "sky": {"color": 0.25, "rotation": 33},
    "materials": {"paint": {"base_color": [0.6, 0.4, 0.2], "roughness": 0.4}},
    "objects": [
        {"name": "view", "camera": {"fov": 37}, "position": [0, 1, 4], "look_at": [0, 0, 0]},
        {"name": "spot", "light": {"type": "spot", "intensity": 30, "inner_angle": 7, "outer_angle": 19},
         "position": [1, 3, 1], "look_at": [0, 0, 0]},
        {"name": "pair", "children": [
            {"name": "ball", "shape": {"type": "sphere"}, "material": "paint", "position": [-0.6, 0, 0]},
            {"name": "ball", "shape": {"type": "sphere"}, "material": "paint", "position": [0.6, 0, 0]}]}]})";

} // namespace

TEST_CASE("a built scene obeys Lambert's law, before and after its lamp and material change") {
    Scene scene = seen_from_above();
    const MaterialId matte = scene.add_material("matte", Material{}.set("base_color", 0.5f).set("specular", 0));
    scene.add_mesh("floor", Mesh::plane(10, 10), matte);
    CHECK(is_everywhere(rendered(scene), 0));

    const Light light{.type = LightType::sun, .intensity = std::numbers::pi_v<float>};
    const ObjectId sun = scene.add_light("sun", light, Transform::rotation({1, 0, 0}, -90));
    CHECK(quarters(scene) == Values(4, 0.5f));
    const Scene before = scene;
    scene.set_transform(sun, Transform::rotation({0, 0, 1}, 60) * scene.transform(sun));
    CHECK(quarters(scene) == Values(4, 0.25f));
    scene.set_light(sun, {.type = LightType::sun, .color = {4, 0, 0}, .intensity = light.intensity});
    scene.set_material(matte, scene.material(matte).multiply("base_color", {0.75f, 1, 1}));
    CHECK(quarters(scene) == Values(4, 0.75f));
    scene.set_hidden(sun, true);
    CHECK(is_everywhere(rendered(scene), 0));
    CHECK(quarters(before) == Values(4, 0.5f));
}

TEST_CASE("a texture from memory lies on a mesh from memory with its first row at the top") {
    const Mesh card{{.positions = {{-1.5f, 0, -1}, {1.5f, 0, -1}, {-1.5f, 0, 1}, {1.5f, 0, 1}},
                     .triangles = {{0, 2, 1}, {1, 2, 3}},
                     .uvs = {{0, 0}, {1, 0}, {0, 1}, {1, 1}}}};
    Texture texture{.bitmap = {2, 2, 1, Values{1, 2, 3, 4}}, .filter = TextureFilter::nearest};
    Scene scene = seen_from_above();
    const MaterialId screen = scene.add_material("screen", glowing(0).set_texture("emission", texture));
    scene.add_mesh("card", card, screen);
    CHECK(quarters(scene) == Values{1, 2, 3, 4});
    CHECK_FALSE(scene.material(screen).value("emission"));
    scene.set_material(screen, scene.material(screen).multiply("emission", {2, 2, 2}));
    CHECK(quarters(scene) == Values{2, 4, 6, 8});

    // sRGB's 188 is 0.503.
    texture.bitmap = {2, 1, 1, std::vector<std::uint8_t>{255, 188}};
    texture.uv_offset = {0.5f, 0};
    scene.set_material(screen, glowing(0).set_texture("emission", texture));
    CHECK(quarters(scene) == Values{0.503f, 1, 0.503f, 1});

    const Texture holes{.bitmap = {1, 2, 1, Values{0.4f, 0.6f}}, .filter = TextureFilter::nearest};
    scene.set_material(screen, glowing(1).set_texture("opacity", holes).set_alpha_cutoff(0.5f));
    scene.set_sky(Sky{.color = {3, 3, 3}, .map = Bitmap{1, 1, 1, Values{2}}});
    CHECK(quarters(scene) == Values{6, 6, 1, 1});
}

TEST_CASE("objects follow their parent, and each can change its mesh and material alone") {
    Scene scene = seen_from_above();
    const MaterialId one = scene.add_material("one", glowing(1)), two = scene.add_material("two", glowing(2));
    const Mesh tile = Mesh::plane(1.5f, 1);
    const ObjectId row = scene.add_group("row", Transform::translation({0, 0, -0.5}));
    const ObjectId left = scene.add_mesh("tile", tile, one, Transform::translation({-0.75, 0, 0}), row);
    const ObjectId right = scene.add_mesh("tile", tile, one, Transform::translation({0.75, 0, 0}), row);
    CHECK(quarters(scene) == Values{1, 1, 0, 0});
    scene.assign_material(right, two);
    scene.set_moving(row, true);
    scene.set_transform(row, Transform::translation({0, 0, 0.5}));
    CHECK(quarters(scene) == Values{0, 0, 1, 2});
    scene.set_mesh(left, Mesh::box({1.5f, 1, 3}), two);
    CHECK(quarters(scene) == Values{2, 0, 2, 2});
    scene.set_hidden(row, true);
    CHECK_FALSE(scene.bounds());
    scene.set_hidden(row, false);
    scene.assign_material(row, one);
    CHECK(quarters(scene) == Values{1, 0, 1, 1});
}

TEST_CASE("a loaded scene's parts are found by name, and what is read can be written back") {
    const Scratch scratch;
    Scene scene = Scene::load(scratch.write("room.json", room_json));
    const Values original = rendered(scene);
    const ObjectId view = scene.find_object("view"), spot = scene.find_object("/spot");
    const MaterialId paint = scene.find_material("paint");
    CHECK(scene.view() == view);
    CHECK(scene.camera(view).value().fov == Approx(37));
    CHECK(scene.light(spot).value().outer_angle == Approx(19));
    CHECK(scene.material(paint).value("base_color") == Vec3{0.6f, 0.4f, 0.2f});
    CHECK(scene.objects().back().path == "/pair/ball[1]");
    CHECK(scene.objects().back().parent == scene.find_object("pair"));
    CHECK(scene.materials().front().name == "default");
    CHECK_THROWS_WITH(scene.find_object("ball"), Catch::Contains("/pair/ball[0]"));
    CHECK_THROWS_WITH(scene.find_material("pant"), Catch::Contains("did you mean \"paint\""));

    scene.set_camera(view, scene.camera(view).value());
    scene.set_light(spot, scene.light(spot).value());
    scene.set_transform(spot, scene.transform(spot));
    scene.set_material(paint, scene.material(paint));
    scene.set_sky(scene.sky());
    CHECK(rendered(scene) == original);

    // The two balls share a mesh.
    scene.assign_material(scene.find_object("/pair/ball[1]"), scene.add_material("lamp", glowing(50)));
    const Values edited = rendered(scene);
    CHECK(edited[4 * 12 + 7] == Approx(50));
    CHECK(edited[4 * 12 + 4] < 25);
}

TEST_CASE("a pose moves what the animation drives, and nothing is left of it afterwards") {
    Scene scene = Scene::load(ANGARA_SOURCE_DIR "/scenes/regression/sliding_cube.gltf");
    REQUIRE(scene.animations().size() == 1);
    CHECK(scene.animations()[0].duration == 2);
    const auto centre_at = [&](const std::optional<Pose>& pose) {
        scene.set_pose(pose);
        const Box box = scene.bounds().value();
        return (box.low.x + box.high.x) / 2;
    };
    const Values at_rest = rendered(scene);
    const double start = centre_at(Pose{}), end = centre_at(Pose{.time = 2, .animation = "slide"});
    CHECK(end != Approx(start));
    CHECK(centre_at(Pose{.time = 0.5}) == Approx(0.75 * start + 0.25 * end));
    CHECK(rendered(scene) != at_rest);

    // At half the frame rate, a frame's step is twice as long.
    const RenderSettings settings{.width = 48, .height = 32, .samples = 1, .aovs = {"motion"}};
    const auto step_at = [&](double fps) {
        scene.set_pose(Pose{.time = 1, .fps = fps});
        return std::ranges::max(rendered(scene, "forward.u", settings));
    };
    CHECK(step_at(100) > 0);
    CHECK(step_at(50) == Approx(2 * step_at(100)).epsilon(0.05));

    CHECK(centre_at(std::nullopt) == 0);
    CHECK(rendered(scene) == at_rest);
}

TEST_CASE("a bad value is an input error, and changes nothing") {
    Scene scene = seen_from_above();
    const MaterialId lamp = scene.add_material("lamp", glowing(1));
    const Mesh plane = Mesh::plane(10, 10);
    const ObjectId floor = scene.add_mesh("floor", plane, lamp);
    const Bitmap white{1, 1, 1, Values{1}};
    const std::vector<Vec3> corners(3);
    const Transform broken = Transform::translation({NAN, 0, 0});
    Material material = glowing(1);
    Scene moved;
    const Scene taker = std::move(moved);

    const std::vector<std::function<void()>> calls{
        [&] {
            const Mesh mesh{{.positions = corners, .triangles = {{0, 1, 3}}}};
        },
        [&] {
            const Mesh mesh{{.positions = corners, .triangles = {{0, 1, 2}}, .normals = {{0, 1, 0}}}};
        },
        [&] {
            const Mesh mesh{{.positions = {{0, INFINITY, 0}}}};
        },
        [&] { Mesh::sphere(-1); },
        [&] {
            const Bitmap bitmap{2, 2, 3, Values(11)};
        },
        [&] {
            const Bitmap bitmap{-1, -1, 1, Values(1)};
        },
        [&] {
            const Bitmap bitmap{1, 1, 5, Values(5)};
        },
        [&] {
            const Bitmap bitmap{1, 1, 1, Values{NAN}};
        },
        [&] {
            Transform::look_at({1, 2, 3}, {1, 2, 3});
        },
        [&] { Transform::rotation({}, 90); },
        [&] { material.set("colour", 1); },
        [&] { material.set("emission", -1); },
        [&] {
            material.set("roughness", {0, 1, 0});
        },
        [&] { material.set("emission", NAN); },
        [&] { material.set_texture("emission", {.bitmap = white, .uv_rotation = NAN}); },
        [&] { material.set_texture("emission", {.bitmap = white, .wrap_u = Wrap{9}}); },
        [&] { material.set_interior(Medium{.anisotropy = 2}); },
        [&] { material.set_flag(MaterialFlag{-1}); },
        [&] { scene.add_mesh("a", plane, MaterialId{2}); },
        [&] { scene.add_mesh("a", plane, lamp, broken); },
        [&] { scene.add_group("a", {}, ObjectId{2}); },
        [&] { scene.add_light("a", {.intensity = -1}); },
        [&] { scene.add_light("a", {.type = LightType{6}}); },
        [&] { scene.add_light("a", {.inner_angle = 50}); },
        [&] { scene.add_camera("a", {.fov = 180}); },
        [&] { scene.set_transform(floor, broken); },
        [&] { scene.set_hidden(ObjectId{2}, true); },
        [&] { scene.assign_material(floor, MaterialId{2}); },
        [&] { scene.set_view(floor); },
        [&] {
            scene.set_sky(Sky{.color = {-1, 0, 0}});
        },
        [&] { scene.set_sky(Sky{.daylight = Daylight{.turbidity = 0}}); },
        [&] { scene.set_pose(Pose{.time = NAN}); },
        [&] { scene.set_pose(Pose{.animation = "walk"}); },
        [&] { scene.set_pose(Pose{.fps = 0}); },
        [&] { shared_renderer().render(scene, {.filter = PixelFilter{3}}); },
        [&] { shared_renderer().render(moved, small); }, // NOLINT(bugprone-use-after-move)
    };
    for (std::size_t i = 0; i < calls.size(); ++i) {
        CAPTURE(i);
        CHECK(failure_of(calls[i]) == ErrorKind::input);
    }
    CHECK(scene.objects().size() == 2);
    CHECK(material.value("emission") == Vec3{1, 1, 1});
    CHECK(is_everywhere(rendered(scene), 1));
    CHECK(is_everywhere(rendered(taker), 0));
}
