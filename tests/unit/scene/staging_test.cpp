#include "scene/ground.h"
#include "scene/own_light.h"
#include "scene/staging.h"
#include "scene/studio.h"

#include <cmath>
#include <numbers>

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "angara/error.h"
#include "scene/paths.h"

namespace angara::engine {

using std::numbers::pi;

namespace {

/// An octahedron, whose box is much larger than itself.
Scene model(const dmat4& transform = dmat4{1}) {
    Geometry geometry;
    geometry.positions = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    geometry.triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
    Scene scene;
    scene.meshes.push_back({"gem", {{std::make_shared<Geometry>(geometry)}}});
    scene.nodes.push_back({.name = "gem", .transform = transform, .mesh = 0});
    return scene;
}

dmat4 moved(const dvec3& offset) { return glm::translate(dmat4{1}, offset); }

Scene model_with_cameras() {
    Scene scene = model(moved({0, 1, 0}));
    scene.cameras = {{.fov = 70, .name = "wide"}, {.projection = Projection::orthographic, .name = "plan"}};
    scene.nodes.push_back({.name = "front", .transform = moved({0, 0, 5}), .camera = 0});
    scene.nodes.push_back({.name = "far", .transform = moved({0, 0, 9}), .camera = 1});
    scene.view = 1;
    return scene;
}

const Camera& camera_of(const Scene& scene) { return scene.cameras.at(scene.nodes.at(*scene.view).camera.value()); }
dmat4 pose_of(const Scene& scene) { return world_transforms(scene).at(*scene.view); }
dvec3 eye_of(const Scene& scene) { return pose_of(scene)[3]; }

/// Where a point appears: x and y run from -1 to 1 across the frame, and z is its depth.
dvec3 project(const Scene& scene, const dvec3& point, double aspect = 1) {
    const dvec3 local = glm::inverse(pose_of(scene)) * glm::dvec4{point, 1};
    const double half_height = -local.z * std::tan(glm::radians(camera_of(scene).fov) / 2);
    return {local.x / (half_height * aspect), local.y / half_height, -local.z};
}

/// The box around the projections of the first node's vertices.
Bounds outline(const Scene& scene, double aspect) {
    const Node& node = scene.nodes[0];
    Bounds bounds;
    for (const dmat4& instance : node.instances.empty() ? std::vector{dmat4{1}} : node.instances) {
        for (const vec3& point : scene.meshes[0].parts[0].geometry->positions) {
            bounds.grow(vec3{project(scene, node.transform * instance * glm::dvec4{point, 1}, aspect)});
        }
    }
    return bounds;
}

double reach(const Bounds& bounds) { return std::max({bounds.high.x, bounds.high.y, -bounds.low.x, -bounds.low.y}); }

bool is_in_the_middle(const dvec3& projected) { return std::hypot(projected.x, projected.y) < 1e-9 && projected.z > 0; }

/// What a white matte surface returns, by summing over the texels of an equirectangular map.
double white_under(const Bitmap& map, const dvec3& normal) {
    double irradiance = 0;
    for (int y = 0; y < map.height; ++y) {
        const double polar = pi * (y + 0.5) / map.height;
        const double solid_angle = std::sin(polar) * 2 * pi * pi / (map.width * map.height);
        for (int x = 0; x < map.width; ++x) {
            const double turn = 2 * pi * ((x + 0.5) / map.width - 0.5);
            const dvec3 direction{std::sin(polar) * std::cos(turn), std::cos(polar), std::sin(polar) * std::sin(turn)};
            irradiance += map.texel(x, y).r * std::max(0.0, glm::dot(direction, normal)) * solid_angle;
        }
    }
    return irradiance / pi;
}

} // namespace

TEST_CASE("a camera is chosen by its own name or its node's") {
    Scene scene = model_with_cameras();
    choose_camera(scene, "plan");
    CHECK(scene.view == 2u);
    choose_camera(scene, "front");
    CHECK(scene.view == 1u);
}

TEST_CASE("an unknown camera's error lists the names") {
    Scene scene = model_with_cameras(), bare = model();
    CHECK_THROWS_WITH(choose_camera(scene, "gem"), Catch::Contains(R"("front" (or "wide"), "far" (or "plan"))"));
    CHECK_THROWS_WITH(choose_camera(bare, "front"), Catch::Contains("no cameras"));
}

TEST_CASE("a framed model fills nine tenths of the frame, whatever its shape, size and place") {
    const double aspect = GENERATE(0.25, 1.0, 16.0 / 9, 5.0);
    const dvec3 scale = GENERATE(dvec3{1}, dvec3{1e-4}, dvec3{3e4, 1e3, 1e3}, dvec3{1, 20, 1}, dvec3{1, 0, 1});
    Scene scene = model(glm::scale(moved(scale * 7.0), scale));
    if (GENERATE(false, true)) scene.nodes[0].instances = {moved({-3, 0, 0}), moved({0, 2, 4})};
    aim_camera(scene, {}, aspect);

    const Bounds bounds = outline(scene, aspect);
    CHECK(bounds.low.z > 0);
    CHECK(reach(bounds) == Approx(0.9));
    CHECK(std::max(bounds.size().x, bounds.size().y) == Approx(1.8));
    const dmat4 pose = pose_of(scene);
    CHECK(pose[0].y == Approx(0).margin(1e-12));
    CHECK(glm::all(glm::greaterThan(dvec3{pose[2]}, dvec3{0.2})));
}

TEST_CASE("framing honours a field of view or a target") {
    Scene narrow = model(), aimed = model();
    aim_camera(narrow, {.fov = 6}, 1);
    CHECK(camera_of(narrow).fov == 6);
    CHECK(reach(outline(narrow, 1)) == Approx(0.9));

    aim_camera(aimed, {.look_at = Point{0, 1, 0}}, 1);
    CHECK(is_in_the_middle(project(aimed, {0, 1, 0})));
    CHECK(reach(outline(aimed, 1)) == Approx(0.9));
}

TEST_CASE("a scene with nothing to frame still gets a valid view") {
    Scene scene = GENERATE(Scene{}, model(glm::scale(dmat4{1}, dvec3{0})));
    aim_camera(scene, {}, 1);
    CHECK_NOTHROW(validate(scene));
    CHECK(is_in_the_middle(project(scene, dvec3{0})));
}

TEST_CASE("each part of an aim changes only its part of the scene's own camera") {
    Scene scene = model_with_cameras();
    SECTION("nothing") {
        aim_camera(scene, {}, 1);
        CHECK(scene.view == 1u);
    }
    SECTION("look from") {
        aim_camera(scene, {.look_from = Point{-1, 2, 3}}, 1);
        CHECK(eye_of(scene) == dvec3{-1, 2, 3});
        CHECK(is_in_the_middle(project(scene, {0, 1, 0})));
        CHECK(camera_of(scene).fov == 70);
    }
    SECTION("look at") {
        aim_camera(scene, {.look_at = Point{4, 1, 0}}, 1);
        CHECK(eye_of(scene) == dvec3{0, 0, 5});
        CHECK(is_in_the_middle(project(scene, {4, 1, 0})));
        CHECK(project(scene, {4, 2, 0}).y > 0);
    }
    SECTION("field of view") {
        choose_camera(scene, "plan");
        aim_camera(scene, {.fov = 17}, 1);
        CHECK(pose_of(scene) == moved({0, 0, 9}));
        CHECK(camera_of(scene).projection == Projection::perspective);
        CHECK(scene.cameras[1].projection == Projection::orthographic);
    }
    SECTION("a camera by its path") {
        choose_camera(scene, NodePaths{scene}[2]);
        CHECK(scene.view == 2u);
    }
    SECTION("aperture") {
        aim_camera(scene, {.aperture_radius = 0.1f}, 1);
        CHECK(camera_of(scene).focus_distance == Approx(5));
        aim_camera(scene, {.focus_distance = 2.0f}, 1);
        aim_camera(scene, {.aperture_radius = 0.2f}, 1);
        CHECK(camera_of(scene).focus_distance == 2);
        CHECK(camera_of(scene).aperture_radius == 0.2f);
    }
}

TEST_CASE("a camera may look straight down, but not at itself") {
    Scene scene = model();
    CHECK_THROWS_AS(aim_camera(scene, {.look_from = Point{1, 1, 1}, .look_at = Point{1, 1, 1}}, 1), angara::Error);
    aim_camera(scene, {.look_from = Point{0, 5, 0}}, 1);
    CHECK(project(scene, {1, 0, 0}).x > 0);
    CHECK(project(scene, {0, 0, -1}).y > 0);
}

TEST_CASE("only what is in the scene and shines counts as light") {
    Scene scene = model();
    scene.lights.emplace_back();
    scene.materials.emplace_back().set(Input::emission, 2);
    CHECK_FALSE(has_light(scene));

    SECTION("a sky") { scene.sky = Sky{}; }
    SECTION("a lamp") { scene.nodes.push_back({.light = 0}); }
    SECTION("a surface") { scene.meshes[0].parts[0].material = 0; }
    SECTION("a texture that is not all black") {
        const auto bitmap = std::make_shared<Bitmap>(Bitmap{"", 2, 1, 1, SampleType::uint8, std::vector<std::byte>(2)});
        scene.default_material.inputs[Input::emission].texture = Texture{bitmap};
        CHECK_FALSE(has_light(scene));
        bitmap->samples[1] = std::byte{9};
    }
    CHECK(has_light(scene));
}

TEST_CASE("white is bright but never clipped in the studio, and the side that the camera sees is well lit") {
    const Sky sky = studio_sky();
    double brightest = 0;
    for (int elevation = -15; elevation <= 90; elevation += 15) {
        for (int azimuth = 0; azimuth < 360; azimuth += 30) {
            const double up = elevation * pi / 180, turn = azimuth * pi / 180;
            const dvec3 normal{std::cos(up) * std::cos(turn), std::sin(up), std::cos(up) * std::sin(turn)};
            brightest = std::max(brightest, white_under(*map_of(sky), normal));
        }
    }
    CHECK(brightest > 0.85);
    CHECK(brightest < 1);

    Scene scene = model();
    aim_camera(scene, {}, 1);
    CHECK(white_under(*map_of(sky), pose_of(scene)[2]) > 0.7);
    CHECK(white_under(*map_of(sky), {0, -1, 0}) > 0.1);
}

} // namespace angara::engine
