// What a DAE file means. The expected values follow the COLLADA specification.
#include <numbers>
#include <random>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "importing.h"
#include "placed.h"
#include "scene/lens.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;

namespace {

std::string source(std::string_view id, std::string_view values, int stride = 1, std::string_view type = "float") {
    return fmt::format(R"(<source id="{0}"><{1}_array id="{0}-array">{2}</{1}_array><technique_common>
        <accessor source="#{0}-array" stride="{3}"/></technique_common></source>)",
                       id, type, values, stride);
}

std::string input(std::string_view semantic, std::string_view id, int offset = 0) {
    return fmt::format(R"(<input semantic="{}" source="#{}" offset="{}"/>)", semantic, id, offset);
}

std::string shift(double x) { return fmt::format("1 0 0 {} 0 1 0 0 0 0 1 0 0 0 0 1 ", x); }

struct Dae : Importing {
    std::string asset, libraries;
    const std::string mesh = R"(<instance_geometry url="#g"/>)";

    void library(std::string_view kind, std::string_view content) {
        libraries += fmt::format("<library_{0}>{1}</library_{0}>", kind, content);
    }

    /// By default a triangle whose first corner is at (1, 0, 0).
    void geometry(std::string_view id = "g", std::string_view points = "1 0 0 0 1 0 0 0 1",
                  std::string_view tag = "triangles", std::string_view faces = "<p>0 1 2</p>") {
        // All have the same IDs within, as some exporters write them.
        library("geometries",
                fmt::format(R"(<geometry id="{0}"><mesh>{1}<vertices id="v">{2}</vertices>
            <{3} material="m">{4}{5}</{3}></mesh></geometry>)",
                            id, source("p", points, 3), input("POSITION", "p"), tag, input("VERTEX", "v"), faces));
    }

    /// `more` has further sources, and `inputs` names them.
    void animate(std::string_view attributes, std::string_view target, std::string_view times, std::string_view values,
                 std::string_view kind = "LINEAR", std::string_view more = "", std::string_view inputs = "") {
        library("animations",
                fmt::format(R"(<animation {}>{}{}{}{}<sampler id="s">{}{}{}{}</sampler>
            <channel source="#s" target="{}"/></animation>)",
                            attributes, source("t", times), source("o", values), source("k", kind, 1, "Name"), more,
                            input("INPUT", "t"), input("OUTPUT", "o"), input("INTERPOLATION", "k"), inputs, target));
    }

    std::string text(std::string_view nodes) const {
        return fmt::format(R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset>{}</asset>{}<library_visual_scenes>
            <visual_scene id="scene">{}</visual_scene></library_visual_scenes>
            <scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
                           asset, libraries, nodes);
    }

    Scene scene(std::string_view nodes) const { return import_file("model.dae", text(nodes)).scene; }
    Scene part(std::string_view transform = "") const {
        return scene(fmt::format(R"(<node id="n">{}{}</node>)", transform, mesh));
    }

    Camera camera(std::string_view optics) {
        libraries.clear();
        library(
            "cameras",
            fmt::format(R"(<camera id="c"><optics><technique_common>{}</technique_common></optics></camera>)", optics));
        const Scene model = scene(R"(<node><translate>0 0 4</translate><instance_camera url="#c"/></node>)");
        CHECK(world_transform(model, model.view.value())[3].z > 0);
        return model.cameras.at(0);
    }

    InputSource opacity(std::string_view mode, std::string_view transparent, double transparency) {
        libraries.clear();
        geometry();
        library("images", R"(<image id="i"><init_from>mask.png</init_from></image>)");
        library(
            "effects",
            fmt::format(R"(<effect id="e"><profile_COMMON><technique sid="t"><lambert><transparent {}>{}</transparent>
            <transparency><float>{}</float></transparency></lambert></technique></profile_COMMON></effect>)",
                        mode.empty() ? "" : fmt::format("opaque=\"{}\"", mode), transparent, transparency));
        library("materials", R"(<material id="m"><instance_effect url="#e"/></material>)");
        return part().materials.at(0).source(Input::opacity);
    }
};

} // namespace

