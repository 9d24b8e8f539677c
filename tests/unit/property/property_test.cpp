#include <algorithm>
#include <cstring>

#include <catch2/catch.hpp>
#include <glm/trigonometric.hpp>

#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "import/archive/archive.h"
#include "support/segment_bytes.h"
#include "unit/property/reach.h"
#include "unit/property/writers.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

using Numbers = std::vector<float>;

void append(Numbers& numbers, const vec3& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }

/// A sorted row for each triangle, and if asked for each lamp and camera, in world space.
std::vector<Numbers> contents(const Scene& scene, bool with_lamps_and_cameras) {
    std::vector<Numbers> rows;
    const std::vector<dmat4> world = world_transforms(scene);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (with_lamps_and_cameras && (node.light || node.camera)) {
            Numbers& row = rows.emplace_back();
            for (int column = 0; column < 4; ++column) append(row, vec3{world[i][column]});
            // The scene file's angles go through degrees.
            append(row, node.light ? emission_of(scene.lights[*node.light])
                                   : vec3{std::round(4096 * to_radians(scene.cameras[*node.camera].fov))});
        }
        if (!node.mesh) continue;
        for (const MeshPart& part : scene.meshes[*node.mesh].parts) {
            const Material& material = scene.materials.at(part.material.value());
            const auto value = [&](Input input) { return material.source(input).factor; };
            for (const uvec3& corners : part.geometry->triangles) {
                Numbers& row = rows.emplace_back();
                for (const std::uint32_t corner : {corners.x, corners.y, corners.z}) {
                    append(row, transform_point(world[i], part.geometry->positions[corner]));
                    append(row, {part.geometry->uvs[0].at(corner), 0});
                }
                append(row, value(Input::base_color));
                append(row, value(Input::emission));
                append(row, {value(Input::roughness).x, value(Input::metallic).x,
                             material.alpha_mode == AlphaMode::blend ? value(Input::opacity).x : 1});
            }
        }
    }
    std::sort(rows.begin(), rows.end());
    return rows;
}

Scene odd_scene(Dice& dice) {
    Scene scene = plain_scene(dice);
    for (std::uint32_t left = dice.below(30); left > 0; --left) make_odder(scene, dice);
    return scene;
}

/// Whether a node's own matrix, or the sky's rotation in degrees, has a number that is too large for a float.
bool is_past_json_limit(const Scene& scene) {
    const auto is_past = [](double value) { return std::abs(value) > std::numeric_limits<float>::max(); };
    const auto has_one = [&](const Node& node) {
        return std::ranges::any_of(std::span{&node.transform[0].x, 16}, is_past);
    };
    return std::ranges::any_of(scene.nodes, has_one) || (scene.sky && is_past(scene.sky->rotation));
}

/// Everything that a device is given, and what decides its programs and its film.
std::vector<std::string> upload(const CompiledScene& scene) {
    const auto text = [](const void* data, std::size_t size) {
        return std::string{static_cast<const char*>(data), size};
    };
    std::vector<std::string> parts{text(&scene.layout, sizeof scene.layout),
                                   fmt::format("{} {} {} {}", static_cast<int>(scene.graphs.level),
                                               scene.graphs.outputs, scene.needs_full_shading, scene.brightest)};
    for (const Segments& segments : scene.canonical_buffers()) {
        for (const Segment& segment : segments) {
            if (segment.size() > 0) parts.push_back(std::to_string(segment.offset) + test::segment_bytes(segment));
        }
    }
    for (const Identity& object : scene.objects) parts.push_back(object.name + std::to_string(object.id));
    return parts;
}

/// The position of the first part that differs, or -1.
std::ptrdiff_t difference(const CompiledScene& a, const CompiledScene& b) {
    const std::vector<std::string> first = upload(a), second = upload(b);
    if (first == second) return -1;
    return std::mismatch(first.begin(), first.end(), second.begin(), second.end()).first - first.begin();
}

} // namespace

