#include "arrangement/body.h"

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "arrangement/rng.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"

using namespace angara::engine;
using namespace angara::engine::arrangement;
using angara::test::add_object;

namespace {

Body body_of(Geometry geometry, const dmat4& transform = dmat4{1}) {
    Scene scene;
    add_object(scene, "model", std::move(geometry), {}, transform);
    return make_body(scene);
}

double probability_of(const Body& body, const dvec3& down) {
    double sum = 0;
    for (const StablePose& pose : body.poses) sum += glm::dot(pose.down, down) > 0.9999 ? pose.probability : 0;
    return sum;
}

const dmat4 askew = glm::rotate(angara::test::moved({5, -2, 7}), 0.8, {1, 2, 3});

} // namespace

TEST_CASE("a brick lands on each face as often as its solid angle says") {
    const dvec3 size{2, 3, 4};
    const Body body = body_of(make_box(size, 0), askew);
    for (int axis = 0; axis < 3; ++axis) {
        const double across = size[(axis + 1) % 3] * size[(axis + 2) % 3];
        const double solid_angle = 4 * std::atan(across / (size[axis] * glm::length(size)));
        for (const double side : {-1.0, 1.0})
            CHECK(probability_of(body, side * dvec3{askew[axis]}) == Approx(solid_angle / (4 * pi)).margin(1e-4));
    }
}

TEST_CASE("a cone's centre of mass lies at a quarter of its height, and that of its open mantle at a third") {
    CHECK(body_of(make_cylinder(0.4f, 0, 1, 0, 64)).centre_of_mass.y == Approx(-0.5 + 1.0 / 4).margin(1e-4));
    CHECK(body_of(make_lathe({{{0.4f, 0}}, {{0, 1}}}, 64)).centre_of_mass.y == Approx(-0.5 + 1.0 / 3).margin(1e-4));
}

TEST_CASE("a tower that leans too far does not stand on its foot") {
    dmat4 shear{1};
    shear[1].x = GENERATE(0.1, 0.6);
    // Its centre of mass lies 1.5 * shear beside the middle of a foot that reaches 0.5.
    CHECK((probability_of(body_of(make_box({1, 3, 1}, 0), shear), -up_axis) > 0) == (shear[1].x < 1.0 / 3));
}

TEST_CASE("a sheet lies on either side, and a pencil never stands") {
    const Body sheet = body_of(make_plane({1, 2}), askew);
    CHECK(probability_of(sheet, dvec3{askew[1]}) == Approx(0.5).margin(0.01));
    CHECK(probability_of(sheet, -dvec3{askew[1]}) == Approx(0.5).margin(0.01));

    for (const StablePose& pose : body_of(make_cylinder(0.004f, 0.004f, 0.18f, 0, 6)).poses)
        CHECK(std::abs(pose.down.y) < 1e-3);
}

TEST_CASE("a ball rests in any pose, and its bound holds it closely, however many vertices it has") {
    const Geometry ball = make_sphere(0.5f, GENERATE(24, 64, 400));
    const Body body = body_of(ball);
    dvec3 mean{0};
    double squares = 0;
    for (const StablePose& pose : body.poses) {
        mean += pose.probability * pose.down;
        squares += pose.probability * pose.down.y * pose.down.y;
        CHECK(pose.depth == Approx(0.5).epsilon(0.02));
    }
    CHECK(glm::length(mean) < 0.25);
    CHECK(squares == Approx(1.0 / 3).margin(0.1));

    const std::vector<dvec3> points{ball.positions.begin(), ball.positions.end()};
    for (const Plane& plane : body.bound.planes) CHECK(support(points, plane.normal) <= plane.offset);
    CHECK(body.bound.radius < 0.53);
    CHECK(body.bound.vertices.size() <= 128);
}
