#include <cmath>

#include <catch2/catch.hpp>

#include "glb.h"
#include "import/archive/archive.h"
#include "scene/pose.h"
#include "scene/rig.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;
using nlohmann::json;

namespace {

struct Animating : Glb {
    /// Gives an animation one more channel, with keys at 1 and 3 seconds.
    void animate(int animation, const json& target, const char* type, const std::vector<float>& values,
                 const std::string& interpolation = "LINEAR") {
        const int width = type[0] == 'S' ? 1 : type[3] - '0';
        const json sampler{{"input", add<float>({1, 3}, "SCALAR", 2)},
                           {"output", add(values, type, static_cast<int>(values.size()) / width)},
                           {"interpolation", interpolation}};
        json& entry = file["animations"][animation];
        entry["channels"].push_back({{"sampler", entry["samplers"].size()}, {"target", target}});
        entry["samplers"].push_back(sampler);
    }

    static json on(int node, const char* path) { return {{"node", node}, {"path", path}}; }

    static json pointer(const char* path) {
        return {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", path}}}}}};
    }

    Scene packed(const Scene& scene) const { return import_file("packed.angara", encode_archive({scene})).scene; }

    /// The corner at the origin follows node 1, the one on X both joints equally, and the one on Y node 2.
    void add_skin() {
        json& attributes = primitive()["attributes"];
        attributes["NORMAL"] = add<float>({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3", 3);
        attributes["JOINTS_0"] = add<std::uint8_t>({0, 9, 9, 9, 0, 1, 9, 9, 1, 9, 9, 9}, "VEC4", 3, unsigned_byte);
        attributes["WEIGHTS_0"] = add<float>({1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 1, 0, 0, 0}, "VEC4", 3);
        file["skins"][0]["joints"] = {1, 2};
        file["nodes"] = json::parse(R"([{"mesh": 0, "skin": 0}, {"children": [2]}, {}])");
        file["scenes"][0]["nodes"] = {0, 1};
    }
};

vec3 corner(const Scene& scene, int node, int vertex) {
    const Geometry& geometry = *scene.meshes.at(scene.nodes.at(node).mesh.value()).parts.at(0).geometry;
    return transform_point(world_transforms(scene)[node], geometry.positions.at(vertex));
}

} // namespace

TEST_CASE_METHOD(Glb, "glTF: a node's morph weights take the place of its mesh's") {
    primitive()["targets"][0]["POSITION"] = add<float>({0, 0, 4, 0, 0, 0, 0, 0, 0}, "VEC3", 3);
    file["meshes"][0]["weights"][0] = 0.5;
    CHECK(first_geometry(load()).positions[0].z == 2);
    file["nodes"][0]["weights"][0] = 0.25;
    CHECK(first_geometry(load()).positions[0].z == 1);
}

TEST_CASE_METHOD(Glb, "glTF: joints place a skinned mesh, whatever its node's transform") {
    primitive()["attributes"]["JOINTS_0"] = add(std::vector<std::uint8_t>(12), "VEC4", 3, unsigned_byte);
    primitive()["attributes"]["WEIGHTS_0"] = add<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4", 3);
    file["skins"][0] = {
        {"joints", {1}},
        {"inverseBindMatrices", add<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1}, "MAT4", 1)}};
    file["nodes"] = json::parse(R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"scale": [2, 2, 2]}])");
    const Bounds bounds = scene_bounds(load());
    CHECK(near(bounds.low, {0, 0, -2}));
    CHECK(near(bounds.high, {2, 2, -2}));
}

