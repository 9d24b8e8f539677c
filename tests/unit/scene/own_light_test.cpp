#include "scene/own_light.h"

#include <numbers>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/shapes.h"
#include "scene/staging.h"

namespace angara::engine {

namespace {

using std::numbers::pi;

Material glowing(float radiance) {
    Material material = matte_material("glow", vec3{0});
    material.set(Input::emission, radiance);
    return material;
}

Geometry inside_out(Geometry geometry) {
    for (uvec3& triangle : geometry.triangles) std::swap(triangle.y, triangle.z);
    return geometry;
}

/// Builds one arrangement at any scale and place, with the same light on every surface.
struct Set {
    Scene scene;
    double scale = GENERATE(1e-3, 1.0, 1e3);
    dvec3 origin = scale * dvec3{300, -20, 100};

    Node& place(const dvec3& at) {
        return scene.nodes.emplace_back(
            Node{.transform = glm::scale(glm::translate(dmat4{1}, origin + scale * at), dvec3{scale})});
    }

    Node& add(Geometry geometry, const dvec3& at = dvec3{0}, Material material = matte_material("grey", vec3{0.5f})) {
        scene.meshes.push_back({"", {{std::make_shared<const Geometry>(std::move(geometry)), scene.materials.size()}}});
        scene.materials.push_back(std::move(material));
        place(at).mesh = scene.meshes.size() - 1;
        return scene.nodes.back();
    }

    /// A spot or a sun points down.
    void lamp(const dvec3& at, double intensity, LightType type = LightType::point) {
        Node& node = place(at);
        node.transform = glm::rotate(node.transform, -pi / 2, {1, 0, 0});
        node.light = scene.lights.size();
        const double factor = type == LightType::sun ? 1 : scale * scale;
        scene.lights.push_back({.type = type, .intensity = static_cast<float>(factor * intensity)});
    }

