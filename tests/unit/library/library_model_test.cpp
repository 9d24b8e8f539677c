// Everything that a file can hold, built and read back through the public API.

#include "unit/library/library_support.h"

#include <cmath>
#include <filesystem>
#include <random>

#include "angara/volume.h"

using namespace angara;
using namespace angara::test;

namespace {

using Values = std::vector<float>;

/// A camera that looks down on the floor from x = -1.5 to 1.5, and from z = -1 at the top to 1.
Scene stage() {
    Scene scene;
    scene.add_camera("above", {.projection = Projection::orthographic}, Transform::look_at({0, 5, 0}, {0, 0, 0}));
    return scene;
}

/// The middle of the left and of the right half.
Values halves(const Scene& scene) {
    const Values values = rendered(scene);
    return {std::round(values[4 * 12 + 2] * 1000) / 1000, std::round(values[4 * 12 + 9] * 1000) / 1000};
}

const Transform left = Transform::translation({-0.75, 0, 0}), right = Transform::translation({0.75, 0, 0});

/// From x to x + 1.5, with all UVs of the first set at (0.25, 0) and of the second at (0.75, 0).
Mesh card(float x) {
    const std::array<Vec3, 4> positions{{{x, 0, -1}, {x + 1.5f, 0, -1}, {x, 0, 1}, {x + 1.5f, 0, 1}}};
    const std::array<std::array<std::uint32_t, 3>, 2> triangles{{{0, 2, 1}, {1, 2, 3}}};
    const std::vector<Vec2> first(4, {0.25f, 0}), second(4, {0.75f, 0});
    return Mesh::from_view({.positions = positions, .triangles = triangles, .uvs = first, .second_uvs = second});
}

Material rebuilt(const Material& own) {
    Material material;
    material.set_surface(own.surface());
    for (const std::string& input : own.surface() ? std::vector<std::string>{} : own.inputs()) {
        if (const auto value = own.value(input)) material.set(input, *value);
        if (const auto texture = own.texture(input)) material.set_texture(input, *texture);
        if (const auto map = own.input_map(input)) material.set_input_map(input, *map);
    }
    for (const MaterialFlag flag :
         {MaterialFlag::double_sided, MaterialFlag::unlit, MaterialFlag::holdout, MaterialFlag::shadow_catcher,
          MaterialFlag::refracts_alone, MaterialFlag::shadows_bumps})
        material.set_flag(flag, own.flag(flag));
    material.set_alpha_cutoff(own.alpha_cutoff()).set_alpha_mode(own.alpha_mode()).set_interior(own.interior());
    return material.set_priority(own.priority())
        .set_subsurface_radius(own.subsurface_radius())
        .set_volume(own.volume())
        .set_light_group(own.light_group());
}

/// From what the getters give. Nothing was removed from `own`, so the IDs are the same.
Scene rebuilt(const Scene& own) {
    Scene scene;
    scene.set_material({}, rebuilt(own.material({})));
    for (const auto& [id, name] : own.materials()) {
        if (id != MaterialId{}) scene.add_material(own.material_name(id), rebuilt(own.material(id)));
    }
    for (const std::string& variant : own.variants()) scene.add_variant(variant);
    for (const ObjectDescription& object : own.objects()) {
        const ObjectId id = scene.add_group(object.name, own.transform(object.id), object.parent);
        scene.set_mesh_parts(id, own.mesh_parts(id));
        scene.set_instances(id, own.instances(id));
        scene.set_visibility(id, own.visibility(id));
        scene.set_attributes(id, own.attributes(id));
        for (const Decal& decal : own.decals(id)) scene.add_decal(id, decal);
        scene.set_moving(id, own.is_moving(id));
        if (const auto light = own.light(id)) scene.set_light(id, *light);
        if (const auto camera = own.camera(id)) scene.set_camera(id, *camera);
    }
    for (const ObjectDescription& object : own.objects()) scene.set_deformer(object.id, own.deformer(object.id));
    for (const AnimationDescription& each : own.animations()) scene.add_animation(own.animation(each.name));
    scene.set_view(own.view());
    scene.set_sky(own.sky());
    scene.set_fog(own.fog());
    scene.set_pose(own.pose());
    return scene;
}

} // namespace

