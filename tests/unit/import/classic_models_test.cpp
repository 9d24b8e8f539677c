// PLY, STL and 3MF, and the models that come with Assimp.
#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include <catch2/catch.hpp>
#include <minizip/zip.h>

#include "importing.h"

namespace angara::engine {

using namespace angara::test;
using namespace std::string_literals;
using Catch::Contains;

namespace {

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string indices = "property list uchar int vertex_indices\n";
const std::string stl_text = "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 "
                             "3\nendloop\nendfacet\nendsolid a\n";

template <typename Number>
std::string binary(std::initializer_list<Number> numbers, bool big_endian = false) {
    std::string bytes;
    for (const Number number : numbers) {
        auto stored = std::bit_cast<std::array<char, sizeof number>>(number);
        if (big_endian) std::reverse(stored.begin(), stored.end());
        bytes.append(stored.data(), stored.size());
    }
    return bytes;
}

struct Models : Importing {
    Scene model(const std::string& name, const std::string& bytes) const { return import_file(name, bytes).scene; }
    Scene ply(const std::string& rest) const { return model("scan.ply", "ply\nformat ascii 1.0\n" + rest); }

    /// One triangle that reaches (1, 2, 3).
    Scene three_mf(const std::string& attributes) const {
        const std::array<std::pair<const char*, std::string>, 2> files{
            {{"_rels/.rels", R"(<Relationships><Relationship Target="/3D/3dmodel.model" Id="r"
                Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
             {"3D/3dmodel.model", "<model xml:lang='en' " + attributes + R"(><resources>
                <basematerials id="2"><base name="a" displaycolor="#FF8000"/></basematerials>
                <object id="1" pid="2" pindex="0"><mesh><vertices>
                <vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices>
                <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
                <build><item objectid="1"/></build></model>)"}}};
        zipFile zip = zipOpen((scratch / "part.3mf").c_str(), APPEND_STATUS_CREATE);
        for (const auto& [name, text] : files) {
            zipOpenNewFileInZip(zip, name, nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1);
            zipWriteInFileInZip(zip, text.data(), text.size());
            zipCloseFileInZip(zip);
        }
        zipClose(zip, nullptr);
        return import_scene(scratch / "part.3mf", options).scene;
    }
};

} // namespace

TEST_CASE_METHOD(Models, "PLY: binary data is read in either byte order, even where it starts like a line ending") {
    const bool big = GENERATE(false, true);
    const std::string header = "ply\nformat binary_"s + (big ? "big" : "little") + "_endian 1.0\nelement vertex 3\n" +
                               "property uchar flags\n" + xyz + "element face 1\n" + indices + "end_header\n";
    const std::string file = header + "\n" + binary<float>({0, 0, 0}, big) + "\r" + binary<float>({2, 0, 0}, big) +
                             "\n" + binary<float>({0, 1, 0}, big) + "\3" + binary<int>({0, 1, 2}, big);
    CHECK(areas_of(first_geometry(model("scan.ply", file))) == std::vector<vec3>{{0, 0, 1}});
    for (std::size_t size = 0; size < file.size(); ++size)
        CHECK_THROWS_WITH(model("cut.ply", file.substr(0, size)), Contains("cut.ply"));
}

TEST_CASE_METHOD(Models, "PLY: a scan's faces keep their own UVs across a seam") {
    write_png("skin.png", {1, 2, 3});
    const Scene scene = ply("comment TextureFile skin.png\nelement vertex 4\n" + xyz + "element face 2\n" + indices +
                            "property list uchar float texcoord\nend_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n"
                            "3 0 1 2 6 0 0 .25 0 0 .25\n3 1 3 2 6 1 0 1 1 0 1\n");
    const Geometry& geometry = first_geometry(scene);
    CHECK(geometry.uvs[0].at(geometry.triangles.at(0).y) == vec2{0.25f, 1});
    CHECK(geometry.uvs[0].at(geometry.triangles.at(1).x) == vec2{1, 1});
    CHECK(scene.materials.at(0).source(Input::base_color).texture);
}

TEST_CASE_METHOD(Models, "PLY: strips keep their winding, vertices alone are points, and a bad index is refused") {
    const std::string vertices = "element vertex 4\n" + xyz, points = "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
    CHECK(areas_of(first_geometry(ply(vertices + "element tristrips 1\n" + indices + points + "8 0 1 2 3 -1 0 1 2"))) ==
          std::vector<vec3>(3, {0, 0, 0.5f}));
    CHECK(first_geometry(ply(vertices + points)).radii.size() == 4);
    CHECK_THROWS_WITH(ply(vertices + "element face 1\n" + indices + points + "3 0 1 4"),
                      Contains("face 1 of 1: index 4"));
}

TEST_CASE_METHOD(Models, "STL is read in capitals, with a byte-order mark, and as binary that calls itself solid") {
    std::string capitals = stl_text;
    for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
    const std::string solid = "solid" + std::string(75, ' ') + binary<int>({1}) +
                              binary<float>({0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 3}) + "\0\0"s;
    for (const std::string& file : {capitals, "\xEF\xBB\xBF\r\n" + stl_text, solid, solid + "\r\n"}) {
        CHECK(areas_of(first_geometry(model("part.stl", file))) == std::vector<vec3>{{0, -3, 1}});
    }
}

TEST_CASE_METHOD(Models, "the up axis and scale apply where the file does not say") {
    options.up = Axis::z;
    options.scale = 10;
    const std::string points = "0 0 0\n2 0 0\n0 1 3\n3 0 1 2\n";
    const std::string ply_text = "element vertex 3\n" + xyz + "element face 1\n" + indices + "end_header\n" + points;
    for (const Scene& scene :
         {model("a.stl", stl_text), model("a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 3\nf 1 2 3"), ply(ply_text)}) {
        CHECK(near(scene_bounds(scene).high, {20, 30, 0}));
        CHECK(near(scene_bounds(scene).low, {0, 0, -10}));
    }
    CHECK(messages.empty());
    options.up = Axis::x;
    CHECK(near(scene_bounds(model("a.stl", stl_text)).high, {0, 20, 30}));
}

TEST_CASE_METHOD(Models, "3MF arrives in metres with Y up, in its sRGB colours") {
    CHECK(near(1000.0f * scene_bounds(three_mf("")).size(), {1, 3, 2}));
    CHECK(near(scene_bounds(three_mf("unit = \"inch\"")).size(), 0.0254f * vec3{1, 3, 2}));
    CHECK(near(three_mf("").materials.at(0).source(Input::base_color).factor, {1, 0.21586f, 0}));
    CHECK_THROWS_WITH(three_mf("unit='cubit'"), Contains("cubit"));

    options.scale = 2;
    CHECK(near(scene_bounds(three_mf("")).size(), {2, 6, 4}));
    CHECK(near(scene_bounds(three_mf("unit='meter'")).size(), {1, 3, 2}));
    CHECK_THAT(messages, Contains("--scale is not applied"));
}

TEST_CASE("every surface among Assimp's test models is read", "[.assimp-models]") {
    const std::filesystem::path root = "/usr/share/assimp/models";
    const std::set<std::string> extensions{".fbx", ".FBX", ".dae", ".DAE", ".obj", ".ply", ".stl", ".STL", ".3mf"};
    const std::set<std::string> without_faces{"cameras.dae",    "lights.dae", "point_cloud.obj", "testline.obj",
                                              "testpoints.obj", "points.ply", "pond.0.ply",      "issue623.ply"};
    for (const char* folder : {"3MF", "Collada", "FBX", "OBJ", "PLY", "STL"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator{root / folder}) {
            const std::filesystem::path& path = entry.path();
            if (!extensions.contains(path.extension()) || without_faces.contains(path.filename())) continue;
            // In Debian's copy, spaces have replaced the zero bytes.
            if (path.filename() == "transparentTest.fbx") continue;
            INFO(path);
            CHECK_FALSE(scene_bounds(import_scene(path, {}).scene).empty());
        }
    }
}

} // namespace angara::engine
