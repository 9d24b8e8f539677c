// Where models lie: far from the origin, and under --up and --scale.
#include <catch2/catch.hpp>

#include "glb.h"
#include "import/archive/archive.h"
#include "three_mf.h"

namespace angara::engine {

using namespace angara::test;
using Catch::Contains;

namespace {

/// Floats are half a metre apart there.
bool keeps_survey_point(const Scene& scene) {
    const dmat4 to_world = world_transforms(scene).back();
    const dvec3 point{to_world * glm::dvec4{first_geometry(scene).positions.at(0), 1}};
    return glm::distance(point, dvec3{500000.123, 98.5, -5400000.234}) < 1e-5;
}

} // namespace

TEST_CASE_METHOD(Importing, "survey coordinates keep their millimetres in STL, OBJ and PLY") {
    const auto corners = [](const std::string& key) {
        return key + "500000.123 98.5 -5400000.234\n" + key + "500002 98 -5400000\n" + key + "500002 102 -5400000\n";
    };
    CHECK(keeps_survey_point(import_file("a.stl", "solid\nfacet\n" + corners("vertex ") + "endsolid").scene));
    const std::string unused = GENERATE("500001 99 -5400000\n", "0 0 0\n");
    CHECK(keeps_survey_point(import_file("a.obj", corners("v ") + "v " + unused + "f 1 2 3").scene));
    const std::string header = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                               "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
    CHECK(keeps_survey_point(import_file("a.ply", header + corners("") + unused + "3 0 1 2\n").scene));
}

TEST_CASE_METHOD(ThreeMf, "survey coordinates keep their millimetres in 3MF's vertices and transforms") {
    CHECK(keeps_survey_point(load(R"(<object id="1"><mesh><vertices><vertex x="500000.123" y="5400000.234" z="98.5"/>
        <vertex x="500002" y="5400000" z="98"/><vertex x="500002" y="5400000" z="102"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>)")));
    CHECK(keeps_survey_point(load("<object id='1'>" + mesh() + "</object>",
                                  "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 500000.123 5400000.234 98.5'/>")));
}

TEST_CASE_METHOD(Glb, "survey coordinates keep their millimetres in glTF's nodes and joints") {
    file["nodes"] = json::parse(R"([{"translation": [500000.123, 0, 0], "children": [1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 98.5, -5400000.234, 1]}])");
    CHECK(keeps_survey_point(load()));

    primitive()["attributes"]["JOINTS_0"] = add(std::vector<std::uint8_t>(12), "VEC4", 3, unsigned_byte);
    primitive()["attributes"]["WEIGHTS_0"] = add<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4", 3);
    file["skins"][0]["joints"] = {0};
    file["nodes"] = json::parse(R"([{"translation": [500000.123, 98.5, -5400000.234]}, {"mesh": 0, "skin": 0}])");
    file["scenes"][0]["nodes"] = {0, 1};
    CHECK(keeps_survey_point(load()));
}

TEST_CASE_METHOD(Glb, "a file that overrides --up or --scale says so") {
    scratch.write("model.angara", encode_archive({load()}));
    scratch.write("part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    const auto scene_file = [&](const std::string& name, const std::string& object) {
        scratch.write(name, R"({"version": 1, "import": {"up": "x"}, "objects": [)" + object + "]}");
    };
    scene_file("shape.json", R"({"shape": {"type": "box"}})");
    scene_file("own.json", R"({"model": "part.obj", "import": {"up": "y", "scale": 3}})");
    scene_file("open.json", R"({"model": "part.obj"})");
    const auto said_of = [&](const std::string& name) {
        messages.clear();
        import_scene(scratch / name, options);
        return messages;
    };
    CHECK(said_of("own.json").empty());
    options.up = Axis::z;
    options.scale = 2;
    for (const char* name : {"model.glb", "model.angara", "shape.json", "own.json"})
        CHECK_THAT(said_of(name), Contains(name) && Contains("--up is not applied") && Contains("--scale is not"));
    CHECK(said_of("open.json").empty());
}

} // namespace angara::engine
