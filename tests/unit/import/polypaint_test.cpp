#include <catch2/catch.hpp>

#include "importing.h"

namespace angara::engine {

using namespace angara::test;

namespace {

const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string paint = "# The following MRGB block contains ZBrush Vertex Color (Polypaint) and masking output\r\n"
                          "#MRGB ffff000000008000\r\n#MRGB 800000FF\r\n# End of #MRGB block\r\n";

} // namespace

TEST_CASE_METHOD(Importing, "OBJ: ZBrush's lines give each vertex a mask, which is dropped, and an sRGB colour") {
    const Scene scene = import_file("head.obj", vertices + paint + "f 3 1 2").scene;
    const std::vector<vec4>& colors = first_geometry(scene).colors;
    REQUIRE(colors.size() == 3);
    CHECK((colors[0] == vec4{0, 0, 1, 1} && colors[1] == vec4{1, 0, 0, 1} && near(colors[2], {0, 0.21586f, 0})));
    CHECK(scene.materials.at(0).source(Input::base_color).factor == vec3{1});
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Importing, "OBJ: ZBrush's colours give way to a texture, and must fit the vertices") {
    write_png("skin.png", {1, 2, 3});
    scratch.write("head.mtl", "newmtl skin\nmap_Kd skin.png");
    const std::string textured = "mtllib head.mtl\nusemtl skin\n" + vertices + paint + "f 1 2 3";
    CHECK(first_geometry(import_file("head.obj", textured).scene).colors.empty());
    CHECK(first_geometry(import_file("head.obj", vertices + "v 1 1 1\n" + paint + "f 1 2 3").scene).colors.empty());
    CHECK_THAT(messages, Catch::Contains("24 digits where 4 vertices need 32"));
}

} // namespace angara::engine