TEST_CASE("a scene that is rebuilt from its getters renders the same bits") {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator{ANGARA_SOURCE_DIR "/scenes/regression"}) {
        if (entry.path().extension() != ".json" && entry.path().extension() != ".gltf") continue;
        CAPTURE(entry.path());
        Scene scene = Scene::load(entry.path());
        scene.set_pose(Pose{.time = 0.7});
        CHECK(rendered(rebuilt(scene)) == rendered(scene));
        ++count;
    }
    CHECK(count > 5);
}

TEST_CASE("each part of a mesh has its own material, variant and UV set") {
    Texture texture{.bitmap = {2, 1, 1, std::vector<std::uint16_t>{0, 65535}},
                    .filter = TextureFilter::nearest,
                    .offset = Vec3{2, 2, 2}};
    Scene scene = stage();
    const MaterialId first = scene.add_material("first", glowing(0).set_texture("emission", texture));
    texture.uv_set = 1;
    const MaterialId second = scene.add_material("second", glowing(0).set_texture("emission", texture));
    scene.add_variant("swapped");
    const ObjectId cards = scene.add_group("cards");
    scene.set_mesh_parts(cards, {{card(-1.5f), first, {{"swapped", second}}}, {card(0), second, {{"swapped", first}}}});
    CHECK(halves(scene) == Values{2, 3});
    scene.set_variant("swapped");
    CHECK(halves(scene) == Values{3, 2});
    CHECK(scene.mesh_parts(cards).at(1).mesh.view().second_uvs[3] == Vec2{0.75f, 0});
    CHECK(std::get<1>(scene.material(first).texture("emission").value().bitmap.samples())[1] == 65535);
}

TEST_CASE("an input map from memory computes its input") {
    InputMap map;
    const int x = map.add({.kind = "shuffle", .operands = {{"a", map.add({"position"})}}, .shuffle = {0, 0, 0}});
    map.add({"select",
             {{"a", map.add_constant(0.25f)},
              {"b", map.add_constant(0.75f)},
              {"t", x},
              {"threshold", map.add_constant(0)}}});
    Scene scene = stage();
    const Material material = Material{}.set_input_map("base_color", map).set_flag(MaterialFlag::unlit);
    scene.add_mesh("floor", Mesh::plane(3, 2), scene.add_material("split", material));
    CHECK(halves(scene) == Values{0.25f, 0.75f});
}

TEST_CASE("fog from memory obeys Beer's law") {
    Scene scene = stage();
    scene.add_mesh("floor", Mesh::plane(3, 2), scene.add_material("lamp", glowing(1)));
    scene.set_fog(Fog{{.absorption = {0.5f, 0.5f, 0.5f}}, Box{{0, 1, -2}, {2, 3, 2}}});
    CHECK(halves(scene) == Values{1, 0.368f});
}

TEST_CASE("each of an array of instances moves alone, and is found by its ID") {
    Scene scene = stage();
    const ObjectId tiles = scene.add_mesh("tile", Mesh::plane(1.5f, 2), scene.add_material("lamp", glowing(1)));
    scene.set_instances(tiles, std::array{left, left});
    CHECK(halves(scene) == Values{1, 0});
    scene.set_instance(tiles, 1, right);
    CHECK(halves(scene) == Values{1, 1});

    const RenderSettings settings{.width = 12, .height = 8, .samples = 1, .aovs = {"object-id", "material-id"}};
    const ObjectAovId second = scene.object_aov_ids().at(1);
    CHECK((second.object == tiles && second.instance == 1));
    CHECK(rendered(scene, "object-id.id", settings)[4 * 12 + 9] == static_cast<float>(second.value));
    CHECK(rendered(scene, "material-id.id", settings)[0] ==
          static_cast<float>(scene.material_aov_ids().at(MaterialId{1})));
}

