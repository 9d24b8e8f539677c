#include <random>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "import/scene_file/save.h"
#include "importing.h"
#include "scene/ground.h"
#include "scene/input_map.h"
#include "scene/staging.h"
#include "scene/studio.h"
#include "support/segment_bytes.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;

namespace {

namespace fs = std::filesystem;

/// Everything that kernels read, and the IDs: equal ones give equal pixels.
std::string compiled_bytes(const Scene& scene) {
    const auto compiled = SceneController{}.compile(scene);
    std::string bytes =
        fmt::format("{} {} {}", compiled->brightest, compiled->needs_full_shading, compiled->graphs.outputs);
    bytes.append(reinterpret_cast<const char*>(&compiled->layout), sizeof compiled->layout);
    for (const Segments& buffer : compiled->buffers) {
        for (const Segment& segment : buffer) bytes += test::segment_bytes(segment);
    }
    for (const auto* list : {&compiled->objects, &compiled->meshes, &compiled->materials, &compiled->groups}) {
        for (const Identity& identity : *list) bytes += fmt::format("{}={}", identity.name, identity.id);
    }
    return bytes;
}

/// Three triangles. Names are repeated or missing, and the texture and the lamp are shared.
constexpr std::string_view model = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 3, 4, 5]}],
  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}},
  "nodes": [{"name": "a/b", "mesh": 0, "children": [1, 2]}, {"name": "leg", "mesh": 1, "translation": [1, 0, 0]},
    {"name": "leg", "mesh": 2, "translation": [2, 0, 0]}, {"camera": 0, "translation": [0, 1, 5]},
    {"translation": [0, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
    {"translation": [1, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
  "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 1, "aspectRatio": 2}}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
    {"primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}, {"primitives": [{"attributes": {"POSITION": 0}}]}],
  "materials": [{"name": "Paint"}, {"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
  "textures": [{"source": 0}], "images": [{"uri": "wood.png"}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

struct Saving : Importing {
    Saving() {
        write_png("parts/wood.png", {1, 2, 3});
        write_png("maps/new.png", {9, 8, 7});
        fs::create_directory(scratch / "out");
        open(scratch.write("parts/model.gltf", model));
    }

    void open(const fs::path& path) {
        source = path;
        const ImportedScene imported = import_scene(source, options);
        edited = {imported.scene, imported.settings, imported.exposure.value_or(0)};
    }

    /// Returns the text, having checked that it gives the edited scene without any option.
    std::string save(const fs::path& target) {
        save_scene_file(target, source, options, edited);
        std::string text = read_file(target);
        INFO(text);
        loaded = import_scene(target, {.strict = true});
        const bool is_same = compiled_bytes(loaded.scene) == compiled_bytes(scene);
        CHECK(is_same);
        return text;
    }
    std::string save() { return save(scratch / "out/edited.json"); }

    Node& node_with_mesh(std::uint32_t mesh) { return *std::ranges::find(scene.nodes, mesh, &Node::mesh); }

    fs::path source;
    EditedScene edited;
    Scene& scene = edited.scene;
    ImportedScene loaded;
};

} // namespace

TEST_CASE_METHOD(Saving, "a saved file names its source by a relative path, and holds only what differs") {
    scene.materials[1].inputs[Input::base_color].factor = {0.1f, 0.2f, 0.3f};
    node_with_mesh(2).transform[3].y = 0.25;
    // The model's lamps leave it dark, and it would get the studio unless the file says that its sky is black.
    CHECK(nlohmann::ordered_json::parse(save()) == nlohmann::ordered_json::parse(R"({
  "version": 1,
  "include": "../parts/model.gltf",
  "edits": {
    "render": {"size": [1280, 720]},
    "sky": {"color": 0},
    "objects": {"/a\\/b/leg[1]": {"position": [2, 0.25, 0]}},
    "materials": {"Paint[1]": {"base_color": {"factor": [0.1, 0.2, 0.3]}}}
  }
}
)"));
}

TEST_CASE_METHOD(Saving, "any number in an edit survives saving to the bit") {
    std::mt19937 random{GENERATE(range(0U, 12U))};
    const auto any = [&] { return std::uniform_real_distribution<float>{0.01f, 1}(random); };
    const auto triple = [&] { return vec3{any(), any(), any()}; };
    const auto colour = [&] { return to_public(triple()); };
    for (Node& node : scene.nodes) {
        for (int i = 0; i < 12; ++i) node.transform[i / 3][i % 3] += any() / 7.0;
        if (!node.light) continue;
        const auto type = static_cast<LightType>(random() % 6);
        node.light = scene.lights.size();
        scene.lights.push_back(
            {type, colour(), any(), any(), {any(), any()}, any(), 1 + any(), any(), random() % 2 == 0, "key"});
    }
    scene.cameras[0] = {static_cast<Projection>(random() % 3), any(), any(), any(), any(), {any(), any()}};
    for (Material* material : {&scene.materials.front(), &scene.default_material}) {
        for (const InputInfo& input : material_inputs)
            material->set(input.input, input.kind == InputKind::scalar ? vec3{any()} : triple());
        material->interior = Medium{colour(), colour(), any()};
        material->subsurface_radius = triple();
    }
    Texture& texture = scene.materials[1].inputs[Input::base_color].texture.value();
    texture.transform = {any(), any(), any(), any(), any(), any()};
    texture.wrap_v = Wrap::mirror;
    scene.sky = Sky{.color = colour(), .rotation = 9 * any()};
    if (random() % 6 == 0) scene.sky->daylight = Daylight{colour(), 1 + any(), colour()};
    scene.fog = Fog{{colour(), colour(), any()}, to_public(Bounds{-triple(), triple()})};
    save();
}

TEST_CASE_METHOD(Saving, "what staging adds is saved: a camera, the ground and a sky") {
    aim_camera(scene, {.look_from = Point{3, 2, 4}, .fov = 30, .aperture_radius = 0.01f}, 1.5);
    REQUIRE(add_shadow_ground(scene));
    scene.sky = studio_sky();
    CHECK_THAT(save(), Contains(R"("studio": true)"));
    scene.sky->map = handle_of(import_sky_map(scratch / "maps/new.png", options));
    CHECK_THAT(save(), Contains(R"("map": "../maps/new.png")"));
}

TEST_CASE_METHOD(Saving, "the product studio is saved, with its fading ground") {
    aim_camera(scene, {.elevation = 30}, 1.5);
    scene.sky = studio_sky(Studio::product);
    REQUIRE(add_shadow_ground(scene));
    CHECK_THAT(save(), Contains(R"("studio": "product")") && Contains("opacities"));
}

TEST_CASE_METHOD(Saving, "a scene left with a token lamp is saved with a black sky, so that it gets no studio") {
    for (Light& lamp : scene.lights) set_emission(lamp, vec3{1e-9f});
    save_scene_file(scratch / "dim.json", source, options, edited);
    CHECK(import_scene(scratch / "dim.json", {}).scene.sky.value().color == Vec3{});
}

TEST_CASE_METHOD(Saving, "a scene left without light is saved with a black sky, so that it gets no studio") {
    for (Node& node : scene.nodes) node.light.reset();
    save_scene_file(scratch / "dark.json", source, options, edited);
    CHECK(import_scene(scratch / "dark.json", {}).scene.sky.value().color == Vec3{});
}

TEST_CASE_METHOD(Saving, "graphs, moved textures, new materials and removed meshes are saved") {
    const Texture wood = scene.materials[1].source(Input::base_color).texture.value();
    engine::InputMap graph;
    const int noise = graph.add(MapOp::noise);
    const int texel = graph.add({.op = MapOp::texture, .name = "#1", .texture = wood, .part = TexelPart::g});
    graph.add(MapOp::lerp, {noise, texel, noise});
    for (int i = 0; i < 220; ++i) graph.add(MapOp::abs, {graph.output});
    scene.materials[0].inputs[Input::base_color] = {.factor = vec3{3},
                                                    .graph = std::make_shared<engine::InputMap>(graph)};
    scene.materials[0].unlit = true;
    scene.materials[1].inputs.erase(Input::metallic);
    scene.materials[1].inputs[Input::normal] = {vec3{2}, wood, TexelPart::bump};

    Material added{"Paint"};
    added.inputs[Input::opacity] = {.texture = Texture{import_sky_map(scratch / "maps/new.png", options)}};
    scene.meshes[2].parts[0].material = scene.materials.size();
    scene.materials.push_back(added);
    CHECK_THAT(save(), Contains(R"("image": "wood.png")") && Contains(R"("../maps/new.png")"));
    node_with_mesh(0).mesh.reset();
    save();
}

TEST_CASE_METHOD(Saving, "copies of a model's objects name its meshes, under old or new parents") {
    const auto add = [&](const char* name, std::optional<std::uint32_t> parent, std::optional<std::uint32_t> mesh) {
        scene.nodes.push_back({.name = name, .parent = parent, .mesh = mesh});
        scene.nodes.back().transform[3].z = -1.0 * static_cast<double>(scene.nodes.size());
        return static_cast<std::uint32_t>(scene.nodes.size() - 1);
    };
    add("leg", 0, 1);
    const std::uint32_t group = add("pair", {}, {});
    add("leg", group, 2);
    scene.meshes.push_back(scene.meshes[1]);
    scene.meshes.back().parts[0].material = 0;
    add("leg", group, 3);
    CHECK_THAT(save(), Contains(R"("parent": 1)") && Contains("new_meshes") && !Contains("positions"));

    // One of the two objects that shared a mesh now has other materials.
    open(scratch / "out/edited.json");
    scene.meshes.push_back(scene.meshes[2]);
    scene.meshes.back().parts[0].material = 1;
    node_with_mesh(2).mesh = scene.meshes.size() - 1;
    save(scratch / "again.json");
    save(source);
}

TEST_CASE_METHOD(Saving, "wrong edits of meshes and parents are refused by their place") {
    const auto load = [&](std::string_view edits) {
        const std::string text = fmt::format(R"({{"version": 1, "include": "parts/model.gltf", "edits": {}}})", edits);
        import_scene(scratch.write("wrong.json", text), {});
    };
    CHECK_THROWS_WITH(load(R"({"new_objects": [{"parent": 0}]})"), Contains("new_objects[0].parent"));
    CHECK_THROWS_WITH(load(R"({"new_objects": [{}, {"parent": 1}]})"), Contains("new_objects[1].parent"));
    CHECK_THROWS_WITH(load(R"({"new_objects": [{"mesh": "wheel"}]})"), Contains(R"(mesh: there is no "wheel")"));
    CHECK_THROWS_WITH(load(R"({"new_meshes": [{"copy": "[0]"}]})"), Contains("a material for each of its 1 parts"));
    CHECK_THROWS_WITH(load(R"({"meshes": {"[0]": [{"variants": {"red": "Paint[0]"}}]}})"), Contains(R"(no "red")"));
    CHECK_THROWS_WITH(load(R"({"render": {"variant": "red"}})"), Contains("there are no variants"));
}

TEST_CASE_METHOD(Saving, "settings and import options are saved") {
    options.scale = 0.01;
    options.up = Axis::z;
    open(scratch.write("parts/old.obj", "o caf\xe9\x1b\nv 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3"));
    node_with_mesh(0).transform[3].x = 1;
    node_with_mesh(0).category = "cup";
    scene.sky = Sky{};
    aim_camera(scene, {}, 1);
    edited.settings = {.width = 3,
                       .height = 4,
                       .crop = Window{0, 1, 2, 3},
                       .samples = 5,
                       .time_limit = 0.1,
                       .seed = 4000000000,
                       .clamp = 0.3f,
                       .aovs = {"depth"},
                       .depth_miss = HUGE_VALF,
                       .denoiser = Denoiser::oidn,
                       .clamp_indirect = 4,
                       .filter_glossy = 0.5f};
    edited.exposure = -0.7f;
    edited.tonemap = Tonemap::aces;
    CHECK_THAT(save(), Contains("\n  \"import\": {\n    \"up\": \"z\",\n    \"scale\": 0.01\n  },\n"));
    const RenderSettings& settings = loaded.settings;
    CHECK((settings.width == 3 && settings.crop == Window{0, 1, 2, 3} && settings.samples == 5));
    CHECK((settings.time_limit == 0.1 && settings.seed == 4000000000 && settings.clamp == 0.3f));
    CHECK((settings.clamp_indirect == 4 && settings.filter_glossy == 0.5f));
    CHECK((settings.aovs.at(0) == "depth" && settings.depth_miss == HUGE_VALF && settings.denoiser == Denoiser::oidn));
    CHECK((loaded.exposure == -0.7f && loaded.tonemap == "aces"));
    CHECK(std::ranges::count(loaded.scene.nodes, "cup", &Node::category) == 1);
}

TEST_CASE_METHOD(Saving, "saving over the source keeps its text and its earlier edits, and does not grow") {
    const std::string start = "// My \"room\" {\r\n{\"version\": 1, \"render\": {\"clamp\": 2, \"size\": [8, 8]},\r\n"
                              "  \"objects\": [{\"model\": \"parts\\model.gltf\"}, /* spare */ ]";
    open(scratch.write("room.json", start + " // The end }\r\n}\r\n"));
    scene.materials[0].inputs[Input::roughness] = {.texture =
                                                       Texture{import_sky_map(scratch / "maps/new.png", options)}};
    edited.settings.clamp.reset();
    aim_camera(scene, {.fov = to_degrees(0.3f)}, 1);
    const std::string first = save(source);
    CHECK_THAT(first, Catch::StartsWith(start + ", // The end }\r\n"));
    CHECK_FALSE(loaded.settings.clamp);
    CHECK(save(source) == first);

    open(source);
    CHECK(save(source) == first);
    scene.cameras.back().fov = to_degrees(0.4f);
    save(source);
    CHECK(loaded.scene.nodes.size() == scene.nodes.size());
    CHECK_THAT(save(), Contains(R"("edits": {})"));
}

TEST_CASE_METHOD(Saving, "a save that cannot be exact is refused, and the target stays") {
    const fs::path target = scratch / "out/edited.json";
    const std::string text = save();
    const auto again = [&] { save_scene_file(target, source, options, edited); };
    SECTION("changed geometry") {
        auto moved = std::make_shared<Geometry>(first_geometry(scene));
        moved->positions[0].x = 7;
        scene.meshes[0].parts[0].geometry = moved;
        CHECK_THROWS_WITH(again(), Contains("changed geometry"));
    }
    SECTION("a source that has changed") {
        scene.nodes[0].name = "older";
        CHECK_THROWS_WITH(again(), Contains("reload"));
    }
    SECTION("a value that no file may hold") {
        scene.materials[0].priority = 1000;
        CHECK_THROWS_WITH(again(), Contains("priority"));
    }
    SECTION("a target that the source includes") {
        open(scratch.write("outer.json", R"({"version": 1, "include": "out/edited.json"})"));
        CHECK_THROWS_WITH(again(), Contains("is made from it"));
    }
    CHECK(read_file(target) == text);
    CHECK_THROWS_WITH(save_scene_file(scratch / "parts/model.gltf", source, options, edited), Contains(".json"));
}
