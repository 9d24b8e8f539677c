#include <cmath>
#include <functional>
#include <numbers>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/input_map.h"
#include "scene/scene.h"
#include "scene/shapes.h"

namespace angara::engine {

namespace {

constexpr double pi = std::numbers::pi;

Scene scene_with(const Geometry& geometry) {
    Scene scene;
    scene.meshes.push_back({"Tap", {{std::make_shared<Geometry>(geometry)}}});
    scene.nodes.push_back({.name = "Sink", .mesh = 0});
    return scene;
}

/// By the divergence theorem; negative where the triangles face inwards.
double volume_of(const Geometry& geometry) {
    double volume = 0;
    for (const uvec3& t : geometry.triangles) {
        volume += glm::dot(geometry.positions[t.x], glm::cross(geometry.positions[t.y], geometry.positions[t.z])) / 6;
    }
    return volume;
}

/// Whether each edge is run through equally often in both directions, between bit-equal points.
bool is_watertight(const Geometry& geometry) {
    std::map<std::array<float, 6>, int> balance;
    for (const uvec3& triangle : geometry.triangles) {
        for (int i = 0; i < 3; ++i) {
            const vec3 a = geometry.positions[triangle[i]], b = geometry.positions[triangle[(i + 1) % 3]];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

bool normals_follow_winding(const Geometry& geometry) {
    return std::all_of(geometry.triangles.begin(), geometry.triangles.end(), [&](const uvec3& t) {
        const auto& p = geometry.positions;
        const vec3 face = glm::normalize(glm::cross(p[t.y] - p[t.x], p[t.z] - p[t.x]));
        return glm::dot(face, geometry.normals[t.x]) > 0.9f && glm::dot(face, geometry.normals[t.z]) > 0.9f;
    });
}

} // namespace

TEST_CASE("bounds follow parents and instances, and pass over vertices that are unused or not finite") {
    Scene scene = scene_with(
        {.positions = {{0, 0, 0}, {1, 1, 1}, {std::nanf(""), 50, 0}, {90, 90, 90}}, .triangles = {{0, 1, 2}}});
    scene.nodes = {{.transform = glm::scale(dmat4{1}, dvec3{2})},
                   {.parent = 0,
                    .transform = glm::translate(dmat4{1}, {1, 0, 0}),
                    .mesh = 0,
                    .instances = {dmat4{1}, glm::scale(dmat4{1}, {1, -3, 1})}}};
    CHECK_NOTHROW(validate(scene));
    CHECK(scene_bounds(scene).low == vec3{2, -6, 0});
    CHECK(scene_bounds(scene).high == vec3{4, 2, 2});
    CHECK(scene_bounds({}).empty());
}

TEST_CASE("validation names whatever could lead a kernel astray") {
    const auto refuses = [](const std::string& message, const std::function<void(Scene&, Geometry&)>& damage) {
        const auto geometry = std::make_shared<Geometry>(make_plane(vec2{1}));
        Scene scene = scene_with({});
        scene.meshes[0].parts[0].geometry = geometry;
        validate(scene);
        damage(scene, *geometry);
        CHECK_THROWS_WITH(validate(scene), Catch::Contains(message));
    };
    const auto textured = [](Bitmap bitmap, int uv_set) {
        return InputSource{vec3{1}, Texture{std::make_shared<Bitmap>(std::move(bitmap)), false, uv_set}};
    };
    const Bitmap texel{"wood", 1, 1, 1, SampleType::uint8, {std::byte{0}}};
    Bitmap short_of_bytes = texel;
    short_of_bytes.type = SampleType::float32;

    refuses("mesh \"Tap\": index 4 is past its 4 vertices", [](Scene&, Geometry& g) { g.triangles[1].y = 4; });
    refuses("3 normals for 4 vertices", [](Scene&, Geometry& g) { g.normals.pop_back(); });
    refuses("UV of vertex 2", [](Scene&, Geometry& g) { g.uvs[0][2].x = HUGE_VALF; });
    refuses("no geometry", [](Scene& s, Geometry&) { s.meshes[0].parts.emplace_back(); });
    refuses("material index 0", [](Scene& s, Geometry&) { s.meshes[0].parts[0].material = 0; });
    refuses("node \"Sink\": its parent", [](Scene& s, Geometry&) { s.nodes[0].parent = 0; });
    refuses("mesh index 1", [](Scene& s, Geometry&) { s.nodes[0].mesh = 1; });
    refuses("light index 0", [](Scene& s, Geometry&) { s.nodes[0].light = 0; });
    refuses("transform is not finite", [](Scene& s, Geometry&) { s.nodes[0].transform[3][1] = 1e300; });
    refuses("has no camera", [](Scene& s, Geometry&) { s.view = 0; });
    refuses("roughness is not finite",
            [](Scene& s, Geometry&) { s.default_material.set(Input::roughness, std::nanf("")); });
    refuses("\"wood\" has 1 bytes",
            [&](Scene& s, Geometry&) { s.default_material.inputs[Input::metallic] = textured(short_of_bytes, 0); });
    refuses("UV set 2", [&](Scene& s, Geometry&) { s.default_material.inputs[Input::metallic] = textured(texel, 2); });
    refuses("its ior has no bitmap", [](Scene& s, Geometry&) {
        s.default_material.inputs[Input::ior].graph = std::make_shared<InputMap>(InputMap{{{MapOp::texture}}});
    });
    refuses("light 0: its emission is negative", [](Scene& s, Geometry&) {
        s.lights.push_back({.color = {1, -1, 1}});
    });
    refuses("field of view", [](Scene& s, Geometry&) { s.cameras.push_back({.fov = 200}); });
    refuses("the image is empty",
            [](Scene& s, Geometry&) { s.sky = Sky{.map = handle_of(std::make_shared<Bitmap>())}; });
    refuses("the fog: its scattering", [](Scene& s, Geometry&) { s.fog = Fog{{.scattering = {-1, -1, -1}}}; });
}

TEST_CASE("solid shapes are watertight, face outwards and have their textbook volumes") {
    const auto check = [](const char* name, const Geometry& geometry, double volume) {
        INFO(name);
        CHECK_NOTHROW(validate(scene_with(geometry)));
        CHECK(is_watertight(geometry));
        CHECK(normals_follow_winding(geometry));
        CHECK(volume_of(geometry) == Approx(volume).epsilon(0.01));
    };
    check("sphere", make_sphere(2, 65), 4 * pi * 8 / 3);
    check("cylinder", make_cylinder(1, 1, 3, 0, 64), 3 * pi);
    check("cone", make_cylinder(1, 0, 3, 0, 64), pi);
    check("torus", make_torus(2, 0.5f, 64), 2 * pi * pi * 2 * 0.25);
    check("box", make_box({1, 2, 3}, 0), 6);
    // Steiner's formula, for a unit cube grown by 0.5.
    check("rounded box", make_box(vec3{2}, 0.5f), 1 + 6 * 0.5 + 3 * pi * 0.25 + 4 * pi * 0.125 / 3);
    check("fully rounded box", make_box(vec3{2}, 5), 4 * pi / 3);
    // Pappus: each parabola cuts off a sixth of a unit square, whose centroid lies 0.2 from its corner.
    check("rounded cylinder", make_cylinder(2, 2, 2, 1, 64), 8 * pi - 2 * (2 * pi * 1.8 / 6));
}

TEST_CASE("flat shapes face up") {
    for (const Geometry& geometry : {make_plane({2, 3}), make_disc(1, 16), make_backdrop({4, 2, 4}, 1)}) {
        CHECK(geometry.normals[0] == vec3{0, 1, 0});
        CHECK(normals_follow_winding(geometry));
    }
}

} // namespace angara::engine
