#include <random>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "controller/objects.h"
#include "controller/scene_controller.h"
#include "render/device_scene.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr std::string_view source = R"(
#include "geometry/surface_point.cl"
#include "geometry/traversal.cl"

typedef struct { float distance; uint object, triangle, blocked, hits_itself; } Answer;

__kernel void answer(SCENE_BUFFERS(SCENE_PARAMETER) __constant Frame* frame, __global const float4* rays,
                     __global Answer* answers) {
    const Scene scene = THIS_SCENE;
    const uint i = get_global_id(0);
    Ray ray = {rays[2 * i].xyz, rays[2 * i + 1].xyz, 0.0f, INFINITY, 0};
    const bool blocked = trace(&scene, ray, true).leaf != NO_INDEX;
    Answer result = {INFINITY, NO_INDEX, NO_INDEX, blocked, 0};
    // The second turn mirrors the ray, as a path would.
#pragma unroll 1
    for (uint turn = 0; turn < 2; ++turn) {
        const Hit hit = trace(&scene, ray, false);
        if (hit.leaf == NO_INDEX) break;
        const SurfacePoint point = surface_point(&scene, hit);
        const uint object = point.surface->object, triangle = point.triangle - point.surface->first_triangle;
        if (turn == 1) {
            result.hits_itself = object == result.object && triangle == result.triangle;
            break;
        }
        result.distance = hit.distance;
        result.object = object;
        result.triangle = triangle;
        const float along = dot(point.geometric_normal, ray.direction);
        ray.origin = point.position - copysign(point.ray_offset, along) * point.geometric_normal;
        ray.direction -= 2.0f * along * point.geometric_normal;
    }
    answers[i] = result;
})";

struct Ray {
    vec3 origin, direction;
};

struct Answer {
    float distance;
    std::uint32_t object, triangle, blocked, hits_itself;
};

std::vector<Answer> trace(const Scene& scene, const std::vector<Ray>& rays) {
    const auto compiled = SceneController{}.compile(scene);
    DeviceScene uploaded;
    uploaded.update(device(), *compiled);
    std::vector<gpu::float4> packed;
    for (const Ray& ray : rays) packed.insert(packed.end(), {pack(ray.origin), pack(ray.direction)});
    const Buffer frame = upload(std::vector{gpu::Frame{compiled->layout}}), input = upload(packed);
    const Buffer output = zeros<Answer>(rays.size());

    std::vector<const Buffer*> arguments;
    for (const Buffer& buffer : uploaded.buffers()) arguments.push_back(&buffer);
    arguments.insert(arguments.end(), {&frame, &input, &output});
    run(program("traversal test", source), "answer", rays.size(), arguments);
    return download<Answer>(output);
}

/// Möller and Trumbore's test on every triangle, in double precision.
Answer brute_force(const Scene& scene, const std::vector<Placement>& objects, const Ray& ray) {
    Answer best{std::numeric_limits<float>::infinity(), NO_INDEX, NO_INDEX};
    for (std::uint32_t o = 0; o < objects.size(); ++o) {
        const Geometry& geometry = *scene.meshes[objects[o].item].parts[0].geometry;
        const dmat4 to_object = glm::inverse(objects[o].transform);
        const dvec3 origin{to_object * glm::dvec4{ray.origin, 1}}, direction{to_object * glm::dvec4{ray.direction, 0}};
        for (std::uint32_t t = 0; t < geometry.triangles.size(); ++t) {
            const auto vertex = [&](int k) { return dvec3{geometry.positions[geometry.triangles[t][k]]}; };
            const dvec3 b = vertex(1) - vertex(0), c = vertex(2) - vertex(0), from = origin - vertex(0);
            const dvec3 p = glm::cross(direction, c), q = glm::cross(from, b);
            const dvec3 hit = dvec3{glm::dot(c, q), glm::dot(from, p), glm::dot(direction, q)} / glm::dot(b, p);
            if (hit.y >= 0 && hit.z >= 0 && hit.y + hit.z <= 1 && hit.x > 0 && hit.x < best.distance)
                best = {static_cast<float>(hit.x), o, t, 1};
        }
    }
    return best;
}

struct Dice {
    std::mt19937 engine{7};
    float number() { return static_cast<float>(engine() >> 8) * 0x1p-23f - 1; }
    vec3 point() { return {number(), number(), number()}; }

    /// Long thin triangles among small ones, which makes the builder split them.
    Geometry soup(std::uint32_t count, float width) {
        Geometry geometry;
        for (std::uint32_t i = 0; i < count; ++i) {
            const vec3 corner = point();
            geometry.positions.insert(geometry.positions.end(),
                                      {corner, corner + width * point(), corner + (i % 4 == 0 ? 1 : width) * point()});
            geometry.triangles.emplace_back(3 * i, 3 * i + 1, 3 * i + 2);
        }
        return geometry;
    }

    dmat4 transform() {
        const dmat4 placed = moved(point());
        const dmat4 turned = glm::rotate(placed, 3.0 * number(), glm::normalize(dvec3{point()}));
        return glm::scale(turned, dvec3{number() < 0 ? -0.5 : 0.7, 1.2, 0.8});
    }
};

} // namespace

