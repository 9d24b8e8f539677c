#include <algorithm>
#include <atomic>
#include <cstring>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"
#include "base/side_by_side.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "scene/access.h"
#include "scene/decal.h"
#include "scene/input_map.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/segment_bytes.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

// The nodes of `stage`.
constexpr std::uint32_t camera = 0, arm = 2, flag = 3, ball = 4, lamp = 6;

/// A large world, a flag and a ball on an arm that moves, and lights of each kind.
Scene stage() {
    Scene scene = scene_seen_from({0, 0, 9});
    add_object(scene, "world", make_sphere(1, 128), {});
    scene.nodes.push_back({.name = "arm", .moves = true});
    add_object(scene, "flag", make_sphere(1, 8), {}, moved({3, 0, 0}));
    add_object(scene, "globe", make_sphere(1, 64), {}, moved({-3, 0, 0}));
    scene.nodes[flag].parent = scene.nodes[ball].parent = arm;

    Material glow{"glow"};
    const engine::Bitmap stripes{"stripes", 2, 1, 1, SampleType::uint8, {std::byte{0}, std::byte{255}}};
    glow.inputs[Input::emission].texture = engine::Texture{std::make_shared<const engine::Bitmap>(stripes)};
    add_object(scene, "screen", make_plane(vec2{1}), glow, moved({0, 3, 0}));
    scene.lights.emplace_back();
    scene.nodes.push_back({.name = "lamp", .transform = moved({0, 5, 0}), .light = 0});
    return scene;
}

void deform(Scene& scene, std::uint32_t node, float amount) {
    MeshPart& part = scene.meshes[*scene.nodes[node].mesh].parts[0];
    Geometry geometry = *part.geometry;
    for (vec3& position : geometry.positions) position.x += amount * position.y * position.y;
    part.geometry = std::make_shared<const Geometry>(std::move(geometry));
}

/// A white square across the ball, as it stands in `stage`.
void print_on_ball(Scene& scene) {
    const engine::Bitmap white{"white", 1, 1, 1, SampleType::uint8, {std::byte{255}}};
    add_decal(scene, arm, {detail::Access::make<angara::Bitmap>(white), {-3, 0, 5}, {-3, 0, 0}});
}

/// The bytes that a worker which holds `before` needs for `after`.
std::size_t upload(const CompiledScene& before, const CompiledScene& after) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        const Segments& held = before.buffers.at(i);
        for (const Segment& segment : after.buffers.at(i)) {
            if (std::ranges::find(held, segment) == held.end()) bytes += segment.size();
        }
    }
    return bytes;
}

bool is_same(const CompiledScene& a, const CompiledScene& b) {
    const auto same_segment = [](const Segment& x, const Segment& y) {
        return x.offset == y.offset && test::segment_bytes(x) == test::segment_bytes(y);
    };
    const auto same_buffer = [&](const Segments& x, const Segments& y) {
        return std::ranges::equal(x, y, same_segment);
    };
    return std::ranges::equal(a.buffers, b.buffers, same_buffer) && a.brightest == b.brightest &&
           a.layout.geometry.root == b.layout.geometry.root;
}

std::size_t triangles_of(const Scene& scene, std::uint32_t node) {
    return scene.meshes[*scene.nodes[node].mesh].parts[0].geometry->triangles.size();
}

} // namespace

TEST_CASE("only what moves is uploaded") {
    Scene scene = stage();
    SceneController controller;
    const auto before = controller.compile(scene);
    constexpr std::size_t top_level = 1024, per_triangle = 200;
    std::size_t most = top_level;

    SECTION("the camera") {
        scene.nodes[camera].transform = moved({1, 2, 9});
        most = 0;
    }
    SECTION("a parent") { scene.nodes[arm].transform = glm::rotate(dmat4{1}, 1.0, {0, 1, 0}); }
    SECTION("a lamp") { scene.nodes[lamp].transform = moved({1, 5, 0}); }
    SECTION("a scale of zero") { scene.nodes[ball].transform = glm::scale(dmat4{1}, dvec3{0}); }
    SECTION("a scale that flattens") {
        scene.nodes[flag].transform = glm::scale(dmat4{1}, {1, 1, 0});
        most += per_triangle * triangles_of(scene, flag);
    }
    SECTION("a deformation") {
        deform(scene, flag, 5);
        most += per_triangle * triangles_of(scene, flag);
    }
    const auto after = controller.compile(scene);
    CHECK(upload(*before, *after) <= most);
    CHECK((upload(*before, *after) > 0) == (most > 0));
    CHECK(std::ranges::equal(before->objects, after->objects, {}, &Identity::id, &Identity::id));
}

