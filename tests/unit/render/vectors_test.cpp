#include <catch2/catch.hpp>
#include <glm/matrix.hpp>

#include "scene/lens.h"
#include "support/play.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr int width = 40, height = 24;
const RenderSettings settings{.width = width, .height = height, .samples = 1, .aovs = {"motion", "distance"}};

/// From the frame's middle, with Y up, as the documentation defines the cameras. The point's w is 0 for a direction.
glm::dvec2 project(const Scene& scene, const glm::dvec4& point) {
    const Camera& camera = scene.cameras[0];
    const dvec3 p{glm::inverse(scene.nodes[0].transform) * point};
    if (camera.projection == Projection::equirectangular)
        return {std::atan2(p.x, -p.z) / (2 * pi) * width, std::asin(glm::normalize(p).y) / pi * height};
    if (is_panorama(camera.projection)) {
        const glm::dvec2 place = panorama_place(camera, p, double{width} / height);
        return (place - 0.5) * glm::dvec2{width, -height};
    }
    const double view = camera.projection == Projection::orthographic
                            ? camera.height
                            : -2 * p.z * std::tan(glm::radians(camera.fov) / 2);
    return (glm::dvec2{p} / view - glm::dvec2{to_engine(camera.shift)}) * double{height};
}

/// The opposite, for the point at this distance along the ray; for its direction at 0.
glm::dvec4 unproject(const Scene& scene, const glm::dvec2& pixel, double distance) {
    const Camera& camera = scene.cameras[0];
    const glm::dvec2 plane = pixel / double{height} + glm::dvec2{to_engine(camera.shift)};
    const double around = 2 * pi * pixel.x / width, up = pi * pixel.y / height;
    dvec3 origin{0}, direction{0, 0, -1};
    switch (camera.projection) {
    case Projection::perspective:
        direction = glm::normalize(dvec3{plane * 2.0 * std::tan(glm::radians(camera.fov) / 2.0), -1});
        break;
    case Projection::orthographic: origin = {plane * double{camera.height}, 0}; break;
    case Projection::equirectangular:
        direction = {std::sin(around) * std::cos(up), std::sin(up), -std::cos(around) * std::cos(up)};
        break;
    default: direction = panorama_direction(camera, 0.5 + pixel / glm::dvec2{width, -height}, double{width} / height);
    }
    return scene.nodes[0].transform *
           (distance > 0 ? glm::dvec4{origin + distance * direction, 1} : glm::dvec4{direction, 0});
}

/// `carry` is what leads the points of every surface from time 0 to another.
void check_reprojection(const Scene& scene, const Play& play, const std::function<dmat4(double)>& carry) {
    const Scene now = in_motion(scene, play, 0, true);
    const Image image = render(now, settings);
    const std::vector<float>& distances = values(image, "distance.Y");
    REQUIRE(std::ranges::count(distances, 0.0f) > 20);
    REQUIRE(std::ranges::count(distances, 0.0f) < width * height - 20);

    const Projection projection = scene.cameras[0].projection;
    for (const double time : {1.0, -1.0}) {
        const Scene then = at_time(scene, play, time);
        const std::string name = time > 0 ? "forward" : "backward";
        double worst = 0, longest = 0;
        for (int i = 0; i < width * height; ++i) {
            const int row = i / width;
            const glm::dvec2 pixel{i % width + 0.5 - width / 2.0, height / 2.0 - row - 0.5};
            const glm::dvec4 point = unproject(now, pixel, distances[i]);
            glm::dvec2 expected = project(then, point.w > 0 ? carry(time) * point : point) - pixel;
            if (projection == Projection::equirectangular) expected.x = std::remainder(expected.x, width);
            if (projection == Projection::orthographic && point.w == 0) expected = {0, 0};
            const glm::dvec2 found{values(image, name + ".u")[i], values(image, name + ".v")[i]};
            worst = std::max(worst, glm::distance(found, expected));
            longest = std::max(longest, glm::length(expected));
        }
        CAPTURE(name);
        CHECK(worst < 0.01);
        CHECK(longest > 0.5);
    }
}

/// Node 1 is a ball.
Scene ball() {
    Scene scene = scene_seen_from({0, 0, 2}, 1);
    add_object(scene, "ball", make_sphere(1, 12), {});
    return scene;
}

dmat4 tumble(double time) {
    return moved({0.3 * time, 0.1 * time * time, -0.2 * time}) * turned(0.3 * time, {1, 2, 3});
}

} // namespace

TEST_CASE("a camera's vectors agree with reprojection, for the sky too") {
    Scene scene = ball();
    scene.cameras[0].projection = GENERATE(Projection::perspective, Projection::orthographic,
                                           Projection::equirectangular, Projection::fisheye_equisolid);
    if (scene.cameras[0].projection == Projection::fisheye_equisolid) scene.cameras[0].focal_length = 25;
    scene.cameras[0].shift = {0.1f, -0.05f};
    const Play play = [](Scene& now, double time) {
        now.nodes[0].transform *= tumble(time);
        now.cameras[0].fov += glm::degrees(0.1 * time);
    };
    check_reprojection(scene, play, [](double) { return dmat4{1}; });
}

TEST_CASE("an object's vectors agree with reprojection") {
    Scene scene = ball();
    SECTION("in the world's BVH") {}
    SECTION("in its own") { scene.nodes[1].moves = true; }
    SECTION("as instances") { scene.nodes[1].instances = {moved({-1, 0, -1}), moved({1, 0, -1})}; }
    SECTION("flattened by its scale") { scene.nodes[1].transform = glm::scale(dmat4{1}, {1, 1, 0}); }
    const Play play = [](Scene& now, double time) { now.nodes[1].transform = tumble(time) * now.nodes[1].transform; };
    check_reprojection(scene, play, tumble);
}

TEST_CASE("a deformation's vectors agree with reprojection") {
    Scene scene = ball();
    scene.nodes[1].moves = GENERATE(false, true);
    const dmat4 mirror = scene.nodes[1].transform = glm::scale(dmat4{1}, {-1, 1, 1});
    const Play play = [](Scene& now, double time) {
        Geometry geometry = *now.meshes[0].parts[0].geometry;
        for (vec3& position : geometry.positions) position = transform_point(tumble(time), position);
        now.meshes[0].parts[0].geometry = std::make_shared<const Geometry>(std::move(geometry));
    };
    check_reprojection(scene, play, [&](double time) { return mirror * tumble(time) * mirror; });
}

TEST_CASE("what stands still has no vectors, and vectors change no bit of the picture") {
    Scene scene = ball();
    scene.sky = Sky{};
    add_object(scene, "unseen", card(1, 1), {}, moved({0, 0, 4}));
    const Play play = [](Scene& now, double time) { now.nodes[2].transform *= tumble(time); };
    const Image still = render(scene, settings), moving = render(in_motion(scene, play, 0, true), settings);
    for (const char* channel : {"forward.u", "forward.v", "backward.u", "backward.v"}) {
        CHECK(std::ranges::count(values(still, channel), 0.0f) == width * height);
        CHECK(std::ranges::count(values(moving, channel), 0.0f) == width * height);
    }
    CHECK((values(moving, "R") == values(still, "R")));
}