TEST_CASE("traversal finds what brute force finds") {
    Dice dice;
    Scene scene = scene_seen_from({0, 0, 5});
    add_object(scene, "once", dice.soup(200, 0.2f), {}, dice.transform());
    add_object(scene, "often", dice.soup(60, 0.2f), {});
    for (int i = 0; i < 5; ++i) scene.nodes.back().instances.push_back(dice.transform());

    std::vector<Ray> rays(1024);
    for (Ray& ray : rays) ray = {dice.point(), glm::normalize(dice.point())};
    for (int axis = 0; axis < 192; ++axis) rays[axis].direction = glm::mat3{axis % 2 == 0 ? 1.0f : -1.0f}[axis % 3];

    const std::vector<Answer> answers = trace(scene, rays);
    const std::vector<Placement> objects = place_nodes(scene).objects;
    int hits = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Answer expected = brute_force(scene, objects, rays[i]);
        INFO("ray " << i);
        REQUIRE(answers[i].object == expected.object);
        REQUIRE(answers[i].triangle == expected.triangle);
        REQUIRE(answers[i].blocked == expected.blocked);
        if (expected.blocked != 0) REQUIRE(answers[i].distance == Approx(expected.distance).margin(1e-4));
        hits += static_cast<int>(expected.blocked);
    }
    CHECK(hits > 200);
}

TEST_CASE("no ray slips through the edges or vertices of a closed mesh") {
    const float size = GENERATE(1e-4f, 1.0f, 1e4f);
    const Geometry ball = make_sphere(size, 48);
    Scene scene = scene_seen_from({0, 0, 5});
    add_object(scene, "ball", ball, {});

    Dice dice;
    std::vector<Ray> rays(8192);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const uvec3 corners = ball.triangles[i % ball.triangles.size()];
        const vec3 target =
            glm::mix(ball.positions[corners.x], ball.positions[corners.y], i % 2 == 0 ? 0 : std::abs(dice.number()));
        const vec3 origin = i % 3 == 0 ? vec3{0} : 0.5f * size * dice.point();
        rays[i] = {origin, glm::normalize(target - origin)};
    }
    const std::vector<Answer> answers = trace(scene, rays);
    CHECK(std::ranges::count(answers, NO_INDEX, &Answer::object) == 0);
    CHECK(std::ranges::count(answers, 0U, &Answer::blocked) == 0);
}

TEST_CASE("a ray that leaves a triangle does not hit it again, even a sliver or one far from the origin") {
    const auto [width, offset] = GENERATE(std::pair{0.2f, 0.0}, std::pair{1e-3f, 0.0}, std::pair{0.2f, 5000.0});
    const bool instanced = GENERATE(false, true);
    Dice dice;
    const Geometry soup = dice.soup(64, width);
    const dmat4 transform = moved(dvec3{offset}) * dice.transform();
    Scene scene = scene_seen_from({0, 0, 5});
    add_object(scene, "soup", soup, {}, transform);
    if (instanced) scene.nodes.back().instances = {dmat4{1}, moved({50, 0, 0})};
    // It keeps the controller from moving the soup to the origin.
    add_object(scene, "speck", {{{0, 0, 0}, {1e-3, 0, 0}, {0, 1e-3, 0}}, {{0, 1, 2}}}, {});

    std::vector<Ray> rays(8192);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const vec3* corners = &soup.positions[3 * (i % 64)];
        const vec3 target = transform_point(transform, (corners[0] + corners[1] + corners[2]) / 3.0f);
        const vec3 direction = glm::normalize(dice.point());
        rays[i] = {target - direction, direction};
    }
    const std::vector<Answer> answers = trace(scene, rays);
    CHECK(std::ranges::count(answers, NO_INDEX, &Answer::object) < 400);
    CHECK(std::ranges::count(answers, 1U, &Answer::hits_itself) == 0);
}

TEST_CASE("of equal hits, the first object's wins") {
    const bool instanced = GENERATE(false, true);
    Dice dice;
    const Geometry soup = dice.soup(100, 0.5f);
    Scene scene = scene_seen_from({0, 0, 5});
    add_object(scene, "c", soup, {});
    if (instanced) {
        scene.nodes.back().instances.assign(3, dmat4{1});
    } else {
        for (const char* name : {"a", "b"}) add_object(scene, name, soup, {});
    }
    std::vector<Ray> rays(1024);
    for (Ray& ray : rays) ray = {dice.point(), glm::normalize(dice.point())};
    const std::vector<Answer> answers = trace(scene, rays);
    const auto firsts = std::ranges::count(answers, 0U, &Answer::object);
    CHECK(firsts > 200);
    CHECK(firsts + std::ranges::count(answers, NO_INDEX, &Answer::object) == 1024);
}

TEST_CASE("triangles without an area or a finite place are left out") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    Scene scene = scene_seen_from({0, 0, 5});
    add_object(scene, "broken", {{{-1, -1, 0}, {1, -1, 0}, {nan, 1, 0}, {3, -1, 0}}, {{0, 1, 2}, {0, 1, 3}, {0, 0, 0}}},
               {});
    const std::vector<Answer> answers = trace(scene, std::vector<Ray>(64, {{0, -1, 1}, {0, 0, -1}}));
    CHECK(answers[0].object == NO_INDEX);
}
