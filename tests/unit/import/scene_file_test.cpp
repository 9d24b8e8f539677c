#include <numbers>
#include <set>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "import/scene_file/vocabulary.h"
#include "importing.h"
#include "scene/node_table.h"
#include "scene/pose.h"
#include "scene/variants.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;

namespace {

constexpr float pi = std::numbers::pi_v<float>;

struct SceneFile : Importing {
    SceneFile() {
        scratch.write("parts/chair.mtl", "newmtl Seat\nKd 1 0 0\nnewmtl Legs\nKd 0 1 0\n");
        scratch.write("parts/chair.obj",
                      "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Seat\nf 1 2 3\nusemtl Legs\nf 3 2 1");
        write_png("wood.png", {1, 2, 3});
    }

    ImportedScene load(const std::string& members) const {
        return import_file("room.json", R"({"version": 1, )" + members + "}");
    }
    Scene objects(const std::string& list) const { return load(R"("objects": [)" + list + "]").scene; }
    Material material(const std::string& members, const std::string& maps = "") const {
        return load(R"("default_material": {)" + members + R"(}, "maps": {)" + maps + "}").scene.default_material;
    }
};

vec3 axis(const Scene& scene, std::size_t node, int column) { return world_transforms(scene).at(node)[column]; }

} // namespace

TEST_CASE("the schema has exactly the keys and choices that the parser takes") {
    const auto definitions = nlohmann::json::parse(read_file(ANGARA_SOURCE_DIR "/docs/scene.schema.json")).at("$defs");
    std::map<std::string, std::set<std::string>> in_schema, in_parser;
    for (const auto& [kind, definition] : definitions.items()) {
        if (definition.contains("enum")) in_schema[kind] = definition["enum"].get<std::set<std::string>>();
        if (!definition.contains("additionalProperties")) continue;
        for (const auto& property : definition.at("properties").items()) in_schema[kind].insert(property.key());
    }
    for (const auto& [kind, names] : scene_file::vocabulary()) {
        for (const std::string_view name : names) in_parser[kind].emplace(name);
        INFO(kind);
        CHECK(in_schema[kind] == in_parser[kind]);
    }
    CHECK(in_schema.size() == in_parser.size());
}

TEST_CASE("the scenes that come with Angara load without a warning") {
    for (const char* name : {"/scenes/demo.json", "/scenes/showcase.json"}) {
        CHECK(import_scene(std::string{ANGARA_SOURCE_DIR} + name, {.strict = true}).scene.view);
    }
}

TEST_CASE_METHOD(SceneFile, "scene file: settings, sky and fog") {
    const ImportedScene imported = load(R"(// A comment.
        "render": {"size": [64, 32], "spp": 7, "seed": 4000000000, "max_bounces": 0, "clamp": 5, "filter": "box",
                   "time_limit": 2, "transparent": true, "exposure": -1, "tonemap": "agx", "camera": "top"},
        "sky": {"color": "#ff8000", "intensity": 2, "rotation": 90, "daylight": {"sun_direction": [0, 5, 0], "turbidity": 4}},
        "fog": {"scattering": 0.5, "color": 0.25, "distance": 2, "bounds": [[1, 0, 0], [0, 2, 3]]},
        "objects": [{"name": "side", "camera": {}}, {"name": "top", "camera": {"projection": "equirectangular"}}])");
    const RenderSettings& settings = imported.settings;
    CHECK((imported.has_size && settings.width == 64 && settings.height == 32));
    CHECK((settings.samples == 7 && settings.seed == 4000000000 && settings.max_bounces == 0 &&
           settings.time_limit == 2));
    CHECK((settings.clamp == 5 && settings.filter == PixelFilter::box && settings.transparent));
    CHECK((imported.exposure == -1 && imported.tonemap == "agx"));

    const Scene& scene = imported.scene;
    CHECK(scene.view == 1);
    CHECK(scene.cameras.at(1).projection == Projection::equirectangular);
    CHECK(near(to_engine(scene.sky.value().color), {2, 2 * 0.21586f, 0}));
    CHECK(scene.sky->rotation == 90);
    CHECK(scene.sky->daylight.value().sun_direction == Vec3{0, 5, 0});
    CHECK(std::exp(-2 * scene.fog.value().medium.absorption.x) == Approx(0.25));
    CHECK(scene.fog->bounds.value().high == Point{1, 2, 3});
}

