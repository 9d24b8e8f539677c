#include "three_mf.h"

#include <random>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "base/file.h"
#include "scene/input_map.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;

namespace {

const std::string bases = "<basematerials id='7'><base name='red' displaycolor='#FF0000'/>"
                          "<base displaycolor='#0000ff80'/></basematerials>";
const std::string color_group = "<m:colorgroup id='8'><m:color color='#FF0000'/><m:color color='#008000FF'/><m:color "
                                "color='#0000FF'/></m:colorgroup>";
const std::string texture_group =
    "<m:texture2d id='4' path='/3D/Textures/my%20map.png' tilestyleu='mirror' tilestylev='clamp' filter='nearest'/>"
    "<m:texture2dgroup id='9' texid='4'><m:tex2coord u='0' v='0'/><m:tex2coord u='0.5' v='0.25'/></m:texture2dgroup>";

/// sRGB's 128.
constexpr float half = 0.21586f;

std::string object(const std::string& attributes, const std::string& content) {
    return "<object " + attributes + ">" + content + "</object>";
}

/// By the name of their material, the numbers of triangles that are shown.
std::map<std::string, std::size_t> triangles_of(const Scene& scene) {
    std::map<std::string, std::size_t> counts;
    for (const Node& node : scene.nodes) {
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts)
            counts[part.material ? scene.materials[*part.material].name : "default"] += part.geometry->triangles.size();
    }
    return counts;
}

using Counts = std::map<std::string, std::size_t>;

vec3 color_of(const Scene& scene, std::size_t material) {
    return scene.materials.at(material).source(Input::base_color).factor;
}

} // namespace

TEST_CASE_METHOD(ThreeMf, "3MF: a triangle's base material takes the place of its object's") {
    const Scene scene = load(bases + object("id='1' pid='7' pindex='0'", mesh({"", "p1='1'", "pid='7' p1='1'"})) +
                                 object("id='2'", mesh()),
                             "<item objectid='1'/><item objectid='2'/>");
    CHECK(triangles_of(scene) == Counts{{"id7_red", 1}, {"id7_basemat_1", 2}, {"default", 1}});
    CHECK(near(color_of(scene, 0), {1, 0, 0}));
    CHECK(scene.materials[0].alpha_mode == AlphaMode::opaque);
    CHECK(scene.materials.at(1).source(Input::opacity).factor.x == Approx(128 / 255.0));
    CHECK(messages.empty());
}

TEST_CASE_METHOD(ThreeMf, "3MF: a colour group gives each corner its sRGB colour") {
    const Scene scene =
        load(color_group + object("id='1' pid='8' pindex='2'", mesh({"p1='0' p2='1' p3='2'", "p1='1'", ""})));
    const Geometry& geometry = first_geometry(scene);
    const auto color = [&](int triangle, int corner) {
        return vec3{geometry.colors.at(geometry.triangles.at(triangle)[corner])};
    };
    CHECK((near(color(0, 0), {1, 0, 0}) && near(color(0, 1), {0, half, 0}) && near(color(0, 2), {0, 0, 1})));
    CHECK(near(color(1, 2), {0, half, 0}));
    CHECK(near(color(2, 0), {0, 0, 1}));
    CHECK(near(color_of(scene, 0), vec3{1}));
}

TEST_CASE_METHOD(ThreeMf, "3MF: a texture comes from the package, with V from the bottom") {
    const std::string textured = texture_group + object("id='1'", mesh({"pid='9' p1='0' p2='1' p3='0'"}));
    CHECK_FALSE(load(textured).materials.at(0).source(Input::base_color).texture);
    CHECK_THAT(messages, Contains("my%20map.png\" is not in the package"));

    write_png("map.png", {1, 2, 3, 4});
    parts["3d/textures/My Map.png"] = read_file(scratch / "map.png");
    const Scene scene = load(textured);
    const Texture texture = scene.materials.at(0).source(Input::base_color).texture.value();
    CHECK((texture.srgb && texture.wrap_u == Wrap::mirror && texture.wrap_v == Wrap::clamp));
    CHECK(texture.filter == TextureFilter::nearest);
    CHECK(first_geometry(scene).uvs[0] == std::vector<vec2>{{0, 1}, {0.5f, 0.75f}, {0, 1}});

    const Scene layered = load(bases + texture_group +
                               "<m:multiproperties id='10' pids='7 9'><m:multi pindices='0 1'/></m:multiproperties>" +
                               object("id='1' pid='10' pindex='0'", mesh()));
    const InputMap& graph = *layered.materials.at(0).source(Input::base_color).graph;
    const MapNode& mix = graph.nodes.at(graph.output);
    CHECK(near(graph.nodes.at(mix.operand(0)).value, {1, 0, 0}));
    CHECK(graph.nodes.at(mix.operand(2)).part == TexelPart::a);
}