TEST_CASE_METHOD(Animating, "animation: linear keys blend, and hold before the first and after the last") {
    file["nodes"][0]["translation"] = {0, 7, 0};
    animate(0, on(0, "scale"), "VEC3", {2, 1, 1, 6, 1, 1});
    const Scene scene = load();
    CHECK(corner(scene, 0, 1) == vec3{1, 7, 0});
    CHECK(corner(pose_scene(scene, 0), 0, 1) == vec3{2, 7, 0});
    CHECK(corner(pose_scene(scene, 1.5), 0, 1) == vec3{3, 7, 0});
    CHECK(corner(pose_scene(scene, 9), 0, 1) == vec3{6, 7, 0});
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Animating, "animation: a step comes on the frame of its key, however that was rounded") {
    animate(0, on(0, "translation"), "VEC3", {0, 0, 0, 5, 0, 0}, "STEP");
    file["animations"][0]["samplers"][0]["input"] = add<float>({0, 0.1f}, "SCALAR", 2);
    const Scene scene = load();
    CHECK(corner(pose_scene(scene, 2.0 / 30), 0, 0).x == 0);
    CHECK(corner(pose_scene(scene, 3.0 / 30), 0, 0).x == 5);
}

TEST_CASE_METHOD(Animating, "animation: a rotation turns at constant speed, the short way round") {
    // 120 degrees about Z, of which a quarter is 30.
    const float sign = GENERATE(1.0f, -1.0f), cos_30 = std::sqrt(0.75f);
    animate(0, on(0, "rotation"), "VEC4", {0, 0, 0, 1, 0, 0, sign * cos_30, sign * 0.5f});
    CHECK(near(corner(pose_scene(load(), 1.5), 0, 1), {cos_30, 0.5f, 0}));
}

TEST_CASE_METHOD(Animating, "animation: a spline through a cubic's values and slopes is that cubic") {
    // x = t^3. The outer tangents are unused.
    animate(0, on(0, "translation"), "VEC3", {99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 99, 0, 0}, "CUBICSPLINE");
    // Halfway through a half turn, the blend is too short until it is normalised.
    animate(0, on(0, "rotation"), "VEC4", {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0},
            "CUBICSPLINE");
    const Scene scene = load();
    for (const double t : {1.0, 1.5, 2.75, 3.0}) CHECK(corner(pose_scene(scene, t), 0, 0).x == Approx(t * t * t));
    CHECK(near(corner(pose_scene(scene, 2), 0, 1), {8, 1, 0}));
}

TEST_CASE_METHOD(Animating, "animation: a node that has a matrix keeps the parts that are not animated") {
    file["nodes"][0]["matrix"] = {0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 9, 9, 9, 1};
    animate(0, on(0, "translation"), "VEC3", {0, 0, 1, 0, 0, 1});
    const Scene scene = pose_scene(load(), 2);
    CHECK(near(corner(scene, 0, 1), {0, 2, 1}));
    CHECK(near(corner(scene, 0, 2), {3, 0, 1}));
}

TEST_CASE_METHOD(Animating, "animation: morph weights change one node, and not another that shares its mesh") {
    primitive()["targets"][0]["POSITION"] = add<float>({0, 0, 4, 0, 0, 0, 0, 0, 0}, "VEC3", 3);
    primitive()["targets"][1]["POSITION"] = add<float>({0, 8, 0, 0, 0, 0, 0, 0, 0}, "VEC3", 3);
    file["meshes"][0]["weights"] = {1, 0};
    file["nodes"][1] = {{"mesh", 0}};
    file["scenes"][0]["nodes"] = {0, 1};
    animate(0, on(0, "weights"), "SCALAR", {0, 1, 1, 0});
    const Scene scene = load(), posed = pose_scene(scene, 1.5);
    CHECK(corner(posed, 0, 0) == vec3{0, 6, 1});
    CHECK(corner(posed, 1, 0) == vec3{0, 0, 4});
    CHECK(corner(scene, 0, 0) == vec3{0, 0, 4});
    CHECK((posed.nodes[0].moves && !posed.nodes[1].moves));
}

