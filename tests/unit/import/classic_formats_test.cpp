#include <cmath>
#include <numbers>

#include <catch2/catch.hpp>

#include "importing.h"

namespace angara::engine {

using namespace angara::test;
using namespace std::string_literals;
using Catch::Contains;

namespace {

struct Classic : Importing {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

    Scene obj(const std::string& text) const { return import_file("model.obj", text).scene; }

    Material mtl(const std::string& text) const {
        scratch.write("model.mtl", "newmtl paint\n" + text);
        return obj("mtllib model.mtl\nusemtl paint\n" + triangle + "f 1 2 3").materials.at(0);
    }
};

float total_area(const Geometry& geometry) {
    float total = 0;
    for (const vec3& area : areas_of(geometry)) total += glm::length(area);
    return total;
}

} // namespace

TEST_CASE_METHOD(Classic, "OBJ: a file from a Windows editor reads as a clean one, with V flipped") {
    scratch.write("My Paints.MTL", "\xEF\xBB\xBFnewmtl Material #2 \r\n\tkd 0.25 # grey\r\n");
    const Scene scene =
        obj("\xEF\xBB\xBFmtllib my paints.mtl\r\no Left wing\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0.5 0.25\r\n"
            "usemtl Material #2\r\nf -3/1 \\\r\n -2/1 -1/1 # a face\r\n");
    CHECK(messages.empty());
    CHECK(scene.nodes.at(0).name == "Left wing");
    CHECK(areas_of(first_geometry(scene)) == std::vector<vec3>{{0, 0, 0.5f}});
    CHECK(first_geometry(scene).uvs[0].at(0) == vec2{0.5f, 0.75f});
    CHECK(first_geometry(scene).normals.empty());
    CHECK(scene.materials.at(0).source(Input::base_color).factor == vec3{0.25f});
}

TEST_CASE_METHOD(Classic, "OBJ: concave and many-sided faces keep their area") {
    // A dart whose shorter diagonal lies outside it, from each of its corners.
    for (const char* face : {"f 1 2 3 4", "f 2 3 4 1", "f 3 4 1 2", "f 4 1 2 3"}) {
        CHECK(total_area(first_geometry(obj("v -1 0 0\nv 0 5 0\nv 1 0 0\nv 0 9 0\n"s + face))) == Approx(4));
    }
    constexpr int corners = 300;
    constexpr double step = 2 * std::numbers::pi / corners;
    std::string star, face = "f";
    for (int i = 0; i < corners; ++i) {
        star += fmt::format("v {} {} 0\n", (1 + i % 2) * std::cos(i * step), (1 + i % 2) * std::sin(i * step));
        face += fmt::format(" {}", i + 1);
    }
    CHECK(total_area(first_geometry(obj(star + face))) == Approx(corners * std::sin(step)).epsilon(1e-4));
}

TEST_CASE_METHOD(Classic, "OBJ: smoothing groups and zero normals take their normals from the faces") {
    const Geometry roof = first_geometry(obj(triangle + "v 0 0 1\ns 1\nf 1 2 3\nf 1 3 4"));
    CHECK(near(roof.normals.at(0), glm::normalize(vec3{1, 0, 1})));
    CHECK(first_geometry(obj(triangle + "vn 0 0 0\nf 1//1 2//1 3//1")).normals.at(0) == vec3{0, 0, 1});
}

TEST_CASE_METHOD(Classic, "OBJ: an index out of range is refused") {
    CHECK_THROWS_WITH(obj(triangle + "f 1 2 4"), Contains("model.obj: vertex index 4 is past the file's 3"));
    CHECK_THROWS_WITH(obj(triangle + "f 1 2 -9"), Contains("vertex index"));
    CHECK_THROWS_WITH(obj(triangle + "vt 0 0\nf 1/2 2/1 3/1"), Contains("UV index 2"));
    CHECK_THROWS_WITH(obj(triangle + "f 1 2 x"), Contains("line 4"));
}

TEST_CASE_METHOD(Classic, "OBJ: without its library a face has the default material") {
    CHECK_FALSE(obj("mtllib gone.mtl\nusemtl paint\n" + triangle + "f 1 2 3").meshes.at(0).parts.at(0).material);
    CHECK_THAT(messages, Contains("gone.mtl"));
}

TEST_CASE_METHOD(Classic, "OBJ: UTF-16, Latin-1 and old line endings give the same names and faces") {
    const std::string latin1 =
        "mtllib model.mtl\ro T\xFCr\rusemtl Gr\xFCn\rv 0 0 0\rv +1. 0 0\rv 0 1E0 0\rf 1 2 \\\r3\r";
    std::string little = "\xFF\xFE", big = "\xFE\xFF";
    for (const char letter : latin1) {
        little += {letter, '\0'};
        big += {'\0', letter};
    }
    write_png("Fl\xC3\xA4"
              "che.png",
              {1, 2, 3});
    scratch.write("model.mtl", "newmtl Gr\xFCn\rmap_Kd Fl\xE4"
                               "che.png");
    for (const std::string& text : {latin1, little, big, latin1 + '\x1A'}) {
        const Scene scene = obj(text);
        CHECK(scene.nodes.at(0).name == "T\xC3\xBCr");
        CHECK(total_area(first_geometry(scene)) == 0.5f);
        CHECK(scene.materials.at(0).source(Input::base_color).texture);
    }
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Classic, "OBJ: what is not a number is refused with its line, and not read in part") {
    CHECK_THROWS_WITH(obj(triangle + "v 1,5 0 0\nf 1 2 4"), Contains("line 4: \"1,5\"") && Contains("point"));
    CHECK_THROWS_WITH(obj(triangle + "v 1 0\nf 1 2 4"), Contains("line 4: a number is missing"));
    CHECK_THROWS_WITH(obj(triangle + "vt 0,5 0,5"), Contains("line 4"));
    CHECK_THROWS_WITH(obj(triangle + "f 1 2 3.5"), Contains("3.5"));
    CHECK_THROWS_WITH(mtl("Kd 0,8 0,8 0,8"), Contains("model.mtl: line 2: \"0,8\""));
    CHECK_THROWS_WITH(mtl("map_Kd -s 2 2,5 a.png"), Contains("2,5"));
    CHECK_THROWS_WITH(obj("<html>Not found</html>"), Contains("not an OBJ statement"));
    CHECK(std::isnan(first_geometry(obj(triangle + "v -1.#IND00 0 0\nf 4 1 2")).positions.at(0).x));
}

TEST_CASE_METHOD(Classic, "OBJ: a dent survives a corner that is written twice, and a hole its bridge") {
    CHECK(total_area(first_geometry(obj("v -1 0 0\nv 0 5 0\nv 1 0 0\nv 0 9 0\nf 1 2 2 3 4"))) == Approx(4));
    CHECK(total_area(first_geometry(obj("v 0 0 0\nv 0 3 0\nv 0 3 3\nv 0 0 3\nv 0 1 1\nv 0 1 2\nv 0 2 2\nv 0 2 1\n"
                                        "f 1 2 3 4 1 5 6 7 8 5"))) == Approx(8));
}

TEST_CASE_METHOD(Classic, "OBJ: a smoothing group reaches across materials, and a group can be taken up again") {
    const Scene scene =
        obj(triangle + "v 0 0 1\ns on\ng roof\nusemtl a\nf 1 2 3\ng default\ng roof\nusemtl b\nf 1 3 4");
    REQUIRE(scene.meshes.size() == 1);
    CHECK(near(scene.meshes[0].parts.at(1).geometry->normals.at(0), glm::normalize(vec3{1, 0, 1})));
}

TEST_CASE_METHOD(Classic, "OBJ: vertex colours are sRGB fractions or bytes, and white where they are left out") {
    for (const char* orange : {"1 0.50196 0", "255 128 0"}) {
        const Geometry geometry = first_geometry(obj("v 0 0 0\nv 1 0 0 "s + orange + "\nv 0 1 0\nf 1 2 3"));
        CHECK(geometry.colors.at(0) == vec4{1});
        CHECK(near(geometry.colors.at(1), {1, 0.21586f, 0}));
    }
}

TEST_CASE_METHOD(Classic, "OBJ: a surveyed model keeps its millimetres") {
    const Scene scene = obj("v 4512345.678 0 0\nv 4512345.679 0 0\nv 4512345.678 1 0\nf 1 2 3");
    CHECK(total_area(first_geometry(scene)) == Approx(0.0005).epsilon(1e-3));
    CHECK(scene.nodes.at(0).transform[3].x + first_geometry(scene).positions.at(0).x ==
          Approx(4512345.678).epsilon(1e-12));
}

TEST_CASE_METHOD(Classic, "OBJ: one line names several libraries, and a renamed one is found by the model's name") {
    scratch.write("my a.mtl", "newmtl a\nKd 1");
    scratch.write("my b.mtl", "newmtl B\nKd 0");
    const std::string faces = triangle + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3";
    CHECK(obj("mtllib my a.mtl my b.mtl\n" + faces).materials.size() == 2);
    CHECK(messages.empty());
    CHECK(import_file("my a.obj", "mtllib old.mtl\n" + faces).scene.materials.size() == 1);
    CHECK_THAT(messages, Contains("old.mtl"));
}

TEST_CASE_METHOD(Classic, "MTL: exporters' habits are undone") {
    // MeshLab's opaque material.
    CHECK(mtl("Kd 1 1 1\nTr 1.000000").alpha_mode == AlphaMode::opaque);
    write_png("grey.png", {100});
    CHECK(mtl("bump grey.png -bm 0.25").source(Input::normal).factor.x == 0.25f);
    const InputSource roughness = mtl("map_Pr -mm 0.25 0.5 -imfchan g grey.png").source(Input::roughness);
    CHECK((roughness.offset.x == 0.25f && roughness.factor.x == 0.5f && roughness.part == TexelPart::g));

    // Blender's default roughness of 0.5, on a metal.
    scratch.write("b.mtl",
                  "# Blender 4.1.0 MTL File: 'None'\nnewmtl a\nNs 250\nKa 1 1 1\nKd 1 0 0\nKs .5 .5 .5\nillum 3");
    const Material metal = obj("mtllib b.mtl\nusemtl a\n" + triangle + "f 1 2 3").materials.at(0);
    CHECK(metal.source(Input::roughness).factor.x == 0.5f);
    CHECK(metal.source(Input::metallic).factor.x == 1);
}

TEST_CASE_METHOD(Classic, "an image under two names is one bitmap, and a missing one is named") {
    write_png("a.png", {1, 2, 3});
    write_png("copy.png", {1, 2, 3});
    const Material material = mtl("map_Kd a.png\nmap_Ke copy.png\nmap_Pr gone.png");
    CHECK(material.source(Input::base_color).texture->bitmap == material.source(Input::emission).texture->bitmap);
    CHECK_THAT(messages, Contains("gone.png"));
    options.strict = true;
    CHECK_THROWS_WITH(mtl("map_Kd gone.png"), Contains("gone.png"));
}

TEST_CASE_METHOD(Classic, "a large texture is averaged as light by its alpha if it is a colour, and else as stored") {
    const auto shrunk = [&](const std::string& key, Input input, const std::vector<int>& two_texels) {
        Bitmap bitmap{"", 2, 1, static_cast<int>(two_texels.size() / 2)};
        for (const int sample : two_texels) bitmap.samples.push_back(static_cast<std::byte>(sample));
        scratch.write("large.png", encode_png(bitmap));
        const auto small = mtl(key + " large.png").source(input).texture->bitmap;
        CHECK(small->samples.size() == two_texels.size() / 2);
        return glm::ivec4{glm::round(255.0f * small->texel(0, 0))};
    };
    options.max_texture_size = 1;
    CHECK(shrunk("map_Kd", Input::base_color, {0, 255}).r == 188);
    CHECK(shrunk("map_Pr", Input::roughness, {0, 200}).r == 100);
    CHECK(shrunk("map_Kd", Input::base_color, {255, 0, 0, 200, 0, 255, 0, 0}) == glm::ivec4{255, 0, 0, 100});
}

TEST_CASE_METHOD(Classic, "MTL: keys map to inputs") {
    const Material matte = mtl("Kd 0.6 0.5 0.4");
    CHECK(matte.inputs.size() == 2);
    CHECK(matte.source(Input::specular).factor.x == 0);
    CHECK(mtl("Ks 1\nillum 1").source(Input::specular).factor.x == 0);
    CHECK(mtl("Kd 1\nKs 0.5\nNs 30").source(Input::roughness).factor.x == Approx(0.5));
    CHECK(mtl("Tr 0.25").source(Input::opacity).factor.x == 0.75f);
    CHECK(mtl("Ke 1 2 3").source(Input::emission).factor == vec3{1, 2, 3});
    CHECK(mtl("illum 7\nNi 1.25").interior);
    CHECK(mtl("illum 7\nNs 1000").source(Input::roughness).factor.x < 0.02f);
    CHECK(mtl("illum 7\nNs 1000").source(Input::roughness).was_frosted);
    CHECK(!mtl("illum 7\nNs 1000\nPr 0.0137").source(Input::roughness).was_frosted);
    CHECK(mtl("illum 7\nNs 30").source(Input::roughness).factor.x == Approx(0.5));

    const Material metal = mtl("Pr 0\nPm 1\nPc 0\nPs 0");
    CHECK(metal.source(Input::roughness).factor.x == 0);
    CHECK(metal.source(Input::metallic).factor.x == 1);
    CHECK_FALSE(metal.inputs.contains(Input::clearcoat));
}

TEST_CASE_METHOD(Classic, "MTL: a texture is found however its path is written") {
    write_png("maps/dark wood.png", {1, 2, 3});
    for (const char* path : {"maps\\dark wood.png", "MAPS/Dark Wood.PNG", "\"maps/dark wood.png\"", "dark wood.png",
                             R"(D:\old job\maps\dark wood.png)", "-s 2 4 -clamp on maps/dark wood.png"}) {
        INFO(path);
        const InputSource color = mtl("map_Kd "s + path).source(Input::base_color);
        CHECK(color.texture);
        CHECK(color.factor == vec3{1});
    }
    // The file's (1, 0.25) is scaled to (2, 1), which is the top of the texture.
    CHECK(mtl("map_Kd -s 2 4 dark wood.png").source(Input::base_color).texture->transform * vec3{1, 0.75f, 1} ==
          vec2{2, 0});
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Classic, "MTL: the texels say what kind of mask or bump map a texture is") {
    write_png("grey.png", {100});
    write_png("leaf.png", {0, 200, 0, 100});
    write_png("normal.png", {128, 128, 255});
    CHECK(mtl("map_d grey.png").source(Input::opacity).part == TexelPart::r);
    CHECK(mtl("map_d leaf.png").source(Input::opacity).part == TexelPart::a);
    CHECK(mtl("bump -bm 2 grey.png").source(Input::normal).part == TexelPart::bump);
    CHECK(mtl("map_Bump normal.png").source(Input::normal).part == TexelPart::rgb);
}

TEST_CASE_METHOD(Classic, "STL has the default material, and a PLY scan shows its colours") {
    const Scene stl = import_file("part.STL", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\n"
                                              "vertex 0 1 0\nendloop\nendfacet\nendsolid a\n")
                          .scene;
    CHECK(areas_of(first_geometry(stl)) == std::vector<vec3>{{0, 0, 1}});
    CHECK(stl.materials.empty());

    const Scene ply =
        import_file(
            "scan.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
            "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
            "property list uchar int vertex_indices\nend_header\n0 0 0 255 128 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n")
            .scene;
    CHECK(near(first_geometry(ply).colors.at(0), {1, 0.21586f, 0}));
    CHECK(ply.materials.at(0).source(Input::base_color).factor == vec3{1});
}

TEST_CASE_METHOD(Classic, "DAE arrives in metres with Y up, and its instances share a mesh") {
    const Scene scene = import_file("model.dae", R"(<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">0 0 0 100 0 0 0 0 200</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/>
</vertices><triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="one"><instance_geometry url="#g"/></node>
<node id="two"><translate>0 -300 0</translate><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)")
                            .scene;
    CHECK(near(scene_bounds(scene).high, {1, 2, 3}));
    CHECK(scene.meshes.size() == 1);
}

TEST_CASE("FBX keeps Blender's default camera and an embedded texture", "[.assimp-models]") {
    const std::filesystem::path folder = "/usr/share/assimp/models/FBX";
    // In Blender it stands at (7.48, -6.51, 5.34) with Z up, looks past the origin, and has a 35 mm lens on 32 mm film.
    const Scene scene = import_scene(folder / "spider.fbx", {}).scene;
    const dmat4 camera = world_transforms(scene).at(scene.view.value());
    CHECK(glm::distance(dvec3{camera[3]}, {7.48, 5.34, 6.51}) < 0.01);
    CHECK(glm::dot(glm::normalize(dvec3{camera[2]}), glm::normalize(dvec3{camera[3]})) > 0.99);
    CHECK(to_radians(scene.cameras.at(0).fov) == Approx(2 * std::atan(9.0 / 35)).epsilon(1e-3));

    const Scene box = import_scene(folder / "box_orphant_embedded_texture.fbx", {}).scene;
    CHECK(box.materials.at(0).source(Input::base_color).texture);
}

TEST_CASE_METHOD(Classic, "what is not a model is refused by name") {
    CHECK_THROWS_WITH(import_file("notes.txt", "hello"), Contains("notes.txt") && Contains(".glb"));
    CHECK_THROWS_WITH(import_file("cut.fbx", "Kaydara FBX Binary"), Contains("cut.fbx"));
    CHECK_THROWS_WITH(import_scene(scratch / "gone.glb", {}), Contains("gone.glb"));
    CHECK_THROWS_WITH(import_scene(scratch.path(), {}), Contains("not a regular file"));
}

TEST_CASE_METHOD(Classic, "a sky map's negative and infinite texels become black, with a warning") {
    const std::array<float, 3> texels{2, -1, HUGE_VALF};
    const std::string bytes =
        "Pf\n3 1\n-1\n" + std::string{reinterpret_cast<const char*>(texels.data()), sizeof texels};
    const auto map = import_sky_map(scratch.write("sky.pfm", bytes), options);
    CHECK(vec3{map->texel(0, 0).r, map->texel(1, 0).r, map->texel(2, 0).r} == vec3{2, 0, 0});
    CHECK_THAT(messages, Contains("sky.pfm: 2 texels"));
}

} // namespace angara::engine