TEST_CASE_METHOD(ThreeMf, "3MF: mixtures and layers blend in linear light") {
    const std::string used = object("id='1' pid='10' pindex='0'", mesh());
    const Scene mixed = load(bases +
                             "<m:compositematerials id='10' matid='7' matindices='0 1'>"
                             "<m:composite values='0.1 0.3'/></m:compositematerials>" +
                             used);
    CHECK(near(color_of(mixed, 0), {0.25f, 0, 0.75f}));
    const auto layered = [&](const std::string& method) {
        const Scene scene = load(bases + "<m:colorgroup id='8'><m:color color='#80FF0033'/></m:colorgroup>" +
                                 "<m:multiproperties id='10' pids='7 8' blendmethods='" + method +
                                 "'><m:multi pindices='0'/></m:multiproperties>" + used);
        return vec3{first_geometry(scene).colors.at(0)};
    };
    CHECK(near(layered("mix"), {0.8f + 0.2f * half, 0.2f, 0}));
    CHECK(near(layered("multiply"), {half, 0, 0}));
}

TEST_CASE_METHOD(ThreeMf, "3MF: components from other parts are instances, under the names that releases gave") {
    parts["/3D\\Objects\\Wheel.model"] = model(bases + object("id='1' name='wheel' pid='7' pindex='0'", mesh()));
    const Scene scene = load(object("id='1'", R"(<components><component q:path="/3D/Objects/wheel.model" objectid="1"/>
        <component q:path="/3D/Objects/wheel.model" objectid="1" transform="0 1 0 -1 0 0 0 0 2 0 5 0"/></components>)"),
                             "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 10 0 0'/>");
    REQUIRE(scene.nodes.size() == 3);
    CHECK((scene.nodes[2].name == "Object_1" && scene.nodes[2].parent == 0U));
    CHECK((scene.meshes.size() == 1 && scene.meshes[0].name == "1"));
    CHECK(triangles_of(scene) == Counts{{"id7_red", 2}});
    CHECK(near(scene_bounds(scene).low, {10, 0, -6}));
    CHECK(near(scene_bounds(scene).high, {11, 2, 0}));
}

TEST_CASE_METHOD(ThreeMf, "3MF: a Bambu or Orca project shows only what is printed, in its filaments' colours") {
    std::string objects, components, listed;
    int id = 2;
    for (const char* type : {"normal_part", "modifier_part", "negative_part", "support_blocker", "support_enforcer"}) {
        objects += object(fmt::format("id='{}'", ++id), mesh());
        components += fmt::format("<component p:path='/3D/Objects/a.model' objectid='{}'/>", id);
        listed += fmt::format("<part id='{}' subtype='{}'><metadata key='extruder' value='0'/></part>", id, type);
    }
    parts["3D/Objects/a.model"] = model(objects);
    parts["Metadata/project_settings.config"] = R"({"filament_colour": ["#00AE42", "#800000"]})";
    const std::string root = object("id='1'", "<components>" + components + "</components>") + object("id='2'", mesh());
    const auto project = [&](const std::string& more) {
        parts["Metadata/model_settings.config"] =
            "<config><object id='1'><metadata key='extruder' value='2'/>" + listed + "</object>" + more + "</config>";
        return load(root, "<item objectid='1'/><item objectid='2'/>");
    };
    CHECK(triangles_of(project("")) == Counts{{"default", 2}});
    CHECK_THAT(messages, Catch::EndsWith("ignored: the cuts that negative volumes make\n"));
    const Scene colored = project("<object id='2'/>");
    CHECK(triangles_of(colored) == Counts{{"filament 1", 1}, {"filament 2", 1}});
    CHECK(near(color_of(colored, 0), {half, 0, 0}));
}

