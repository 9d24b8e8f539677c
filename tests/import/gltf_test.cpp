#include <cmath>

#include <catch2/catch.hpp>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "importing.h"

using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;
using nlohmann::json;

namespace {

constexpr int signed_short = 5122, unsigned_byte = 5121, single = 5126;

/// A GLB file of one triangle, for a test to change.
struct Glb : Importing {
    json file = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"name": "Tap", "primitives": [{"attributes": {"POSITION": 0}}]}]})");
    std::string binary;

    Glb() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3", 3); }

    json& primitive() { return file["meshes"][0]["primitives"][0]; }

    template <typename Value>
    std::size_t add_view(const std::vector<Value>& values) {
        const std::size_t size = values.size() * sizeof(Value);
        file["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", size}});
        binary.append(reinterpret_cast<const char*>(values.data()), size).append(-size % 4, '\0');
        return file["bufferViews"].size() - 1;
    }

    template <typename Value>
    std::size_t add(const std::vector<Value>& values, const char* type, int count, int component = single) {
        const std::size_t view = add_view(values);
        file["accessors"].push_back(
            {{"bufferView", view}, {"type", type}, {"count", count}, {"componentType", component}});
        return file["accessors"].size() - 1;
    }

    Scene load() {
        file["buffers"][0]["byteLength"] = binary.size();
        std::string text = file.dump();
        text.append(-text.size() % 4, ' ');
        const auto word = [](std::uint32_t value) { return std::string{reinterpret_cast<const char*>(&value), 4}; };
        const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
        return import_file("model.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks).scene;
    }

    Material load_material(const char* text) {
        write_png("my map.png", {10, 20, 30, 40});
        file.merge_patch(json::parse(R"({"images": [{"uri": "my%20map.png"}, {"uri": "gone.png"}],
            "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
            "textures": [{"source": 0, "sampler": 0}, {"source": 1}]})"));
        file["materials"][0] = json::parse(text);
        primitive()["material"] = 0;
        return load().materials.at(0);
    }
};

} // namespace

TEST_CASE_METHOD(Glb, "glTF: strips and fans keep their winding") {
    primitive()["attributes"]["POSITION"] = add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, "VEC3", 4);
    primitive()["mode"] = GENERATE(5, 6);
    if (primitive()["mode"] == 6) primitive()["indices"] = add<std::uint8_t>({0, 1, 3, 2}, "SCALAR", 4, unsigned_byte);
    CHECK(areas_of(first_geometry(load())) == std::vector<vec3>(2, {0, 0, 0.5f}));
}

TEST_CASE_METHOD(Glb, "glTF: quantised, interleaved and sparse accessors give their values") {
    primitive()["attributes"]["POSITION"] =
        add<std::int16_t>({32767, 0, 0, 9, -32768, 0, 0, 9, 0, 0, 0, 9}, "VEC3", 3, signed_short);
    file["bufferViews"][1]["byteStride"] = 8;
    file["accessors"][1]["normalized"] = true;
    file["accessors"][1]["sparse"] = {
        {"count", 1},
        {"indices", {{"bufferView", add_view<std::uint8_t>({2})}, {"componentType", unsigned_byte}}},
        {"values", {{"bufferView", add_view<std::int16_t>({0, 32767, 0})}}}};
    CHECK(first_geometry(load()).positions == std::vector<vec3>{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}});
}

TEST_CASE_METHOD(Glb, "glTF: meshopt data is decoded") {
    const std::vector<vec3> positions{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}};
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
    const std::size_t view = add_view(packed);
    json extension = file["bufferViews"][view];
    extension.merge_patch({{"count", 3}, {"byteStride", 12}, {"mode", "ATTRIBUTES"}});
    file["bufferViews"][0] = {
        {"buffer", 1}, {"byteLength", 36}, {"extensions", {{"EXT_meshopt_compression", extension}}}};
    file["buffers"][1] =
        json::parse(R"({"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})");
    CHECK(first_geometry(load()).positions == positions);

    file["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 1000000000;
    CHECK_THROWS_WITH(load(), Contains("bufferViews[0]"));
}