TEST_CASE_METHOD(SceneFile, "scene file: an object is scaled, turned about X, Y and Z, and moved, within its parent") {
    const Scene scene = objects(R"({"position": [1, 2, 3], "rotation": [90, 90, 0], "scale": [1, 2, 1], "children": [
        {"matrix": [[1, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0]]}]})");
    CHECK(near(axis(scene, 1, 3), {3, 2, 3}));
}

TEST_CASE_METHOD(SceneFile, "scene file: look_at turns each kind of object's front to the target") {
    const Scene scene = objects(R"({"look_at": [0, -3, 0], "camera": {"fov": 90}},
        {"look_at": [1, 0, 0], "light": {"type": "spot", "color": [1, 0, 0], "intensity": 5, "outer_angle": 30}},
        {"look_at": [1, 0, 0], "shape": {"type": "plane"}}, {"look_at": [1, 0, 0], "shape": {"type": "box"}})");
    CHECK(near(axis(scene, 0, 2), {0, 1, 0}));
    CHECK(scene.cameras.at(0).focus_distance == 3);
    CHECK(scene.cameras.at(0).fov == 90);
    CHECK(near(axis(scene, 1, 2), {-1, 0, 0}));
    CHECK(scene.lights.at(0).type == LightType::spot);
    CHECK(emission_of(scene.lights.at(0)) == vec3{5, 0, 0});
    CHECK(scene.lights.at(0).outer_angle == 30);
    CHECK(near(axis(scene, 2, 1), {1, 0, 0}));
    CHECK(near(axis(scene, 3, 2), {1, 0, 0}));
}

TEST_CASE_METHOD(SceneFile, "scene file: each shape has the size it is given") {
    const auto size_of = [&](const std::string& shape) {
        return scene_bounds(objects(R"({"shape": {"type": )" + shape + "}}")).size();
    };
    CHECK(near(size_of(R"("sphere", "radius": 2)"), vec3{4}));
    CHECK(near(size_of(R"("box", "size": [1, 2, 3], "rounding": 0.1)"), {1, 2, 3}));
    CHECK(near(size_of(R"("plane", "size": [2, 3])"), {2, 0, 3}));
    CHECK(near(size_of(R"("disc")"), {1, 0, 1}));
    CHECK(near(size_of(R"("cylinder", "top_radius": 1, "height": 3)"), {2, 3, 2}));
    CHECK(near(size_of(R"("torus", "radius": 2, "tube_radius": 0.5)"), {5, 1, 5}));
    CHECK(near(size_of(R"("lathe", "profile": [[0, 0], [1, 0], [0, 4]])"), {2, 4, 2}));
    CHECK(near(size_of(R"("backdrop", "size": [4, 5, 6])"), {4, 5, 6}));
}

TEST_CASE_METHOD(SceneFile, "scene file: placements share a model's geometry, and override its materials by name") {
    const Scene scene = load(R"("materials": {"gold": {"metallic": 1}, "spare": {"clearcoat": 1}}, "objects": [
        {"model": "parts/chair.obj"}, {"model": "./parts/chair.obj", "position": [5, 0, 0]},
        {"model": "parts/chair.obj", "materials": {"Seat": "gold", "Legs": {"roughness": 0.25}}}])")
                            .scene;
    CHECK(scene_bounds(scene).high.x == 6);
    REQUIRE(scene.meshes.size() == 2);
    CHECK(scene.meshes[0].parts.at(0).geometry == scene.meshes[1].parts.at(0).geometry);
    const auto material_of = [&](int mesh, int part) {
        return scene.materials.at(scene.meshes[mesh].parts.at(part).material.value());
    };
    CHECK(material_of(0, 0).name == "Seat");
    CHECK(material_of(1, 0).name == "gold");
    CHECK(material_of(1, 1).source(Input::roughness).factor.x == 0.25f);
    CHECK(material_of(1, 1).source(Input::base_color).factor == vec3{0, 1, 0});
    CHECK(scene.materials.size() == 4);
}