TEST_CASE_METHOD(ThreeMf, "3MF: a Prusa project's modifiers are runs of its triangles") {
    parts["Metadata/Slic3r_PE.config"] = "; extruder_colour = \"\";#0000FF\r\n; filament_colour = #FF0000;#00FF00\r\n";
    parts["Metadata/Slic3r_PE_model.config"] = R"(<config><object id="1">
        <volume firstid="0" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume>
        <volume firstid="2" lastid="2"><metadata key="volume_type" value="ParameterModifier"/></volume>
        <volume firstid="3" lastid="3"><metadata key="volume_type" value="SupportBlocker"/></volume>
        <volume firstid="4" lastid="4"><metadata key="modifier" value="1"/></volume>
        <volume firstid="5" lastid="5"><metadata key="extruder" value="2"/></volume></object></config>)";
    const Scene scene = load(object("id='1'", mesh({"s:mmu_segmentation='8'", "", "", "", "", ""})));
    CHECK(triangles_of(scene) == Counts{{"filament 1", 2}, {"filament 2", 1}});
    CHECK((near(color_of(scene, 0), {1, 0, 0}) && near(color_of(scene, 1), {0, 0, 1})));
    CHECK_THAT(messages, Catch::EndsWith("ignored: colours that were painted on in a slicer\n"));
}

TEST_CASE_METHOD(ThreeMf, "3MF: what is missing or left out is named") {
    const Scene scene =
        load(bases + "<s:slicestack id='3'/>" +
                 object("id='1'", mesh({"pid='7' p1='2'", "pid='6' p1='0'"}).insert(6, "<b:beamlattice/>")),
             "<item objectid='1'/><item objectid='5'/>");
    CHECK(triangles_of(scene) == Counts{{"default", 2}});
    for (const char* subject : {"<slicestack>", "<beamlattice>", "2 properties of group 7", "group 6", "no object 5"})
        CHECK_THAT(messages, Contains(subject));
    CHECK_THROWS_WITH(load("", "<item objectid='1' p:path='/gone.model'/>"), Contains("no part \"gone.model\""));
    CHECK_THROWS_WITH(load("<object"), Contains("is not XML"));
    CHECK_THROWS_WITH(load(object("id='1'", "<mesh><triangles><triangle v1='0' v2='1' v3='2'/></triangles></mesh>")),
                      Contains("object 1: index 0 is past its 0 vertices"));
}

TEST_CASE_METHOD(ThreeMf, "3MF: cycles, deep nesting, fan-out and bombs are refused") {
    const auto chain = [&](int length, int copies, int last) {
        std::string objects = object(fmt::format("id='{}'", length + 1), mesh());
        for (int id = 1; id <= length; ++id) {
            std::string components;
            for (int i = 0; i < copies; ++i)
                components += fmt::format("<component objectid='{}'/>", id < length ? id + 1 : last);
            objects += object(fmt::format("id='{}'", id), "<components>" + components + "</components>");
        }
        return load(objects);
    };
    CHECK(chain(3, 10, 4).nodes.size() == 1111);
    CHECK_THROWS_WITH(chain(3, 1, 2), Contains("object 2 is a component of itself"));
    CHECK_THROWS_WITH(chain(200, 1, 201), Contains("nest more than 100 deep"));
    CHECK_THROWS_WITH(chain(30, 10, 31), Contains("the limit for a 3MF file"));
    std::string elements;
    for (int i = 0; i < 4'000'000; ++i) elements += "<a/>";
    CHECK_THROWS_WITH(load(elements), Contains("the limit for a 3MF file"));
}

TEST_CASE_METHOD(ThreeMf, "3MF: in a random mesh, every corner keeps its place and its colour") {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        // Vertex i lies at x = i, and colour i has the three bits of i.
        std::string text = "<m:colorgroup id='8'>";
        for (int i = 0; i < 8; ++i)
            text += fmt::format("<m:color color='#{:02X}{:02X}{:02X}'/>", i % 2 * 255, i / 2 % 2 * 255, i / 4 * 255);
        text += "</m:colorgroup><object id='1'><mesh><vertices>";
        for (int i = 0; i < 8; ++i) text += fmt::format("<vertex z='0' y='{}' x='{}'/>", random() % 9, i);
        text += "</vertices><triangles>";
        std::vector<vec2> written, read;
        for (int triangle = 0; triangle < 30; ++triangle) {
            text += "<triangle pid='8'";
            for (int corner = 1; corner <= 3; ++corner) {
                const vec2& pair = written.emplace_back(random() % 8, random() % 8);
                text +=
                    fmt::format(" v{0}='{1}' p{0}='{2}'", corner, static_cast<int>(pair.x), static_cast<int>(pair.y));
            }
            text += "/>";
        }
        const Scene scene = load(text + "</triangles></mesh></object>");
        const Geometry& geometry = first_geometry(scene);
        for (const uvec3& triangle : geometry.triangles) {
            for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z})
                read.emplace_back(geometry.positions[vertex].x, glm::dot(geometry.colors[vertex], vec4{1, 2, 4, 0}));
        }
        CHECK(read == written);
    }
}

} // namespace angara::engine
