#include <algorithm>
#include <cstring>
#include <set>

#include <catch2/catch.hpp>

#include "angara/settings.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "image/udim.h"
#include "scene/paths.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/segment_bytes.h"

namespace angara::engine {

using namespace angara::test;

namespace {

std::shared_ptr<const CompiledScene> compile(const Scene& scene) { return SceneController{}.compile(scene); }

std::map<std::string, std::uint32_t> ids_of(const std::vector<Identity>& identities) {
    std::map<std::string, std::uint32_t> ids;
    for (const Identity& identity : identities) ids[identity.name] = identity.id;
    return ids;
}

const Segments& buffer(const CompiledScene& scene, SceneBuffer which) {
    return scene.buffers.at(static_cast<std::size_t>(which));
}

bool same_bytes(const Segments& a, const Segments& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Segment& x, const Segment& y) {
        return x.offset == y.offset && test::segment_bytes(x) == test::segment_bytes(y);
    });
}

/// Boxes with these names, each with a place and a colour that follow from its name.
Scene boxes(const std::vector<std::string>& names) {
    Scene scene = scene_seen_from({0, 0, 5});
    for (const std::string& name : names) {
        const auto key = static_cast<float>(name.at(0) - 'a');
        add_object(scene, name, make_box(vec3{1}, 0), matte_material(name, vec3{key / 26}), moved({key, 0, 0}));
    }
    return scene;
}

} // namespace

TEST_CASE("adding an object leaves the other objects' IDs alone") {
    const auto before = ids_of(compile(boxes({"b", "c"}))->objects);
    const auto after = ids_of(compile(boxes({"a", "b", "c"}))->objects);
    REQUIRE(before.size() == 2);
    CHECK(after.at("/b") == before.at("/b"));
    CHECK(after.at("/c") == before.at("/c"));
}

TEST_CASE("the order of construction changes no byte that a kernel reads") {
    const auto forwards = compile(boxes({"a", "b", "c"})), backwards = compile(boxes({"c", "b", "a"}));
    for (std::size_t i = 0; i < scene_buffer_count; ++i)
        CHECK(same_bytes(forwards->buffers.at(i), backwards->buffers.at(i)));
    CHECK(ids_of(forwards->materials) == ids_of(backwards->materials));
    CHECK(ids_of(forwards->meshes) == ids_of(backwards->meshes));
}

TEST_CASE("names that are missing, repeated or look like paths still differ") {
    const std::vector<std::string> expected{"leg[0]", "[0]", "top", "leg[1]", "leg\\[0]", "a\\/b"};
    CHECK(distinct_names({"leg", "", "top", "leg", "leg[0]", "a/b"}) == expected);
}