TEST_CASE_METHOD(SceneFile, "scene file: a placed model keeps its variants, classes and animations") {
    // One track goes from (0, 0, 0) to (0, 1, 0) in a second, and drives both the node and its material's emission.
    scratch.write("toy.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "extensions": {"KHR_materials_variants": {"variants": [{"name": "night"}]}},
      "nodes": [{"name": "toy", "mesh": 0}], "materials": [{"name": "Dark"}, {"name": "Day"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 1,
        "extensions": {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}}]}],
      "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [
        {"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 0, "target": {"path": "pointer",
          "extensions": {"KHR_animation_pointer": {"pointer": "/materials/1/emissiveFactor"}}}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 20, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}],
      "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA"}]})");
    Scene scene = objects(R"({"model": "parts/chair.obj"}, {"model": "toy.gltf", "class": "plaything"},
        {"model": "toy.gltf"}, {"model": "toy.gltf", "position": [0, 5, 0], "materials": {"Dark": {"ior": 2}}})");
    const auto material_of_last = [](const Scene& of) {
        return of.materials.at(of.meshes.at(of.nodes.back().mesh.value()).parts.at(0).material.value());
    };
    CHECK(std::ranges::count(scene.nodes, "plaything", &Node::category) == 1);

    const Scene posed = pose_scene(scene, 0.5);
    CHECK(near(axis(posed, posed.nodes.size() - 1, 3), {0, 5.5f, 0}));
    CHECK(near(axis(posed, posed.nodes.size() - 3, 3), {0, 0.5f, 0}));
    CHECK(near(material_of_last(posed).source(Input::emission).factor, {0, 0.5f, 0}));

    CHECK(scene.variants == std::vector<std::string>{"night"});
    apply_variant(scene, "night");
    CHECK((material_of_last(scene).name == "Dark" && material_of_last(scene).source(Input::ior).factor.x == 2));

    // A placement that names its variant keeps it, and leaves other placements alone.
    CHECK(material_of_last(objects(R"({"model": "toy.gltf"}, {"model": "toy.gltf", "variant": "night"})")).name ==
          "Dark");
    CHECK(material_of_last(objects(R"({"model": "toy.gltf", "variant": "night"}, {"model": "toy.gltf"})")).name ==
          "Day");
    CHECK_THROWS_WITH(objects(R"({"model": "toy.gltf", "variant": "nigth"})"),
                      Contains(R"(objects[0].variant: "nigth" is unknown; did you mean "night"?)"));
}

TEST_CASE_METHOD(SceneFile, "scene file: an override names its model's images, and edits the file's maps") {
    scratch.write("box.mtl", "newmtl Lid\nmap_Kd wood.png\n");
    scratch.write("box.obj", "mtllib box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl Lid\nf 1/1 2/1 3/1");
    const Material lid =
        objects(R"({"model": "box.obj", "materials": {"Lid": {"emission": {"texture": {"image": "wood.png"}}}}})")
            .materials.at(0);
    CHECK(lid.source(Input::emission).texture.value().bitmap == lid.source(Input::base_color).texture.value().bitmap);

    const Scene edited = load(R"("include": "box.obj", "maps": {"rust": {"node": "noise"}},
        "edits": {"materials": {"Lid": {"roughness": "rust"}}, "sky": {"graph": "rust"}})")
                             .scene;
    CHECK(edited.materials.at(0).source(Input::roughness).graph);
    CHECK(edited.sky.value().graph);
}

TEST_CASE_METHOD(SceneFile, "scene file: a word that is like none of the valid ones gets their list, and no guess") {
    CHECK_THROWS_WITH(load(R"("render": {"backdrop_colour": 1})"), Contains("valid: size, crop") && !Contains("mean"));
    CHECK_THROWS_WITH(load(R"("render": {"bounces": 1})"), Contains(R"(did you mean "max_bounces"?)"));
}

TEST_CASE_METHOD(SceneFile, "scene file: a texture is read as its input needs, and makes no graph") {
    const Material wood = material(R"("base_color": {"texture": "wood.png", "uv_scale": 2, "wrap": "mirror"},
        "normal": {"texture": "wood.png"}, "opacity": {"texture": "wood.png", "part": "a"}, "emission": "ember",
        "interior": {"scattering": [1, 2, 3]}, "priority": 2, "double_sided": true)",
                                   R"("ember": [4, 1, 0])");
    const InputSource color = wood.source(Input::base_color), normal = wood.source(Input::normal);
    CHECK((color.texture.value().srgb && color.texture->transform[0][0] == 2 && color.texture->wrap_v == Wrap::mirror));
    CHECK((!normal.texture.value().srgb && normal.factor == vec3{2} && normal.offset == vec3{-1}));
    CHECK((wood.alpha_mode == AlphaMode::blend && wood.source(Input::opacity).part == TexelPart::a));
    CHECK(wood.source(Input::emission).factor == vec3{4, 1, 0});
    CHECK((wood.interior.value().scattering == Vec3{1, 2, 3} && wood.priority == 2 && wood.double_sided));
    for (const auto& input : wood.inputs) CHECK_FALSE(input.second.graph);
}

