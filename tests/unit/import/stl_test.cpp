#include <numeric>
#include <random>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "importing.h"

namespace angara::engine {

using namespace angara::test;
using namespace std::string_literals;
using Catch::Contains;

namespace {

template <typename Value>
std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string binary_stl(std::string header, const std::vector<std::uint16_t>& attributes,
                       const std::array<vec3, 3>& corners = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}) {
    header.resize(80, ' ');
    std::string file = header + bytes_of(static_cast<std::uint32_t>(attributes.size()));
    for (const std::uint16_t attribute : attributes)
        file += bytes_of(vec3{0}) + bytes_of(corners) + bytes_of(attribute);
    return file;
}

struct Stl : Importing {
    Scene load(const std::string& bytes) const { return import_file("part.stl", bytes).scene; }

    /// Of the facets that have one.
    std::vector<vec3> colors(const std::string& header, const std::vector<std::uint16_t>& attributes) const {
        const Scene scene = load(binary_stl(header, attributes));
        std::vector<vec3> found;
        for (const MeshPart& part : scene.meshes.at(0).parts) {
            CHECK(part.material.has_value() == !part.geometry->colors.empty());
            for (std::size_t i = 0; i < part.geometry->colors.size(); i += 3)
                found.emplace_back(part.geometry->colors[i]);
        }
        return found;
    }
};

const vec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};
const std::string facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 0\nendloop\nendfacet\n";

} // namespace

TEST_CASE_METHOD(Stl, "STL: VisCAM's facets have a colour where bit 15 is set, with blue lowest") {
    CHECK(colors("part", {0x801F, 0x001F, 0x83E0, 0xFC00}) == std::vector{blue, green, red});
    // 16/31 in sRGB.
    CHECK(near(colors("part", {0x8010}).at(0), {0, 0, 0.22927f}));
}

TEST_CASE_METHOD(Stl, "STL: Materialise's facets have their own colour where bit 15 is clear, with red lowest") {
    CHECK(colors("by Magics COLOR=\0\xFF\0\xFF"s, {0x001F, 0x801F, 0x7C00, 0}) ==
          std::vector{red, green, blue, vec3{0}});
    CHECK(colors("COLOR=\0\0\xFF\0"s, {0, 0}) == std::vector{blue, blue});
}

TEST_CASE_METHOD(Stl, "STL: MeshLab's files have Materialise's header and order, and VisCAM's flag") {
    CHECK(colors("COLOR=\x7F\x7F\x7F MATERIAL=", {0x801F, 0xFC00}) == std::vector{red, blue});
}

TEST_CASE_METHOD(Stl, "STL: filler, and numbers that count the facets, are no colours") {
    for (const std::uint16_t filler : {0, 0x2020, 0x8000, 0xCCCC, 0xCDCD}) CHECK(colors("", {filler, filler}).empty());
    std::vector<std::uint16_t> numbers(100);
    std::iota(numbers.begin(), numbers.end(), 0x8000 - 50);
    CHECK(colors("", numbers).empty());
    CHECK(messages.empty());
}

TEST_CASE_METHOD(Stl, "STL: only a file whose picture has changed is marked as corrected") {
    const auto is_marked = [&](std::uint16_t attribute) {
        return import_file("part.stl", binary_stl("", {attribute}))
            .contents.begin()
            ->starts_with("/reading correction");
    };
    CHECK(is_marked(0x801F));
    CHECK_FALSE(is_marked(0));
}

TEST_CASE_METHOD(Stl, "STL: each solid is an object, named by its first word") {
    const Scene scene = load("solid lid of a vertex box\n" + facet + "endsolid lid\nsolid empty\nendsolid\nsolid\n" +
                             facet + facet + "endsolid");
    REQUIRE(scene.nodes.size() == 3);
    CHECK((scene.nodes[0].name == "lid" && scene.nodes[1].name == "empty" && scene.nodes[2].name.empty()));
    CHECK_FALSE(scene.nodes[1].mesh);
    CHECK(scene.meshes.at(0).name == "lid");
    CHECK(scene.meshes.at(1).parts.at(0).geometry->positions.size() == 6);
}

TEST_CASE_METHOD(Stl, "STL: text is read with decimal commas, on one line, and with split keywords") {
    const std::string text = GENERATE(
        "solid a facet normal nan nan nan outer loop vertex 0 0 0 vertex 1,5 0 0 vertex 0 +2E+000 0 endloop endsolid",
        "solid\rFacet\rVertex 0 0 0\rVertex 1.5 0 0\rVertex 0 2 0\rEnd Loop\rEnd Facet\rEnd Solid\r\x1A");
    CHECK(areas_of(first_geometry(load(text))) == std::vector<vec3>{{0, 0, 1.5f}});
}

TEST_CASE_METHOD(Stl, "STL: a mistake in a text is refused with its line") {
    CHECK_THROWS_WITH(load("solid\nfacet\nvertex 0 0 x\nendsolid"),
                      Contains("part.stl: line 3: \"x\" is not a number"));
    CHECK_THROWS_WITH(load("solid\nfacet\nvertex 0 0 0\nendsolid"), Contains("line 4") && Contains("1 of its 3"));
}

TEST_CASE_METHOD(Stl, "STL: a random triangle comes back exactly from both forms, and no shortened file is accepted") {
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        std::uniform_real_distribution<float> number{-100, 100};
        std::array<vec3, 3> corners{};
        std::string text = "solid\nfacet normal 0 0 0\nouter loop\n";
        for (vec3& corner : corners) {
            corner = {number(random), number(random), number(random)};
            text += fmt::format("vertex {:.9g} {:.8e} {:.9g}\n", corner.x, corner.y, corner.z);
        }
        for (const std::string& file : {text + "endloop\nendfacet\nendsolid", binary_stl("solid", {0}, corners)}) {
            CHECK(std::ranges::equal(first_geometry(load(file)).positions, corners));
            CHECK_THROWS_WITH(load(file.substr(0, random() % file.size())), Contains("part.stl"));
        }
    }
}

} // namespace angara::engine