    void camera(const dvec3& from, const dvec3& at) {
        aim_camera(scene, {.look_from = to_public(origin + scale * from), .look_at = to_public(origin + scale * at)},
                   1);
    }
};

const Geometry ball = make_sphere(0.5f, 16), cube = make_box(vec3{1}, 0), room = inside_out(make_box({4, 3, 4}, 0));

} // namespace

TEST_CASE_METHOD(Set, "a glowing speck does not light a model, with a camera or without") {
    add(cube);
    add(make_sphere(0.03f, 8), {0, 0, 0.5}, glowing(GENERATE(1.0f, 10.0f)));
    CHECK(has_light(scene));
    CHECK_FALSE(lights_itself(scene));
    camera({1, 1, 3}, {0, 0, 0});
    CHECK_FALSE(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "nor does a speck whose glow spills onto a model that is small in the frame") {
    add(ball);
    add(make_sphere(0.03f, 8), {0, 0.3, 0.5}, glowing(GENERATE(3.0f, 10.0f)));
    camera({0, 0, 2.5}, {0, 0, 0});
    CHECK_FALSE(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "a lamp behind a model without a camera does not light it") {
    add(cube);
    const double side = GENERATE(-1, 1);
    lamp({1.2 * side, -0.3, 1.2 * side}, 1);
    CHECK(lights_itself(scene) == (side > 0));
}

TEST_CASE_METHOD(Set, "a model lights itself where most of its emission texture glows") {
    const int rows = GENERATE(1, 7);
    const auto bitmap = std::make_shared<Bitmap>(Bitmap{"", 1, 10, 1, SampleType::uint8, std::vector<std::byte>(10)});
    std::fill_n(bitmap->samples.begin(), rows, std::byte{255});
    Material material = glowing(1);
    material.inputs[Input::emission].texture = Texture{bitmap};
    add(make_plane(vec2{1}), {}, material);
    CHECK(lights_itself(scene) == (rows > 5));
}

TEST_CASE_METHOD(Set, "a lamp counts by the light that arrives, also on a black model") {
    add(ball, {}, matte_material("black", vec3{0}));
    // White shows irradiance over pi: 0.3 or 0.003 at the top.
    const bool is_strong = GENERATE(false, true);
    const double irradiance = is_strong ? 1 : 0.01;
    const LightType type = GENERATE(LightType::point, LightType::spot, LightType::sun);
    lamp({0, 3.5, 0}, type == LightType::sun ? irradiance : 9 * irradiance, type);
    CHECK(lights_itself(scene) == is_strong);
    CHECK(lights_itself(scene, 7));
}

TEST_CASE_METHOD(Set, "a strong lamp whose light does not reach the model's outside does not light it") {
    add(cube);
    SECTION("shut inside") { lamp({0, 0, 0}, 100); }
    SECTION("pointing away") { lamp({0, -2, 0}, 100, LightType::spot); }
    CHECK_FALSE(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "a lamp in a glass bulb lights what is around it") {
    Material glass;
    glass.set(Input::transmission, 1);
    add(make_plane(vec2{3}));
    add(make_sphere(0.1f, 8), {0, 1, 0}, glass);
    lamp({0, 1, 0}, 3);
    CHECK(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "a sun shows nothing of a polished metal model, but does of a rough one") {
    Material metal;
    metal.set(Input::metallic, 1);
    const float roughness = GENERATE(0.05f, 0.6f);
    metal.set(Input::roughness, roughness);
    add(ball, {}, metal);
    lamp({}, 3, LightType::sun);
    CHECK(lights_itself(scene) == (roughness > 0.5f));
}

TEST_CASE_METHOD(Set, "a room is lit by a small bright panel, with a camera or without") {
    add(room);
    // It faces the ceiling, so all that the camera sees has bounced.
    add(make_plane(vec2{0.1f}), {1, 0.5, 1}, glowing(1000));
    CHECK(lights_itself(scene));
    camera({0, 0, 0}, {-1, -1.5, -1});
    CHECK(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "a night scene stays dark if any of its cameras sees a pool of light") {
    add(make_plane(vec2{200}));
    lamp({0, 3, 0}, 10, LightType::spot);
    CHECK_FALSE(lights_itself(scene));
    camera({0, 5, 10}, {0, 0, 0});
    CHECK(lights_itself(scene));
    camera({0, 5, 10}, {0, 0, 50});
    CHECK(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "the light of many instances adds up") {
    add(make_plane(vec2{4}));
    Node& sparks = add(make_box(vec3{0.01f}, 0), {0, 0.5, 0}, glowing(100));
    sparks.instances = {dmat4{1}};
    CHECK_FALSE(lights_itself(scene));
    for (int i = 0; i < 400; ++i)
        sparks.instances.push_back(glm::translate(dmat4{1}, 0.2 * dvec3{i % 20, 0, i / 20} - dvec3{2, 0, 2}));
    CHECK(lights_itself(scene));
}

TEST_CASE_METHOD(Set, "flattened instances and vertices that are not finite do not upset the survey") {
    Geometry broken = cube;
    broken.positions[0].x = NAN;
    broken.positions[5].y = INFINITY;
    add(broken, {}, glowing(1e-6f)).instances = {dmat4{1}, glm::scale(dmat4{1}, {1, 0, 1}),
                                                 glm::scale(dmat4{1}, dvec3{1e-30})};
    lamp({0, 0.5, 0}, 0);
    CHECK_FALSE(lights_itself(scene));
}

TEST_CASE("a sky always counts, and so do lamps with nothing to light") {
    Scene scene;
    CHECK_FALSE(lights_itself(scene));
    SECTION("a black sky") { scene.sky = Sky{.color = {0, 0, 0}}; }
    SECTION("a lamp") {
        scene.lights.emplace_back();
        scene.nodes.push_back({.light = 0});
    }
    CHECK(lights_itself(scene));
}

} // namespace angara::engine