TEST_CASE_METHOD(SceneFile, "scene file: a map that a graph uses twice is one node") {
    const auto graph = material(R"("roughness": {"node": "lerp", "t": "grain", "a": 0.25, "b": "grain"})",
                                R"("grain": {"node": "position", "space": "world"})")
                           .source(Input::roughness)
                           .graph;
    REQUIRE(graph->nodes.size() == 3);
    const MapNode& output = graph->nodes.at(graph->output);
    CHECK(output.op == MapOp::lerp);
    CHECK(graph->nodes.at(output.operands[0]).value == vec3{0.25f});
    CHECK(output.operands[1] == output.operands[2]);
    CHECK(graph->nodes.at(output.operands[1]).space == MapSpace::world);
}

TEST_CASE_METHOD(SceneFile, "scene file: every node can be written") {
    const std::map<MapParameter, std::string> parameters{
        {MapParameter::value, R"(, "value": 1)"},
        {MapParameter::texture, R"(, "texture": "wood.png")"},
        {MapParameter::image, R"(, "texture": "wood.png")"},
        {MapParameter::attribute, R"(, "name": "wear")"},
        {MapParameter::shuffle, R"(, "components": [5, 0, 1])"},
        {MapParameter::matrix, R"(, "matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]])"}};
    for (const MapOpInfo& op : node_table()) {
        std::string node = fmt::format(R"("node": "{}")", op.name);
        for (const MapOperandInfo& operand : op.operands) node += fmt::format(R"(, "{}": 1)", operand.name);
        if (parameters.contains(op.parameter)) node += parameters.at(op.parameter);
        const auto graph = material(R"("ior": {"node": "abs", "a": {)" + node + "}}").source(Input::ior).graph;
        CHECK(graph->nodes.at(graph->nodes.at(graph->output).operands[0]).op == op.op);
    }
}

TEST_CASE_METHOD(SceneFile, "scene file: a mistake names its place and the nearest valid word") {
    CHECK_THROWS_WITH(load(R"("materials": {"oak": {"roughnes": 1}})"),
                      Contains(R"(room.json: materials.oak.roughnes: unknown key; did you mean "roughness"?)"));
    CHECK_THROWS_WITH(objects(R"({}, {"children": [{"shape": {"type": "spere"}}]})"),
                      Contains("objects[1].children[0].shape.type") && Contains(R"(mean "sphere")"));
    CHECK_THROWS_WITH(load(R"("materials": {"gold": {}, "oak": {}}, "default_material": "glod")"),
                      Contains(R"(mean "gold")"));
    CHECK_THROWS_WITH(objects(R"({"model": "parts/chair.obj", "materials": {"seat": {}}})"),
                      Contains(R"(mean "Seat")"));
    CHECK_THROWS_WITH(objects(R"({"model": "gone.glb"})"), Contains("objects[0].model") && Contains("gone.glb"));
    CHECK_THROWS_WITH(objects(R"({"model": "room.json"})"), Contains("leads back to this file"));
    CHECK_THROWS_WITH(objects(R"({"position": [1, 2]})"), Contains("objects[0].position: expected a list of 3"));
    CHECK_THROWS_WITH(objects(R"({"camera": {}, "light": {"type": "sun"}})"), Contains("cannot be combined"));
    CHECK_THROWS_WITH(objects(R"({"shape": {"type": "sphere", "radius": -1}})"), Contains("radius: must be above 0"));
    CHECK_THROWS_WITH(material(R"("ior": {"node": "add", "a": 1})"), Contains("default_material.ior.b: is missing"));
    CHECK_THROWS_WITH(material("", R"("x": {"node": "abs", "a": "y"}, "y": {"node": "sin", "a": "x"})"),
                      Contains("cycle: y -> x -> y"));
    CHECK_THROWS_WITH(load(R"("render": {"spp": 1.5})"), Contains("render.spp: expected a whole number"));
    CHECK_THROWS_WITH(load(R"("sky": {}, "objects": [{"a": {}}, {}], "sky": {})"), Contains(R"("sky" twice)"));
    CHECK_THROWS_WITH(load("\n\n\"sky\" {}"), Contains("line 3"));
    CHECK_THROWS_WITH(import_file("new.json", R"({"version": 2, "novelty": 1})"), Contains("newer"));
    CHECK_THROWS_WITH(import_file("other.json", "{}"), Contains("version: is missing"));
}