TEST_CASE_METHOD(Animating, "animation: joints carry vertices and normals by their weights, after morphing") {
    add_skin();
    primitive()["targets"][0]["POSITION"] = add<float>({0, 0, 0, 0, 0, 0, 0, 1, 0}, "VEC3", 3);
    file["meshes"][0]["weights"][0] = 1;
    animate(0, on(0, "translation"), "VEC3", {9, 9, 9, 9, 9, 9});
    animate(0, on(1, "translation"), "VEC3", {0, 0, 0, 0, 0, 1});
    animate(0, on(2, "translation"), "VEC3", {0, 0, 0, 4, 0, 0});
    // A quarter turn about X.
    animate(0, on(2, "rotation"), "VEC4", {0, 0, 0, 1, std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)});
    const Scene scene = pose_scene(load(), 3);
    CHECK(near(corner(scene, 0, 0), {0, 0, 1}));
    CHECK(near(corner(scene, 0, 1), {3, 0, 1}));
    CHECK(near(corner(scene, 0, 2), {4, 0, 3}));
    CHECK(near(first_geometry(scene).normals[2], {0, -1, 0}));

    file["skins"][0]["joints"] = {1};
    CHECK_THROWS_WITH(load(), Contains("joint index 1 is past the skin's 1"));
}

TEST_CASE_METHOD(Animating, "animation: joints that shrink to nothing leave a valid scene") {
    add_skin();
    animate(0, on(1, "scale"), "VEC3", {1, 1, 1, 0, 0, 0});
    const Scene scene = pose_scene(load(), 3);
    CHECK_NOTHROW(validate(scene));
    CHECK(scene_bounds(scene).size() == vec3{0});
}

TEST_CASE_METHOD(Animating, "animation: what it does not deform stays shared, and what moves is marked at every time") {
    add_skin();
    file["nodes"][3] = {{"mesh", 0}};
    file["scenes"][0]["nodes"].push_back(3);
    animate(0, on(3, "translation"), "VEC3", {0, 0, 0, 1, 0, 0});
    animate(1, on(2, "translation"), "VEC3", {0, 0, 0, 1, 0, 0});
    Scene scene = load();
    scene.nodes.push_back({"ground"});
    const double time = GENERATE(0.0, 2.0, 9.0);
    const auto marks = [](const Scene& posed) {
        std::string text;
        for (const Node& node : posed.nodes) text += node.moves ? 'm' : '-';
        return text;
    };
    const Scene sliding = pose_scene(scene, time, "animation_0"), bending = pose_scene(scene, time, "animation_1");
    CHECK(marks(sliding) == "---m-");
    CHECK(marks(bending) == "m-m--");
    CHECK(&first_geometry(sliding) == &first_geometry(scene));
    CHECK(bending.meshes.at(1).parts[0].geometry == scene.meshes[1].parts[0].geometry);
}

TEST_CASE_METHOD(Animating, "animation: by default each object's own plays, and the first of alternatives") {
    file["nodes"][1] = {{"mesh", 0}};
    file["scenes"][0]["nodes"] = {0, 1};
    animate(0, on(0, "translation"), "VEC3", {1, 0, 0, 1, 0, 0});
    animate(1, on(0, "translation"), "VEC3", {2, 0, 0, 2, 0, 0});
    animate(2, on(1, "translation"), "VEC3", {3, 0, 0, 3, 0, 0});
    file["animations"][0]["name"] = "Walk";
    file["animations"][1]["name"] = "Run";
    file["animations"][1]["samplers"][0]["input"] = add<float>({0, 5}, "SCALAR", 2);
    const Scene scene = load();
    const auto places = [&](const std::optional<std::string>& name) {
        const Scene posed = pose_scene(scene, 2, name);
        return std::vector{corner(posed, 0, 0).x, corner(posed, 1, 0).x};
    };
    CHECK(places(std::nullopt) == std::vector<float>{1, 3});
    CHECK(places("Run") == std::vector<float>{2, 0});
    CHECK(places("2") == std::vector<float>{0, 3});
    CHECK_THROWS_WITH(places("Fly"), Contains(R"("Walk", "Run", "animation_2")"));
    CHECK(animation_duration(scene) == 3);
    CHECK(animation_duration(scene, "Run") == 5);
    const AnimationDescription run = list_animations(scene).at(1);
    CHECK((run.name == "Run" && run.duration == 5 && !run.is_default));
}

