#include <bit>
#include <cmath>

#include <catch2/catch.hpp>

#include "glb.h"
#include "scene/variants.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;
using nlohmann::json;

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
    CHECK(emission_of(scene.lights.at(0)) == vec3{1366});
    CHECK(scene.view == 1);
    CHECK(scene.cameras.at(0).height == 4);
    CHECK(messages.empty());

    file["asset"]["generator"] = "Khronos glTF Blender I/O v3.10.1";
    CHECK(near(emission_of(load().lights.at(0)), vec3{2}));
    CHECK_THAT(messages, Contains("683"));
    options.light_units = LightUnits::uniform;
    CHECK(emission_of(load().lights.at(0)) == vec3{1366});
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
        "KHR_materials_dispersion": {"dispersion": 0.5}, "KHR_materials_clearcoat": {}}})");
    CHECK(material.unlit);
    CHECK(material.source(Input::emission).factor == vec3{4, 2, 0});
    CHECK(material.source(Input::ior).factor.x == 0);
    CHECK(material.source(Input::specular_color).factor == vec3{0.5f});
    CHECK(material.source(Input::roughness).factor.x == 0.25f);
    CHECK(std::exp(-2 * material.interior.value().absorption.x) == Approx(0.25));
    CHECK(material.source(Input::iridescence_thickness).offset.x == 100);
    CHECK(material.source(Input::iridescence_thickness).factor.x == 300);
    CHECK(material.source(Input::anisotropy).part == TexelPart::b);
    CHECK(material.source(Input::anisotropy_direction).offset.x == -1);
    CHECK(material.source(Input::dispersion).factor.x == 0.5f);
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
    file["nodes"][0]["extensions"] = json::parse(R"({"ACME_glitter": {}, "ACME_undeclared": {}})");
    primitive()["mode"] = 1;
    load();
    CHECK_THAT(messages, Catch::EndsWith("ignored: ACME_glitter, ACME_undeclared, points and lines\n"));
    CHECK(std::count(messages.begin(), messages.end(), '\n') == 1);
}