TEST_CASE("keyframes move objects, joints, morph targets and materials") {
    Scene scene = stage();
    const MaterialId lamp = scene.add_material("lamp", glowing(1));
    const ObjectId sheet = scene.add_mesh("sheet", card(-1.5f), lamp), bone = scene.add_group("bone");
    AnimationChannel move{.object = sheet, .track = {{0, 2}, {0, 0, 0, 3, 0, 0}}};
    SECTION("an object") {}
    SECTION("a joint") {
        const Influences all{{4, {0, 0, 0, 0}}, {4, {1, 0, 0, 0}}};
        scene.set_deformer(sheet, Deformer{.parts = {{.influences = {all}}}, .joints = {{bone}}});
        move.object = bone;
        CHECK(failure_of([&] { scene.remove_object(bone); }) == ErrorKind::input);
    }
    SECTION("a morph target") {
        scene.set_deformer(sheet, Deformer{.parts = {{.targets = {{.positions = {4, {3, 0, 0}}}}}}});
        move = {Animated::weights, sheet, {{0, 2}, {0, 1}}};
    }
    scene.add_animation(
        {"go", {move, {.what = Animated::input, .track = {{0, 2}, {1, 5}}, .material = lamp, .input = "emission"}}});
    // The indices of everything that the animation drives change.
    scene.remove_object(scene.view().value());
    scene.add_scene("stage", stage());
    scene.set_view(scene.find_object("above"));

    CHECK(halves(scene) == Values{1, 0});
    scene.set_pose(Pose{.time = 1, .animation = "go"});
    CHECK(halves(scene) == Values{0, 3});
    CHECK(halves(rebuilt([&] {
              Scene outer = stage();
              outer.add_material("unused", {});
              outer.add_scene("inner", scene);
              outer.set_pose(scene.pose());
              return outer;
          }())) == Values{0, 3});
    scene.remove_animation("go");
    CHECK(halves(scene) == Values{1, 0});
}

TEST_CASE("copies of a placed scene share their materials and meshes") {
    Scene model;
    model.add_mesh("tile", Mesh::plane(1.5f, 2), model.add_material("lamp", glowing(2)));
    model.set_hidden(model.add_mesh("lid", Mesh::plane(9, 9), {}, Transform::translation({0, 1, 0})), true);
    Scene scene = stage();
    const ObjectId first = scene.add_scene("first", model, left);
    scene.add_scene("second", model, right);
    CHECK(halves(scene) == Values{2, 2});
    CHECK(scene.materials().size() == 2);
    scene.set_mesh_name(scene.find_object("/first/tile"), "slab");
    CHECK(scene.mesh_name(scene.find_object("/second/tile")) == "slab");
    CHECK(scene.world_transform(scene.find_object("/second/tile")) == right);

    scene.remove_object(first);
    CHECK(halves(scene) == Values{0, 2});
    scene.add_scene("itself", scene, left * left);
    CHECK(halves(scene) == Values{2, 2});
    scene.remove_material(scene.find_material("lamp"));
    CHECK(halves(scene) == Values{0, 0});
}

TEST_CASE("IDs stay with their objects and materials through any removals") {
    std::mt19937 random{7}; // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const Mesh mesh = Mesh::plane(1, 1);
    Scene scene;
    std::map<ObjectId, std::pair<std::string, MaterialId>> objects;
    std::vector<ObjectId> gone;
    for (int step = 0; step < 300; ++step) {
        const std::string name = std::to_string(step);
        const auto any = [&] { return std::next(objects.begin(), random() % objects.size())->first; };
        if (objects.size() < 3 || random() % 3 != 0) {
            const MaterialId material = scene.add_material(name, {});
            const auto parent = objects.empty() || random() % 2 == 0 ? std::nullopt : std::optional{any()};
            objects[scene.add_mesh(name, mesh, material, {}, parent)] = {name, material};
        } else {
            std::vector doomed{any()};
            for (std::size_t i = 0; i < doomed.size(); ++i)
                std::ranges::copy(scene.children(doomed[i]), std::back_inserter(doomed));
            scene.remove_material(objects[doomed[0]].second);
            scene.remove_object(doomed[0]);
            for (const ObjectId id : doomed) objects.erase(id);
            gone.insert(gone.end(), doomed.begin(), doomed.end());
        }
    }
    REQUIRE(scene.objects().size() == objects.size());
    for (const auto& [id, made] : objects) {
        CHECK(scene.find_object(made.first) == id);
        CHECK(scene.mesh_parts(id).at(0).material == made.second);
        CHECK(scene.material_name(made.second) == made.first);
    }
    for (const ObjectId id : gone) CHECK(failure_of([&] { scene.transform(id); }) == ErrorKind::input);
}