TEST_CASE("colliding IDs are reported and resolved, whatever the order") {
    // About 75 pairs among 50,000 names share their 24 bits.
    std::vector<std::string> names(50'000);
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = std::to_string(i);
    const std::vector<Identity> identities = assign_ids(names);
    std::set<std::uint32_t> ids;
    for (const Identity& identity : identities) ids.insert(identity.id);
    CHECK(ids.size() == names.size());
    CHECK(*ids.begin() > 0);
    CHECK(*ids.rbegin() < 1U << 24);
    const auto collisions = std::ranges::count_if(identities, &Identity::collided);
    CHECK(collisions > 40);
    CHECK(collisions < 120);

    std::ranges::reverse(names);
    CHECK((ids_of(assign_ids(names)) == ids_of(identities)));
}

TEST_CASE("an edit shares the parts that it did not change") {
    Scene scene = boxes({"a", "b"});
    scene.nodes.push_back({"copy", {}, moved({0, 3, 0}), 0});
    auto bitmap = std::make_shared<Bitmap>(Bitmap{"grey", 32, 32, 1, SampleType::uint8, std::vector<std::byte>(1024)});
    scene.materials[0].inputs[Input::roughness] = {vec3{1}, Texture{bitmap}};
    scene.sky = Sky{.map = handle_of(bitmap)};
    SceneController controller;
    const auto before = controller.compile(scene);

    scene.materials[0].set(Input::base_color, 0.9f);
    scene.nodes.back().transform = moved({0, 4, 0});
    scene.sky->rotation = 1;
    const auto after = controller.compile(scene);
    CHECK(buffer(*after, SceneBuffer::geometry).front() == buffer(*before, SceneBuffer::geometry).front());
    CHECK(buffer(*after, SceneBuffer::texels0) == buffer(*before, SceneBuffer::texels0));
    CHECK(buffer(*after, SceneBuffer::sky) == buffer(*before, SceneBuffer::sky));
    CHECK_FALSE(same_bytes(buffer(*after, SceneBuffer::materials), buffer(*before, SceneBuffer::materials)));

    const auto fresh = compile(scene);
    for (std::size_t i = 0; i < scene_buffer_count; ++i) CHECK(same_bytes(after->buffers.at(i), fresh->buffers.at(i)));
}

TEST_CASE("a budget goes to the tile that the camera is near, and follows the camera") {
    // Two triangles, 20 m apart, show the tiles 1001 and 1002. Each tile is filled with its own last digit.
    Geometry both{.triangles = {{0, 1, 2}, {3, 4, 5}}};
    std::map<int, std::shared_ptr<const Bitmap>> tiles;
    for (const int column : {0, 1}) {
        for (const vec2& corner : {vec2{0, 0}, vec2{1, 0}, vec2{0, 1}}) {
            both.positions.emplace_back(corner.x + 20.0f * column, corner.y, 0);
            both.uvs[0].emplace_back(corner.x + column, corner.y);
        }
        const std::vector texels(4096, static_cast<std::byte>(column + 1));
        tiles[first_tile + column] =
            std::make_shared<const Bitmap>(Bitmap{"tile", 64, 64, 1, SampleType::uint8, texels});
    }
    Material paint{"paint"};
    paint.inputs[Input::roughness] = {vec3{1}, Texture{tile_set("tiles", tiles)}};
    Scene scene = scene_seen_from({0, 0, 2});
    add_object(scene, "both", both, paint);

    const RenderSettings settings{.texture_budget = 6000};
    SceneController controller;
    for (const int column : {0, 1, 0}) {
        scene.nodes[0].transform = moved({20 * column, 0, 2});
        const auto compiled = controller.compile(scene, settings), fresh = SceneController{}.compile(scene, settings);
        std::map<int, std::size_t> sizes;
        for (auto i = static_cast<std::size_t>(SceneBuffer::texels0); i < scene_buffer_count; ++i) {
            CHECK(same_bytes(compiled->buffers.at(i), fresh->buffers.at(i)));
            for (const Segment& segment : compiled->buffers.at(i)) sizes[segment_bytes(segment)[0]] = segment.size();
        }
        CHECK(sizes[1 + column] == 4096);
        CHECK(sizes[2 - column] == 1024);
    }
}

TEST_CASE("naming a layer selects the full shading kernel, whatever its value") {
    Scene scene = boxes({"a"});
    CHECK_FALSE(compile(scene)->needs_full_shading);
    scene.materials[0].set(Input::clearcoat, 0);
    CHECK(compile(scene)->needs_full_shading);
}

TEST_CASE("a lamp with a size does not select the full shading kernel") {
    Scene scene = boxes({"a"});
    CHECK_FALSE(compile(scene)->has_lamp_shapes);
    scene.lights.push_back({.type = LightType::point, .radius = 0.1F});
    scene.nodes.push_back({.name = "bulb", .light = scene.lights.size() - 1});
    CHECK(compile(scene)->has_lamp_shapes);
    CHECK_FALSE(compile(scene)->needs_full_shading);
}

TEST_CASE("a scene without a view, or with an index out of range, is refused") {
    Scene scene = boxes({"a"});
    SECTION("no view") { scene.view.reset(); }
    SECTION("no such material") { scene.meshes[0].parts[0].material = 7; }
    CHECK_THROWS_AS(compile(scene), Error);
}

} // namespace angara::engine