TEST_CASE("a random scene comes back equal from glTF, OBJ and a scene file") {
    const std::uint32_t seed = GENERATE(range(0U, 100U));
    Dice dice{seed};
    const Scene scene = plain_scene(dice);
    for (const auto writer : {write_gltf, write_obj, write_scene_file}) {
        const Scratch folder;
        const std::filesystem::path file = writer(scene, folder, dice);
        CAPTURE(seed, file.filename());
        const bool is_whole = writer != write_obj;
        const auto read = contents(import_scene(file, {.strict = true}).scene, is_whole);
        const auto written = contents(scene, is_whole);
        REQUIRE(read.size() == written.size());
        const auto [actual, expected] = std::mismatch(read.begin(), read.end(), written.begin());
        if (actual != read.end()) CHECK(*actual == *expected);
    }
}

TEST_CASE("whatever a kernel can reach in a compiled scene is there, and does not depend on the order of building") {
    const std::uint32_t seed = GENERATE(range(0U, 1000U));
    CAPTURE(seed);
    Dice dice{seed};
    const Scene scene = odd_scene(dice);
    const auto compiled = SceneController{}.compile(scene);
    CHECK_NOTHROW(check_reach(*compiled));
    CHECK(difference(*compiled, *SceneController{}.compile(shuffled(scene, dice))) == -1);
}

TEST_CASE("a random scene comes back from its archive with the same bytes for a kernel") {
    const std::uint32_t seed = GENERATE(range(0U, 300U));
    CAPTURE(seed);
    Dice dice{seed};
    ImportedScene packed{odd_scene(dice)};
    // No file and no public call gives a bump map to an input that is no normal.
    for (Material& material : packed.scene.materials) {
        for (auto& [input, source] : material.inputs) {
            if (source.part == TexelPart::bump && input != Input::normal) source.part = TexelPart::g;
        }
    }
    const auto unpack = [&] { return decode_archive(encode_archive(packed), {"a.angara", {.strict = true}}).scene; };
    if (is_past_json_limit(packed.scene)) {
        CHECK_THROWS_WITH(unpack(), Catch::Contains("below 3.4e38"));
    } else {
        CHECK(difference(*SceneController{}.compile(packed.scene), *SceneController{}.compile(unpack())) == -1);
    }
}

TEST_CASE("after any edits, a controller gives what a new one does") {
    const std::uint32_t seed = GENERATE(range(0U, 40U));
    Dice dice{seed};
    SceneController controller;
    std::vector<Scene> history{plain_scene(dice)};
    for (int step = 0; step < 25; ++step) {
        CAPTURE(seed, step);
        // Mostly one more edit, and sometimes one after undoing some.
        Scene scene = dice.one_in(6) ? history[dice.below(history.size())] : history.back();
        make_odder(scene, dice);
        if (dice.one_in(12)) scene = shuffled(scene, dice);
        const auto followed = controller.compile(scene);
        REQUIRE_NOTHROW(check_reach(*followed));
        REQUIRE(difference(*followed, *SceneController{}.compile(scene)) == -1);
        history.push_back(scene);
    }
}

TEST_CASE("the check of a kernel's reach notices data that is missing") {
    Dice dice{1};
    CompiledScene compiled = *SceneController{}.compile(plain_scene(dice));
    REQUIRE_NOTHROW(check_reach(compiled));
    SECTION("materials") { compiled.buffers.at(static_cast<std::size_t>(SceneBuffer::materials)).clear(); }
    SECTION("surfaces") { compiled.layout.geometry.surfaces += 1 << 20; }
    SECTION("suns") { compiled.layout.lights.sun_count = 1 << 20; }
    SECTION("the sky") { compiled.layout.sky.width = compiled.layout.sky.height = 1; }
    CHECK_THROWS_AS(check_reach(compiled), std::logic_error);
}