TEST_CASE_METHOD(Dae, "DAE: a node's transformations apply from the last to the first") {
    geometry();
    CHECK(miss(part("<translate>0 0 1</translate><rotate>0 0 2 90</rotate><scale>3 1 1</scale>"), {0, 3, 1}) < 1e-9);
    CHECK(miss(part("<matrix>0 0 1 5 2 0 0 6 0 1 0 7 0 0 0 1</matrix>"), {5, 8, 7}) < 1e-9);
    CHECK(miss(part("<lookat>5 0 0 0 0 0 0 1 0</lookat>"), {5, 0, -1}) < 1e-9);
    CHECK(miss(part("<skew>45 1 0 0 0 1 0</skew>"), {1, 1, 0}) < 1e-9);
    CHECK(miss(part("<translate>\n 0,5\t0,25 <!-- x --> 1e-999 </translate>"), {1.5, 0.25, 0}) < 1e-9);
}

TEST_CASE_METHOD(Dae, "DAE: its axis and its unit win over the options, with a warning") {
    geometry();
    options.up = Axis::z;
    options.scale = 10;
    CHECK(miss(part("<translate>0 2 3</translate>"), {10, 30, -20}) < 1e-9);
    CHECK(messages.empty());
    asset = R"(<unit meter="0.5"/><up_axis> X_UP </up_axis>)";
    CHECK(miss(part("<translate>0 2 3</translate>"), {-1, 0.5, 1.5}) < 1e-9);
    CHECK_THAT(messages, Contains("--up is not applied") && Contains("--scale is not applied"));
}

TEST_CASE_METHOD(Dae, "DAE: survey coordinates keep their millimetres") {
    geometry("g", "500000.123 100.456 -5400000.789 500001 100 -5400000 500000 101 -5400000");
    CHECK(miss(part("<translate>0 0 -1000000.001</translate>"), {500000.123, 100.456, -6400000.79}) < 1e-5);
}

TEST_CASE_METHOD(Dae, "DAE: nodes without a name keep the ones that the first release gave them") {
    geometry();
    library("nodes", R"(<node id="shared">)" + mesh + "</node>");
    CHECK(object_paths(scene(R"(<node id="a"><instance_node url="#shared"/><node/></node><node id="b" name="box">)" +
                             mesh + "</node>")) ==
          std::set<std::string>{"/$ColladaAutoName$_0/$ColladaAutoName$_2", "/box"});
}