TEST_CASE_METHOD(Glb, "glTF: a broken file is refused with its name and the cause") {
    add<std::uint8_t>({0, 1, 3}, "SCALAR", 3, unsigned_byte);
    json sound = file;
    const auto refuses = [&](const char* pointer, const json& value, const std::string& cause) {
        file = sound;
        file[json::json_pointer{pointer}] = value;
        CHECK_THROWS_WITH(load(), Contains("model.glb") && Contains(cause));
    };
    refuses("/extensionsRequired/0", "ACME_glitter", "ACME_glitter");
    refuses("/asset/version", "1.0", "glTF 2");
    refuses("/meshes/0/primitives/0/indices", 1, "mesh \"Tap\": index 3 is past its 3 vertices");
    refuses("/meshes/0/primitives/0/attributes/NORMAL", 1, "components");
    refuses("/meshes/0/primitives/0/attributes/POSITION", 9, "POSITION: index 9 is past the 2 accessors");
    refuses("/meshes/0/primitives/0/material", 0, "material: index 0 is past the 0 materials");
    refuses("/accessors/0/count", 4, "reach past");
    refuses("/accessors/0/count", std::uint64_t{1} << 47, "reach past");
    refuses("/accessors/0/count", std::uint64_t{1} << 62, "accessors[0].count");
    refuses("/accessors/0/byteOffset", ~std::uint64_t{3}, "accessors[0].byteOffset");
    refuses("/accessors/0/byteOffset", -4, "accessors[0].byteOffset");
    refuses("/accessors/0/byteOffset", "4", "accessors[0].byteOffset");
    refuses("/accessors/0/bufferView", std::uint64_t{1} << 32, "accessors[0].bufferView");
    refuses("/bufferViews/0/byteStride", 8, "less than an element");
    refuses("/bufferViews/0/byteStride", std::uint64_t{1} << 47, "reach past");
    refuses("/buffers/0/uri", "gone.bin", "gone.bin");
    refuses("/buffers/0/uri", "data:;base64,AAAA", "cut short at 3 of 40 bytes");
    refuses("/buffers/0/uri", "data:;base64,AA*A", "base64");
    refuses("/extensionsRequired/0", "KHR_texture_basisu", "PNG, JPEG or WebP");
    refuses("/asset/minVersion", "2.1", "glTF 2.0");
    refuses("/meshes/0/primitives/0/mode", 7, "mode");
    refuses("/scene", 1, "scene: index 1");
    refuses("/nodes", json::parse(R"([{"children": [1, 2]}, {"children": [2]}, {}])"), "node 2 has two parents");
    refuses("/nodes/0/matrix", {1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, "column by column");
    refuses("/bufferViews/0/byteOffset", 8, "past the 40 of buffer 0");
    refuses("/nodes/0/children/0", 0, "its own ancestor");
    refuses("/nodes/0/scale", {1, 2}, "nodes[0].scale");
    refuses("/extras", json::parse(std::string(500, '[') + std::string(500, ']')), "nested");
    sound.erase("scenes");
    refuses("/nodes/0/children/0", 0, "its own ancestor");
    CHECK_THROWS_WITH(import_file("cut.glb", "glTF\2"), Contains("cut short"));
}

TEST_CASE_METHOD(Glb, "glTF: a buffer is read from any data URI, and from a file whose name is encoded or not") {
    scratch.write("a+b é.bin", binary + "longer than its byteLength");
    scratch.write("100%25.bin", binary);
    file["buffers"][0] = {
        {"byteLength", 36},
        {"uri", GENERATE("a+b%20%C3%A9.bin", "a+b é.bin", "100%25.bin",
                         "data:application/x-thing;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA",
                         "DATA:;BASE64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA%0AAAAAAAAAgD8AAAAAAA%3D%3D")}};
    const Scene scene = import_file("model.gltf", "\xEF\xBB\xBF" + file.dump()).scene;
    CHECK(first_geometry(scene).positions == std::vector<vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

TEST_CASE_METHOD(Glb, "glTF: base64 may use either alphabet, and leave out its padding") {
    // The last float is 00 FB FF BF, and one spare byte follows.
    const std::string end = GENERATE("+/+/Pw==", "-_-_Pw");
    file["buffers"][0] = {{"byteLength", 36},
                          {"uri", "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8A" + end}};
    const Scene scene = import_file("model.gltf", file.dump()).scene;
    CHECK(first_geometry(scene).positions.at(2).z == std::bit_cast<float>(0xBFFFFB00U));
}

TEST_CASE_METHOD(Glb, "glTF: null and -1 stand for what is absent") {
    primitive().update({{"indices", -1}, {"material", -1}, {"extensions", nullptr}});
    file["nodes"][0].update({{"skin", -1}, {"camera", nullptr}, {"children", nullptr}, {"name", nullptr}});
    CHECK(areas_of(first_geometry(load())) == std::vector<vec3>{{0, 0, 0.5f}});
}

TEST_CASE_METHOD(Glb, "glTF: the default scene is shown, less what is marked invisible") {
    file.merge_patch(json::parse(R"({"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1, 2]}], "nodes": [{"mesh": 0},
        {"mesh": 0, "translation": [5, 0, 0]},
        {"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}]})"));
    CHECK(scene_bounds(load()).low == vec3{5, 0, 0});
    CHECK_THAT(messages, Contains("one of 2"));
}

TEST_CASE_METHOD(Glb, "glTF: a chain of ten thousand nodes places its last") {
    for (int i = 0; i < 10000; ++i) file["nodes"][i] = {{"children", {i + 1}}, {"translation", {1, 0, 0}}};
    file["nodes"][10000] = {{"mesh", 0}};
    CHECK(scene_bounds(load()).low == vec3{10000, 0, 0});
}

TEST_CASE_METHOD(Glb, "glTF: a node's class comes from its extras, or else from its mesh's") {
    file["meshes"][0]["extras"] = {{"label", "tap"}};
    file["nodes"] = json::parse(R"([{"children": [1, 2, 3], "extras": {"category": 7}}, {"mesh": 0, "extras": "note"},
        {"mesh": 0, "extras": {"class": "sink"}}, {}])");
    std::vector<std::string> categories;
    for (const Node& node : load().nodes) categories.push_back(node.category);
    CHECK(categories == std::vector<std::string>{"7", "tap", "sink", ""});
}

TEST_CASE_METHOD(Glb, "glTF: a variant switches the materials that it maps, and no others") {
    file.merge_patch(json::parse(R"({"materials": [{"name": "plain"}, {"name": "navy"}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Summer"}, {"name": "Winter"}]}}})"));
    primitive().update(json::parse(R"({"material": 0,
        "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}})"));
    const auto material_in = [&](const char* variant) {
        Scene scene = load();
        apply_variant(scene, variant);
        return scene.materials.at(scene.meshes[0].parts[0].material.value()).name;
    };
    CHECK(material_in("Summer") == "plain");
    CHECK(material_in("Winter") == "navy");
    CHECK_THROWS_WITH(material_in("Spring"), Contains(R"("Summer", "Winter")"));
}

TEST_CASE_METHOD(Glb, "glTF: a texture's other image is used where it is the only one, and Basis never") {
    write_png("plain.png", {1});
    write_png("other.png", {2});
    const std::string extension = GENERATE("EXT_texture_webp", "MSFT_texture_dds", "KHR_texture_basisu");
    file.merge_patch(
        json::parse(R"({"images": [{"uri": "plain.png"}, {"uri": "other.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
    file["textures"][0]["extensions"][extension]["source"] = 1;
    primitive()["material"] = 0;
    const auto texel = [&] {
        const std::optional<Texture> texture = load().materials.at(0).source(Input::base_color).texture;
        return texture ? static_cast<int>(texture->bitmap->samples.at(0)) : 0;
    };
    CHECK(texel() == 1);
    file["textures"][0].erase("source");
    const bool is_basis = extension == "KHR_texture_basisu";
    CHECK(texel() == (is_basis ? 0 : 2));
    CHECK(messages.empty() != is_basis);
}

TEST_CASE("glTF: every sample model loads, with geometry", "[.shared]") {
    const std::filesystem::path folder = ANGARA_SOURCE_DIR "/../shared/models";
    int models = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
        if (entry.path().extension() != ".glb" && entry.path().extension() != ".gltf") continue;
        INFO(entry.path());
        CHECK_FALSE(scene_bounds(import_scene(entry.path(), {}).scene).empty());
        ++models;
    }
    CHECK(models > 0);
}

TEST_CASE("glTF: the benchmark scenes have their stated triangles", "[.shared]") {
    const std::filesystem::path folder = ANGARA_SOURCE_DIR "/../shared/bench";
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

} // namespace angara::engine