TEST_CASE_METHOD(Glb, "glTF: Draco data is decoded") {
    const std::array<vec3, 3> corners{{{0, 0, 0}, {4, 0, 0}, {0, 3, 0}}};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(id, draco::FaceIndex{0}, corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer packed;
    REQUIRE(draco::Encoder{}.EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    file["accessors"][0].erase("bufferView");
    file["accessors"][1] = {{"type", "SCALAR"}, {"count", 3}, {"componentType", unsigned_byte}};
    primitive()["indices"] = 1;
    json& extension = primitive()["extensions"]["KHR_draco_mesh_compression"];
    extension = {{"bufferView", add_view(*packed.buffer())}, {"attributes", {{"POSITION", id}}}};
    CHECK(areas_of(first_geometry(load())) == std::vector<vec3>{{0, 0, 6}});

    extension["attributes"]["POSITION"] = 7;
    CHECK_THROWS_WITH(load(), Contains("no such attribute"));
    extension["bufferView"] = 0;
    CHECK_THROWS_WITH(load(), Contains("damaged"));
}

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

TEST_CASE_METHOD(Glb, "glTF: instances and nodes share one mesh") {
    file["nodes"] =
        json::parse(R"([{"children": [1], "mesh": 0, "rotation": [0, 0, 0.70710678, 0.70710678]}, {"mesh": 0}])");
    file["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        add<float>({0, 0, 0, 5, 0, 0}, "VEC3", 2);
    const Scene scene = load();
    CHECK(scene.meshes.size() == 1);
    CHECK(near(scene_bounds(scene).high, {0, 6, 0}));
}

TEST_CASE_METHOD(Glb, "glTF: lamps from Blender 3.4 on lose their factor of 683, and the first camera renders") {
    file.merge_patch(json::parse(R"({"scenes": [{"nodes": [0, 1]}],
        "nodes": [{"extensions": {"KHR_lights_punctual": {"light": 0}}}, {"camera": 0}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1366}]}}})"));
    file["asset"]["generator"] = "Khronos glTF Blender I/O v3.3.32";
    const Scene scene = load();
    CHECK(scene.lights.at(0).type == LightType::sun);
    CHECK(scene.lights.at(0).emission == vec3{1366});
    CHECK(scene.view == 1);
    CHECK(scene.cameras.at(0).height == 4);
    CHECK(messages.empty());

    file["asset"]["generator"] = "Khronos glTF Blender I/O v3.10.1";
    CHECK(near(load().lights.at(0).emission, vec3{2}));
    CHECK_THAT(messages, Contains("683"));
    options.light_units = LightUnits::uniform;
    CHECK(load().lights.at(0).emission == vec3{1366});
}

TEST_CASE_METHOD(Glb, "glTF: a plain material names no layer and no opacity, and loads no unused image") {
    const Material material = load_material(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.5]}})");
    CHECK(material.inputs.size() == 3);
    CHECK(material.source(Input::base_color).factor == vec3{1, 0, 0});
    CHECK(material.source(Input::metallic).factor.x == 1);
    CHECK(material.source(Input::roughness).factor.x == 1);
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Glb, "glTF: textures follow the specification's channels, colour spaces and transform") {
    const Material material = load_material(R"({"alphaMode": "MASK", "normalTexture": {"index": 0, "scale": 0.5},
        "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}, "baseColorTexture": {"index": 0, "extensions":
            {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079633, "scale": [0.5, 0.5], "texCoord": 1}}}}})");
    const Texture color = material.source(Input::base_color).texture.value();
    CHECK(color.srgb);
    CHECK(color.uv_set == 1);
    CHECK((color.wrap_u == Wrap::clamp && color.wrap_v == Wrap::mirror && color.filter == TextureFilter::nearest));
    // The extension's own example, which shows the lower left quadrant.
    CHECK(near({color.transform * vec3{1, 1, 1}, 0}, {0.5f, 0.5f, 0}));
    CHECK(material.source(Input::opacity).part == TexelPart::a);
    CHECK(material.source(Input::roughness).part == TexelPart::g);
    CHECK(material.source(Input::metallic).part == TexelPart::b);
    const InputSource normal = material.source(Input::normal);
    CHECK(normal.offset + normal.factor * vec3{1, 0.5f, 1} == vec3{0.5f, 0, 1});
    CHECK_FALSE(normal.texture->srgb);
    CHECK(normal.texture->bitmap == color.bitmap);
}