TEST_CASE_METHOD(Dae, "DAE: only a file whose picture has changed is marked as corrected") {
    const auto corrections = [&](const std::string& more = "") {
        return corrections_of(import_file("model.dae", text("<node>" + mesh + more + "</node>")));
    };
    const auto with_lens = [&](const std::string& angle) {
        library("cameras", fmt::format(R"(<camera id="{0}" name="eye"><optics><technique_common><perspective>
            <{0}>40</{0}><aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera>)",
                                       angle));
        return corrections(fmt::format(R"(<instance_camera url="#{}"/>)", angle));
    };
    opacity("A_ONE", "<color>1 1 1 0.5</color>", 1);
    CHECK(with_lens("yfov") == "");
    CHECK_THAT(with_lens("xfov"), Contains("camera"));
    CHECK_THAT(corrections("<extra><technique><visibility>0</visibility></technique></extra>"), Contains("hides"));
    write_png("mask.png", {10, 20, 30, 40});
    const char* mask = R"(<texture texture="i" texcoord="uv"/>)";
    opacity("A_ONE", mask, 1);
    CHECK(corrections() == "");
    opacity(GENERATE("A_ZERO", "RGB_ONE"), mask, 1);
    CHECK_THAT(corrections(), Contains("transparency"));
    library("materials", R"(<material id="other"><instance_effect url="#e"/></material>)");
    CHECK_THAT(corrections(), Contains("borrows"));
}

TEST_CASE_METHOD(Dae, "DAE: where an exporter writes a transparency of 0 for opaque, 0.25 is nearly opaque") {
    CHECK(opacity("", "<color>1 1 1 1</color>", 0.25).factor.x == 0.25f);
    library("effects", R"(<effect id="wall"><profile_COMMON><technique sid="t"><lambert>
        <transparency><float>0</float></transparency></lambert></technique></profile_COMMON></effect>)");
    CHECK(part().materials.at(0).source(Input::opacity).factor.x == 0.75f);
}

TEST_CASE_METHOD(Dae, "DAE: a camera needs no name, and gives either angle or both") {
    // At a distance of 1, in a picture of this shape.
    const auto height = [&](const char* angles, double aspect) {
        return view_height(view_span(camera(fmt::format("<perspective>{}</perspective>", angles))), aspect);
    };
    CHECK(height("<yfov>90</yfov>", 2) == Approx(2));
    CHECK(height("<xfov>90</xfov>", 2) == Approx(1));
    CHECK(height("<xfov>90</xfov><aspect_ratio>4</aspect_ratio>", 4) == Approx(0.5));
    CHECK(camera("<perspective><xfov>90</xfov><yfov>60</yfov></perspective>").aspect.value() == Approx(std::sqrt(3)));

    asset = R"(<unit meter="0.1"/>)";
    CHECK(camera("<orthographic><ymag>30</ymag></orthographic>").height == Approx(6));
    const Camera parallel = camera("<orthographic><xmag>30</xmag><aspect_ratio>2</aspect_ratio></orthographic>");
    CHECK(parallel.projection == Projection::orthographic);
    CHECK(parallel.height == Approx(3));
}

TEST_CASE("DAE: a polygon keeps its area less its holes, which may run either way round") {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        std::string points, rings;
        int count = 0;
        // Returns its area. Squares on a grid put many corners in line, as the windows of a house are.
        const auto add_ring = [&](const char* tag, const glm::dvec2& centre, double radius, double direction) {
            const int sides = seed % 2 == 0 ? 4 : 8 + static_cast<int>(random() % 5);
            std::vector<glm::dvec2> ring;
            rings += fmt::format("<{}>", tag);
            for (int i = 0; i < sides; ++i) {
                const double angle = direction * (i + 0.5) * 2 * std::numbers::pi / sides;
                const double reach = seed % 2 == 0 ? radius : radius * (1 + static_cast<double>(random() % 40) / 100);
                ring.push_back(centre + glm::round(64 * reach * glm::dvec2{std::cos(angle), std::sin(angle)}) / 64.0);
                points += fmt::format("3 {} {} ", ring.back().x, ring.back().y);
                rings += fmt::format("{} ", count++);
            }
            rings += fmt::format("</{}>", tag);
            double area = 0;
            for (int i = 0; i < sides; ++i)
                area += ring[i].x * ring[(i + 1) % sides].y - ring[i].y * ring[(i + 1) % sides].x;
            return std::abs(area / 2);
        };
        const double front = seed % 4 < 2 ? 1 : -1;
        double area = add_ring("p", {0, 0}, 12, front);
        for (int x = -1; x <= 2; ++x) {
            for (int y = -1; y <= 1; ++y) {
                if (random() % 3 > 0) area -= add_ring("h", {3 * x - 1, 3 * y}, 1, random() % 2 == 0 ? 1 : -1);
            }
        }
        Dae file;
        file.geometry("g", points, "polygons", "<ph>" + rings + "</ph>");
        double covered = 0, least = 0;
        for (const vec3& triangle : areas_of(first_geometry(file.part()))) {
            covered += front * triangle.x;
            least = std::min(least, front * triangle.x);
        }
        CHECK(covered == Approx(area));
        CHECK(least == 0);
    }
}

TEST_CASE_METHOD(Dae, "DAE: strips, fans and lists of polygons keep their winding") {
    const auto [tag, faces] =
        GENERATE(table<const char*, const char*>({{"tristrips", "<p>0 1 3 2</p>"},
                                                  {"trifans", "<p>0 1 2 3</p>"},
                                                  {"polylist", "<vcount>4</vcount><p>0 1 2 3</p>"}}));
    geometry("g", "0 0 0 1 0 0 1 1 0 0 1 0", tag, faces);
    CHECK(areas_of(first_geometry(part())) == std::vector<vec3>(2, {0, 0, 0.5f}));
}

TEST_CASE_METHOD(Dae, "DAE: the four modes of transparency follow the specification, for colours and for maps") {
    write_png("mask.png", {51, 51, 51, 153});
    const auto [mode, expected] =
        GENERATE(table<const char*, float>({{"A_ONE", 0.3f}, {"A_ZERO", 0.7f}, {"RGB_ONE", 0.1f}, {"RGB_ZERO", 0.9f}}));
    CHECK(opacity(mode, "<color>0.2 0.2 0.2 0.6</color>", 0.5).factor.x == Approx(expected));

    const InputSource map = opacity(mode, R"(<texture texture="i" texcoord="uv"/>)", 0.5);
    const vec4 texel = map.texture.value().bitmap->texel(0, 0);
    CHECK(map.offset.x + map.factor.x * (map.part == TexelPart::a ? texel.a : texel.g) == Approx(expected));

    scratch.write("mask.png", "damaged");
    CHECK(opacity(mode, R"(<texture texture="i" texcoord="uv"/>)", 1).factor.x == 1);
}

TEST_CASE_METHOD(Dae, "DAE: without a mode, a transparency of 0 is opaque, as early exporters mean it") {
    CHECK(opacity("", "<color>1 1 1 1</color>", 0).factor.x == 1);
    CHECK(opacity("", "<color>0 0 0 0.25</color>", 1).factor.x == 0.25f);
}

TEST_CASE_METHOD(Dae, "DAE: a skin on a morph follows the joints of its own skeleton") {
    geometry();
    geometry("lifted", "1 4 0 0 1 0 0 0 1");
    library("controllers",
            R"(<controller id="morph"><morph source="#g">)" + source("targets", "lifted", 1, "IDREF") +
                source("amounts", "0.5") + "<targets>" + input("MORPH_TARGET", "targets") +
                input("MORPH_WEIGHT", "amounts") +
                R"(</targets></morph></controller><controller id="skin"><skin source="#morph"><bind_shape_matrix>)" +
                shift(2) + "</bind_shape_matrix>" + source("joints", "hip knee", 1, "Name") +
                source("binds", shift(0) + shift(-2), 16) + source("weights", "0.25 0.75") + "<joints>" +
                input("JOINT", "joints") + input("INV_BIND_MATRIX", "binds") + "</joints><vertex_weights>" +
                input("JOINT", "joints") + input("WEIGHT", "weights", 1) +
                "<vcount>2 1 1</vcount><v>0 0 1 1 0 0 0 0</v></vertex_weights></skin></controller>");
    const std::string nodes = R"(<node sid="hip"><translate>9 9 9</translate><node sid="knee"/></node>
        <node><translate>7 7 7</translate><instance_controller url="#skin"><skeleton>#own</skeleton></instance_controller></node>
        <node id="own" sid="hip"><node sid="knee"><translate>2 0 0</translate><rotate sid="r">0 0 1 90</rotate></node></node>)";
    // The morph and the bind shape take it to (3, 2, 0), which the knee turns to (0, 1, 0).
    CHECK(miss(scene(nodes), {0.75, 1.25, 0}) < 1e-5);

    animate("", "own/knee/r.ANGLE", "0 1", "90 270");
    animate("", "amounts(0)", "0 1", "0 2");
    CHECK(miss(scene(nodes), 0.5, 0.25 * dvec3{3, 4, 0} + 0.75 * dvec3{1, -4, 0}) < 1e-3);
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Dae, "DAE: channels drive single numbers, whole vectors and matrices") {
    geometry();
    const std::string steps = R"(<translate sid="at">0 0 0</translate><matrix sid="m">)" + shift(0) + "</matrix>";
    SECTION("those of one node play together") {
        animate(R"(name="x")", "n/at.X", "0 2", "0 4");
        animate(R"(name="y")", "n/at(1)", "0 1 2", "0 5 9", "STEP");
        animate("", "n/m(3)(2)", "0 2", "0 8");
        CHECK(miss(part(steps), 1.5, {4, 5, 6}) < 1e-6);
        CHECK(miss(part(steps), 0.99, {2.98, 0, 3.96}) < 1e-5);
    }
    SECTION("a matrix turns without shrinking") {
        animate("", "n/m", "0 1", shift(0) + "0 -1 0 0 1 0 0 0 0 0 1 2 0 0 0 1");
        CHECK(miss(part(steps), 0.5, {std::sqrt(0.5), std::sqrt(0.5), 1}) < 1e-4);
    }
    SECTION("Bezier") {
        animate("", "n/at.Y", "0 3", "0 1", "BEZIER", source("in", "0 0 2 1", 2) + source("out", "1 0 3 1", 2),
                input("IN_TANGENT", "in") + input("OUT_TANGENT", "out"));
        CHECK(miss(part(steps), 0.75, {1, 3 / 16.0 - 2 / 64.0, 0}) < 2e-4);
    }
    SECTION("two for one number are alternatives") {
        animate(R"(name="walk")", "n/at", "0 1", "0 0 0 1 2 3");
        animate(R"(name="run")", "n/at", "0 1", "0 0 0 0 8 0");
        CHECK(miss(part(steps), 1, {2, 2, 3}) < 1e-6);
        CHECK(miss(part(steps), 1, {1, 8, 0}, "run") < 1e-6);
    }
    SECTION("a clip starts at 0") {
        animate(R"(id="all")", "n/at.Y", "0 10", "0 10");
        library("animation_clips",
                R"(<animation_clip name="jump" start="4" end="6"><instance_animation url="#all"/></animation_clip>)");
        CHECK(animation_duration(part(steps), "jump") == 2);
        CHECK(miss(part(steps), 1, {1, 5, 0}) < 1e-6);
    }
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Dae, "DAE: a hidden node hides those below it, and what is left out is named") {
    geometry();
    geometry("wire", "0 0 0 1 1 1", "lines", "<p>0 1</p>");
    library(
        "lights",
        R"(<light id="l"><technique_common><ambient><color sid="c">1 1 1</color></ambient></technique_common></light>)");
    animate("", "l/c", "0 1", "0 0 0 1 1 1");
    animate("", "gone/at.X", "0 1", "0 1");
    const Scene model = scene(R"(<node name="shown"><instance_geometry url="#g"/><instance_geometry url="#wire"/>
        <instance_light url="#l"/><instance_node url="tree.dae#oak"/></node>
        <node><node name="heir"><instance_geometry url="#g"/></node><extra><technique><visibility>0</visibility></technique></extra></node>)");
    CHECK(shown(model) == std::set<std::string>{"shown"});
    CHECK_THAT(messages, Contains("lines") && Contains("ambient and") && Contains("other DAE files") &&
                             Contains("animation of <ambient>") && Contains("\"gone/at.X\" cannot be played"));
}

TEST_CASE_METHOD(Dae, "DAE: a damaged file is refused with the cause") {
    geometry("g", "0 0 0 1 0 0");
    CHECK_THROWS_WITH(part(), Contains("model.dae: mesh \"g\": index 2 is past its 2"));
    CHECK_THROWS_WITH(part("<rotate>0 1 0</rotate>"), Contains("<rotate> has 3 numbers"));
    CHECK_THROWS_WITH(part("<scale>1 one 1</scale>"), Contains("\"one\" is not a number"));
    CHECK_THROWS_WITH(part(R"(<instance_node url="#n"/>)"), Contains("instance of itself"));
    CHECK_THROWS_WITH(import_file("cut.dae", text("").substr(0, 300)), Contains("cut short"));
    CHECK_THROWS_WITH(import_file("page.dae", "<html/>"), Contains("not a DAE file"));
}

} // namespace angara::engine