TEST_CASE_METHOD(Animating, "animation: a model that is appended twice bends in both places") {
    add_skin();
    animate(0, on(2, "translation"), "VEC3", {0, 0, 0, 0, 0, 4});
    const Scene model = load();
    Scene scene{.meshes = model.meshes};
    for (const double x : {10, 20}) {
        const auto root = static_cast<std::uint32_t>(scene.nodes.size());
        scene.nodes.push_back({.transform = NodePose{{x, 0, 0}}.matrix()});
        for (Node node : model.nodes) {
            node.parent = node.parent ? *node.parent + root + 1 : root;
            scene.nodes.push_back(node);
        }
        append_rig(scene, model, {root + 1});
    }
    const Scene posed = pose_scene(scene, 2, "animation_0");
    CHECK(near(corner(posed, 1, 2), {10, 1, 2}));
    CHECK(near(corner(posed, 5, 2), {20, 1, 2}));
    CHECK(list_animations(scene).size() == 1);
}

TEST_CASE_METHOD(Animating, "animation: pointers reach cameras, lamps and materials, and others are listed") {
    file.merge_patch(json::parse(R"({"cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
        "nodes": [{"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "materials": [{"alphaMode": "BLEND"}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "color": [1, 0.5, 0]}]}}})"));
    primitive()["material"] = 0;
    animate(0, pointer("/nodes/0/translation"), "VEC3", {0, 0, 0, 2, 0, 0});
    animate(0, pointer("/cameras/0/perspective/yfov"), "SCALAR", {1, 2});
    animate(0, pointer("/cameras/0/perspective/znear"), "SCALAR", {1, 2});
    animate(0, pointer("/extensions/KHR_lights_punctual/lights/0/intensity"), "SCALAR", {0, 683 * 8});
    animate(0, pointer("/materials/0/pbrMetallicRoughness/baseColorFactor"), "VEC4", {1, 0, 0, 0, 0, 0, 1, 0.5f});
    animate(0, pointer("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength"), "SCALAR", {4, 8});
    animate(0, pointer("/materials/0/emissiveFactor"), "VEC3", {0, 0, 0, 0, 1, 0});
    options.light_units = LightUnits::blender;
    const Scene scene = pose_scene(load(), 2);
    CHECK(corner(scene, 0, 0).x == 1);
    CHECK(to_radians(scene.cameras[0].fov) == 1.5f);
    CHECK(near(emission_of(scene.lights[0]), {4, 2, 0}));
    CHECK(scene.materials[0].source(Input::base_color).factor == vec3{0.5f, 0, 0.5f});
    CHECK(scene.materials[0].source(Input::opacity).factor.x == 0.25f);
    CHECK(scene.materials[0].source(Input::emission).factor == vec3{0, 3, 0});
    CHECK_THAT(messages, Catch::EndsWith("ignored: the animation of /cameras/*/perspective/znear\n"));
}

TEST_CASE_METHOD(Animating,
                 "glTF: a skinned mesh stays where its joints are, and faces the same way, under any scale") {
    add_skin();
    const json scale = GENERATE(json{0, 0, 0}, json{1, 0, 1}, json{1e-30, 1e-30, 1e-30}, json{-1, 1, 1});
    const bool is_of_parent = GENERATE(false, true);
    file["nodes"].push_back({{"children", {0}}, {"rotation", {0.6, 0, 0, 0.8}}});
    file["nodes"][is_of_parent ? 3 : 0]["scale"] = scale;
    file["nodes"][1]["translation"] = {0, 0, 2};
    file["scenes"][0]["nodes"] = {3, 1};
    Scene scene = packed(load());
    transform_scene(scene, NodePose{.translation = {0, 0, 1}}.matrix());
    CHECK(near(scene_bounds(scene).low, {0, 0, 3}));
    CHECK(near(scene_bounds(scene).high, {1, 1, 3}));

    // The renderer swaps front and back under a mirroring transform.
    const uvec3 triangle = first_geometry(scene).triangles.at(0);
    const auto at = [&](int i) { return corner(scene, 1, static_cast<int>(triangle[i])); };
    CHECK(glm::cross(at(1) - at(0), at(2) - at(0)).z * glm::determinant(world_transforms(scene)[1]) > 0);
}

TEST_CASE_METHOD(Animating,
                 "animation: a skinned mesh's own scale may pass through zero, and shrinks only its children") {
    add_skin();
    file["nodes"][0]["children"] = {3};
    file["nodes"].push_back({{"translation", {4, 0, 0}}});
    animate(0, on(0, "scale"), "VEC3", {1, 1, 1, -1, -1, -1});
    for (const double time : {1.5, 2.0, 3.0}) {
        const Scene scene = pose_scene(load(), time);
        CHECK(near(corner(scene, 0, 1), {1, 0, 0}));
        CHECK(world_transforms(scene)[1][3].x == 4 * (2 - time));
    }
}

TEST_CASE_METHOD(Animating,
                 "animation: visibility switches a node with its lamps and children, but not what was hidden") {
    file.merge_patch(json::parse(R"({"extensionsUsed": ["KHR_animation_pointer", "KHR_node_visibility"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "nodes": [{"children": [1, 2], "extensions": {"KHR_node_visibility": {"visible": false}}},
                  {"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
                  {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}]})"));
    animate(0, pointer("/nodes/0/extensions/KHR_node_visibility/visible"), "SCALAR", {1, 0},
            GENERATE("STEP", "LINEAR"));
    Scene scene = packed(load());
    const auto shows = [](const Scene& posed) {
        CHECK_FALSE(posed.nodes.at(2).mesh);
        CHECK(posed.nodes[1].mesh.has_value() == posed.nodes[1].light.has_value());
        return posed.nodes[1].mesh.has_value();
    };
    CHECK(shows(pose_scene(scene, 2.9)));
    CHECK_FALSE(shows(pose_scene(scene, 3)));
    CHECK(shows(pose_scene(scene, 3.1, {}, 2.9)));
    CHECK(messages.empty());

    Scene still = scene;
    remove_switched_off(still);
    CHECK_FALSE(shows(still));
    scene.nodes[0].hidden = true;
    remove_hidden(scene);
    CHECK_FALSE(shows(pose_scene(scene, 2)));
}

TEST_CASE_METHOD(Animating, "animation: a texture's transform is what a file with those values at rest would give") {
    const std::string material = R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 0.5}}}}, "normalTexture": {"index": 0}})";
    file["extensionsUsed"] = {"KHR_animation_pointer"};
    load_material(material.c_str());
    const std::string path = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    json& transform = file[json::json_pointer{path}];
    transform["scale"] = GENERATE(json{2, -3}, json{-2, 3}, json{0, 0});
    const std::string part = GENERATE("offset", "rotation", "scale");
    const bool is_angle = part == "rotation";
    animate(0, pointer((path + "/" + part).c_str()), is_angle ? "SCALAR" : "VEC2",
            is_angle ? std::vector<float>{0, 8} : std::vector<float>{0, 0, -8, 2});
    const Material posed = pose_scene(packed(load()), 2).materials.at(0);

    transform[part] = is_angle ? json(4) : json{-4, 1};
    const Material still = load().materials.at(0);
    for (const Input input : {Input::base_color, Input::opacity, Input::normal}) {
        const glm::mat3x2 error = posed.source(input).texture->transform - still.source(input).texture->transform;
        CHECK(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-5);
    }
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Animating, "animation: a broken one is left out with a warning, or refused when strict") {
    animate(0, on(0, "translation"), "VEC3", {0, 0, 0, 1, 0, 0});
    json& sampler = file["animations"][0]["samplers"][0];
    SECTION("times out of order") { sampler["input"] = add<float>({2, 1}, "SCALAR", 2); }
    SECTION("too few values") { sampler["interpolation"] = "CUBICSPLINE"; }
    SECTION("a value that is not a number") { sampler["output"] = add<float>({0, 0, 0, NAN, 0, 0}, "VEC3", 2); }
    SECTION("more weights than morph targets") {
        primitive()["targets"][0]["POSITION"] = 0;
        animate(0, on(0, "weights"), "SCALAR", {0, 1, 1, 0});
    }
    SECTION("no such node") { file["animations"][0]["channels"][0]["target"]["node"] = 5; }
    CHECK(list_animations(load()).empty());
    CHECK_THAT(messages, Contains("\"animation_0\" cannot be played"));
    options.strict = true;
    CHECK_THROWS_WITH(load(), Contains("animation_0"));
}

} // namespace angara::engine