TEST_CASE_METHOD(Glb, "glTF: material extensions reach their inputs") {
    const Material material = load_material(R"({"emissiveFactor": [1, 0.5, 0], "extensions": {
        "KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {},
        "KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.75, "specularFactor": [0.5, 0.5, 0.5]},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [0.25, 1, 1]},
        "KHR_materials_iridescence": {"iridescenceThicknessTexture": {"index": 0}},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.5, "anisotropyTexture": {"index": 0}},
        "KHR_materials_clearcoat": {}}})");
    CHECK(material.unlit);
    CHECK(material.source(Input::emission).factor == vec3{4, 2, 0});
    CHECK(material.source(Input::ior).factor.x == 0);
    CHECK(material.source(Input::specular_color).factor == vec3{0.5f});
    CHECK(material.source(Input::roughness).factor.x == 0.25f);
    CHECK(std::exp(-2 * material.interior.value().absorption.r) == Approx(0.25));
    CHECK(material.source(Input::iridescence_thickness).offset.x == 100);
    CHECK(material.source(Input::iridescence_thickness).factor.x == 300);
    CHECK(material.source(Input::anisotropy).part == TexelPart::b);
    CHECK(material.source(Input::anisotropy_direction).offset.x == -1);
    CHECK(material.inputs.contains(Input::clearcoat));
    CHECK_FALSE(material.inputs.contains(Input::sheen_color));
}

TEST_CASE_METHOD(Glb, "glTF: a missing or damaged texture is a warning, or an error when strict") {
    if (GENERATE(false, true)) scratch.write("gone.png", "not an image");
    const char* text = R"({"normalTexture": {"index": 1}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}})";
    const Material material = load_material(text);
    CHECK_FALSE(material.source(Input::base_color).texture);
    CHECK_FALSE(material.inputs.contains(Input::normal));
    CHECK_THAT(messages, Contains("gone.png"));
    options.strict = true;
    CHECK_THROWS_WITH(load_material(text), Contains("gone.png"));
}

TEST_CASE_METHOD(Glb, "glTF: what is ignored is listed in one warning") {
    file["extensionsUsed"] = {"ACME_glitter", "KHR_materials_ior"};
    primitive()["mode"] = 1;
    load();
    CHECK_THAT(messages, Catch::EndsWith("ignored: ACME_glitter, points and lines\n"));
    CHECK(std::count(messages.begin(), messages.end(), '\n') == 1);
}

TEST_CASE_METHOD(Glb, "glTF: a broken file is refused with its name and the cause") {
    add<std::uint8_t>({0, 1, 3}, "SCALAR", 3, unsigned_byte);
    const json sound = file;
    const auto refuses = [&](const char* pointer, const json& value, const std::string& cause) {
        file = sound;
        file[json::json_pointer{pointer}] = value;
        CHECK_THROWS_WITH(load(), Contains("model.glb") && Contains(cause));
    };
    refuses("/extensionsRequired/0", "ACME_glitter", "ACME_glitter");
    refuses("/asset/version", "1.0", "glTF 2");
    refuses("/meshes/0/primitives/0/indices", 1, "mesh \"Tap\": index 3 is past its 3 vertices");
    refuses("/meshes/0/primitives/0/attributes/NORMAL", 1, "components");
    refuses("/meshes/0/primitives/0/attributes/POSITION", 9, "accessor index 9");
    refuses("/meshes/0/primitives/0/material", 0, "materials: index 0");
    refuses("/accessors/0/count", 4, "reach past");
    refuses("/accessors/0/count", std::uint64_t{1} << 62, "reach past");
    refuses("/accessors/0/byteOffset", ~std::uint64_t{3}, "reach past");
    refuses("/bufferViews/0/byteOffset", 8, "past the 40 of buffer 0");
    refuses("/nodes/0/children/0", 0, "its own ancestor");
    refuses("/nodes/0/scale", {1, 2}, "nodes[0].scale");
    refuses("/extras", json::parse(std::string(500, '[') + std::string(500, ']')), "nested");
    CHECK_THROWS_WITH(import_file("cut.glb", "glTF\2"), Contains("cut short"));
}

TEST_CASE("glTF: the benchmark scenes have their stated triangles") {
    const std::filesystem::path folder = ANGARA_SOURCE_DIR "/../shared/bench";
    if (!exists(folder)) {
        WARN("skipped: there is no ../shared");
        return;
    }
    for (const auto& [name, expected] : {std::pair{"coffee.glb", 704355U}, {"whiteroom.glb", 400379U}}) {
        const Scene scene = import_scene(folder / name, {}).scene;
        std::size_t triangles = 0;
        for (const Node& node : scene.nodes) {
            if (!node.mesh) continue;
            for (const MeshPart& part : scene.meshes[*node.mesh].parts) triangles += part.geometry->triangles.size();
        }
        CHECK(triangles == expected);
    }
}