TEST_CASE("a decal adds nothing to the upload of a move, and follows edits of what lies beneath it") {
    SceneController controller;
    const auto upload_of_a_move = [&](Scene& scene) {
        const auto before = controller.compile(scene);
        scene.nodes[arm].transform = moved({0, 1, 0});
        return upload(*before, *controller.compile(scene));
    };
    Scene bare = stage();
    // With any graph, objects have records of their own, and those move too.
    bare.materials.back().inputs[Input::roughness].graph =
        std::make_shared<const engine::InputMap>(engine::InputMap{{{MapOp::uv}}});
    Scene scene = bare;
    print_on_ball(scene);
    const std::size_t usual = upload_of_a_move(bare);
    CHECK(upload_of_a_move(scene) == usual);

    const auto after = controller.compile(scene);
    scene.default_material.set(Input::base_color, 0.25f);
    CHECK(is_same(*controller.compile(scene), *SceneController{}.compile(scene)));
    CHECK_FALSE(is_same(*controller.compile(scene), *after));
    deform(scene, ball, 0.5f);
    CHECK(is_same(*controller.compile(scene), *SceneController{}.compile(scene)));
    scene.nodes[arm].decals.clear();
    CHECK(is_same(*controller.compile(scene), *SceneController{}.compile(scene)));
}

TEST_CASE("a compiled scene does not depend on those before it") {
    const std::vector<void (*)(Scene&)> edits{
        [](Scene& s) { deform(s, flag, 2); },
        [](Scene& s) {
            s.nodes[arm].transform = moved({0, 1, 0});
        },
        [](Scene& s) { add_object(s, "added", make_sphere(1, 8), {}); },
        [](Scene& s) { s.nodes[flag].mesh.reset(); },
        [](Scene& s) {
            s.nodes.push_back({.name = "copy", .transform = moved({0, -3, 0}), .mesh = 0});
        },
        [](Scene& s) { s.nodes[arm].moves = false; },
        [](Scene& s) { s.materials[0].double_sided = true; },
        [](Scene& s) {
            s.nodes[5].transform = moved({0, 40, 0});
        },
        [](Scene& s) { s.lights[0].radius = 0.1f; },
        [](Scene& s) { s.sky = Sky{.daylight = Daylight{}}; },
        [](Scene& s) { s.sky->rotation = 1; },
    };
    Scene scene = stage();
    SceneController controller;
    controller.compile(scene);
    for (std::size_t i = 0; i < edits.size(); ++i) {
        CAPTURE(i);
        edits[i](scene);
        CHECK(is_same(*controller.compile(scene), *SceneController{}.compile(scene)));
    }
}

TEST_CASE("a bad geometry is refused every time") {
    Scene scene = stage();
    SceneController controller;
    controller.compile(scene);
    add_object(scene, "bad", {.positions = {vec3{0}}, .triangles = {{0, 0, 1}}}, {});
    CHECK_THROWS_AS(controller.compile(scene), Error);
    CHECK_THROWS_AS(controller.compile(scene), Error);
}

TEST_CASE("a part of a build that fails cuts no other part's loops short, and the first one's error is thrown") {
    constexpr int steps = 100'000;
    std::atomic<int> done = 0;
    const auto fail_at_once = [] { fail(ErrorKind::input, "first"); };
    const auto work_and_fail = [&] {
        tbb::parallel_for(0, steps, [&](int) { ++done; });
        fail(ErrorKind::input, "second");
    };
    CHECK_THROWS_WITH(run_side_by_side(fail_at_once, work_and_fail), "first");
    CHECK(done == steps);
}