TEST_CASE("a bad graph, track, deformer or part is an input error, and changes nothing") {
    Scene scene = stage();
    const MaterialId lamp = scene.add_material("lamp", glowing(1));
    const ObjectId sheet = scene.add_mesh("sheet", card(-1.5f), lamp);
    const auto feeding = [](const MapNode& node) { return [=] { Material{}.set_input_map("roughness", {{node}}); }; };
    const auto playing = [&](Animated what, const Track& track) {
        return [=, &scene] { scene.add_animation({"bad", {{what, sheet, track}}}); };
    };
    const auto deforming = [&](const PartDeformer& part) {
        return [=, &scene] { scene.set_deformer(sheet, Deformer{{part}, {}, {{sheet}}}); };
    };
    const std::vector<std::function<void()>> calls{
        feeding({"nosie"}),
        feeding({"abs"}),
        feeding({"abs", {{"a", 0}}}),
        feeding({"abs", {{"b", 0}}}),
        feeding({"texture"}),
        playing(Animated::translation, {}),
        playing(Animated::translation, {{1, 0}, {0, 0, 0, 0, 0, 0}}),
        playing(Animated::translation, {{0}, {0, NAN, 0}}),
        playing(Animated::rotation, {{0}, {0, 0, 0}}),
        playing(Animated::fov, {{0}, {30}}),
        playing(Animated::input, {{0}, {1}}),
        deforming({.targets = {{.positions = {3, Vec3{}}}}}),
        deforming({.influences = {{{4, {1, 0, 0, 0}}, {4, {1, 0, 0, 0}}}}}),
        [&] { scene.set_deformer(sheet, Deformer{}); },
        [&] {
            scene.set_mesh_parts(sheet, {{card(0), lamp, {{"winter", lamp}}}});
        },
        [&] { scene.set_instance(sheet, 0, right); },
        [&] {
            scene.set_instances(sheet, std::array{right, Transform::scale(1, NAN, 1)});
        },
        [&] { scene.set_fog(Fog{{.anisotropy = 2}}); },
        [&] { scene.remove_material({}); },
        [&] { scene.remove_animation("bad"); },
    };
    for (std::size_t i = 0; i < calls.size(); ++i) {
        CAPTURE(i);
        CHECK(failure_of(calls[i]) == ErrorKind::input);
    }
    CHECK(scene.animations().empty());
    CHECK(halves(scene) == Values{1, 0});
}

TEST_CASE("every field of a material is reached by its name") {
    Material material;
    material.set_field("priority", 3.0).set_field("alpha_mode", "mask").set_field("unlit", true);
    CHECK((material.priority() == 3 && material.alpha_mode() == AlphaMode::mask && material.flag(MaterialFlag::unlit)));
    material.set_subsurface_radius({1, 2, 3});
    CHECK(material.field("subsurface_radius") == FieldValue{std::vector<double>{1, 2, 3}});

    CHECK_THROWS_AS(material.set_field("priority", 101.0), Error);
    CHECK_THROWS_AS(material.set_field("alpha_cutoff", 1e300), Error);
    CHECK_THROWS_AS(material.set_field("unlit", 1.0), Error);
    CHECK_THROWS_AS(material.field("roughness"), Error);
    CHECK(material.priority() == 3);
    const std::vector<FieldInfo> rows = Material::fields();
    CHECK(find_field(rows, "priority").range.high == 100);
}

TEST_CASE("a renderer that has followed many edits gives the pixels of a new one") {
    std::mt19937 random{3}; // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto any_place = [&] {
        const auto coordinate = [&] { return static_cast<double>(random() % 16) / 8 - 1; };
        return Transform::translation({coordinate(), coordinate(), coordinate()});
    };
    Scene scene = stage();
    scene.set_sky(Sky{});
    const MaterialId paint = scene.add_material("paint", {});
    const ObjectId boxes = scene.add_mesh("boxes", Mesh::box({0.25f, 0.25f, 0.25f}), paint);
    std::vector<Transform> places(400);
    std::ranges::generate(places, any_place);
    scene.set_instances(boxes, places);
    const RenderSettings settings{.width = 48, .height = 32, .samples = 2, .aovs = {"object-id"}};
    const Values first = rendered(scene, "R", settings);

    for (int step = 0; step < 30; ++step) {
        scene.set_instance(boxes, random() % places.size(), any_place());
        scene.set_material(paint, Material{}.set("roughness", static_cast<float>(step) / 32));
        rendered(scene);
    }
    const Image fresh = Renderer{}.render(scene, settings).value();
    for (const char* channel : {"R", "object-id.id"})
        CHECK(std::ranges::equal(rendered(scene, channel, settings), fresh.channel(channel)));
    CHECK(rendered(scene, "R", settings) != first);
}
