#include <numbers>

#include <catch2/catch.hpp>

#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "viewer/logic/document.h"
#include "viewer/logic/pose.h"

namespace angara::viewer {
namespace {

using namespace engine;
using test::moved;

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr std::uint32_t front = 1, back = 2;

/// Two squares, 2 m wide, that face a camera at z = 5 from z = 0 and z = -1. The frame is twice as wide as high.
Shot two_squares() {
    Shot shot{test::scene_seen_from({0, 0, 5}, quarter_turn), {.width = 200, .height = 100}};
    const dmat4 upright = transform_of({.degrees = {90, 0, 0}});
    test::add_object(shot.scene, "Front", make_plane(vec2{2}), matte_material("Paper", vec3{0.5f}), upright);
    test::add_object(shot.scene, "Back", make_plane(vec2{2}), matte_material("Brick", vec3{0.5f}),
                     moved({0, 0, -1}) * upright);
    return shot;
}

Viewpoint from_z5(const Camera& camera = {.fov = quarter_turn}) { return {moved({0, 0, 5}), camera, 2, {0, 0, -5}}; }

template <typename Vector>
bool near(const Vector& a, const Vector& b) {
    return glm::distance(a, b) < 1e-5;
}

Material with_roughness(const Document& document, float roughness) {
    Material material = document.scene().materials[0];
    material.set(Input::roughness, roughness);
    return material;
}

float roughness_of(const Document& document) { return document.scene().materials[0].source(Input::roughness).factor.x; }

TEST_CASE("a drag to the right takes the camera round to the left, and one down over the top but no further") {
    Viewpoint view = from_z5();
    view.orbit({quarter_turn, 0});
    CHECK(near(view.eye, {-5, 0, 0}));
    view.orbit({0, 3});
    CHECK(near(view.eye, {0, 5, 0}));
    view.orbit({0, -quarter_turn});
    CHECK(near(view.eye, {-5, 0, 0}));
    CHECK(near(view.axes[1], {0, 1, 0}));
}

TEST_CASE("looking around leaves the eye in place, and flying follows the view") {
    Viewpoint view = from_z5();
    view.look_around({quarter_turn, 0});
    view.fly({0, 0, -0.2});
    CHECK(near(view.eye, {1, 0, 5}));
}

TEST_CASE("what is at the pivot follows a pan, and doubles in size with a zoom of 2") {
    const Projection projection = GENERATE(Projection::perspective, Projection::orthographic);
    Viewpoint view = from_z5({.projection = projection, .fov = quarter_turn, .height = 10});
    CHECK(near(*view.project({0, 1, 0}), {0.5, 0.4}));
    view.zoom(2);
    CHECK(near(*view.project({0, 1, 0}), {0.5, 0.3}));
    view.pan({0.2, 0.1});
    CHECK(near(*view.project({0, 0, 0}), {0.6, 0.6}));
}

TEST_CASE("endless zooming never reaches the pivot") {
    Viewpoint view = from_z5();
    for (int step = 0; step < 2000; ++step) view.zoom(2);
    CHECK(view.pivot.z < 0);
    CHECK(view.eye.z > 0);
}

TEST_CASE("a framed selection is whole, in the middle, and fills most of the frame") {
    Document document{two_squares()};
    document.edit("Move", {moved({7, 3, 0}) * document.scene().nodes[front].transform, front});
    document.selection = Selection{front};
    document.frame_selection();
    CHECK(near(*document.viewpoint().project({7, 3, 0}), {0.5, 0.5}));
    const double top = document.viewpoint().project({7, 4, 0})->y;
    CHECK((top > 0 && top < 0.15));
}

TEST_CASE("a pose turns about X, then Y, then Z, and keeps a mirror and a shear") {
    CHECK(near(dvec3{transform_of({.degrees = {90, 0, 90}}) * glm::dvec4{0, 0, 1, 0}}, {1, 0, 0}));
    dmat4 odd = transform_of({{1, 2, 3}, {20, GENERATE(-40.0, 90.0), 170}, {2, -3, 0.5}});
    odd[1] += 0.3 * odd[0];
    const dmat4 again = transform_of(pose_of(odd));
    for (int column = 0; column < 4; ++column) CHECK(near(again[column], odd[column]));
}

TEST_CASE("a click picks the nearest surface, but passes one that is cut out") {
    Document document{two_squares()};
    CHECK(document.pick({0.5, 0.5})->what.node == front);
    CHECK(near(document.pick({0.5, 0.45})->point, {0, 0.5, 0}));
    CHECK_FALSE(document.pick({0.1, 0.5}));

    Material paper = document.scene().materials[0];
    paper.alpha_mode = AlphaMode::mask;
    const Bitmap left_is_clear{"", 2, 1, 1, SampleType::uint8, {std::byte{0}, std::byte{255}}};
    paper.inputs[Input::opacity] = {.texture = Texture{std::make_shared<const Bitmap>(left_is_clear)}};
    document.edit("Opacity", {paper, 0});
    CHECK(document.pick({0.48, 0.5})->what.node == back);
    CHECK(document.pick({0.52, 0.5})->what.node == front);
}

TEST_CASE("a picked instance has its own path") {
    Shot shot = two_squares();
    for (int i = 0; i < 12; ++i) shot.scene.nodes[front].instances.push_back(moved({3.0 * (i - 10), 0, 0}));
    const Document document{shot};
    CHECK(document.catalogue().objects[front].at(document.pick({0.5, 0.5})->what.instance).name == "/Front#10");
}

TEST_CASE("a double click focuses the lens on that point, which then stays in place in an orbit") {
    Shot shot = two_squares();
    shot.scene.cameras[0].aperture_radius = 0.1f;
    Document document{shot};
    const dvec3 point = document.focus({0.52, 0.45})->point;
    CHECK(document.scene().cameras[0].focus_distance == Approx(5));
    Viewpoint view = document.viewpoint();
    view.orbit({0.7, 0.3});
    CHECK(near(*view.project(point), {0.52, 0.45}));
}

TEST_CASE("a drag is one step to undo, and a new edit ends what could be redone") {
    Document document{two_squares()};
    for (const float value : {0.9f, 0.6f, 0.3f}) document.edit("Roughness", {with_roughness(document, value), 0});
    document.end_gesture();
    document.edit("Roughness", {with_roughness(document, 0.1f), 0});
    document.undo();
    CHECK(roughness_of(document) == 0.3f);
    document.undo();
    CHECK(roughness_of(document) == 1);
    document.undo();
    document.redo();
    CHECK(roughness_of(document) == 0.3f);
    document.edit("Roughness", {with_roughness(document, 0.7f), 0});
    document.redo();
    CHECK(roughness_of(document) == 0.7f);
}

TEST_CASE("a document is modified exactly when it is not at the step that was saved") {
    Document document{two_squares()};
    const History& history = document.history();
    document.edit("Roughness", {with_roughness(document, 0.5f), 0});
    CHECK(history.is_modified());
    document.undo();
    CHECK_FALSE(history.is_modified());
    document.redo();
    document.mark_saved(history.position());
    CHECK_FALSE(history.is_modified());
    document.undo();
    document.edit("Roughness", {with_roughness(document, 0.2f), 0});
    CHECK(history.is_modified());
}

TEST_CASE("steering a camera inside a group is no edit, and going back restores its very bits") {
    Shot shot = two_squares();
    shot.scene.nodes.push_back({.transform = transform_of({{0, 0, 2}, {0, 0, 0}, dvec3{3}})});
    shot.scene.nodes.push_back({.parent = 3, .transform = moved({0, 0, 1}), .camera = 0});
    shot.scene.view = 4;
    Document document{shot};
    Viewpoint view = document.viewpoint();
    view.orbit({0.4, 0.2});
    document.steer(view);
    CHECK(near(document.viewpoint().eye, view.eye));
    CHECK(near(document.viewpoint().axes[2], view.axes[2]));
    CHECK_FALSE(document.history().is_modified());
    document.reset_view();
    CHECK(document.scene().nodes[4].transform == moved({0, 0, 1}));
}

TEST_CASE("an object moves only while it is dragged, and the end of the drag restarts the render") {
    Document document{two_squares()};
    document.edit("Move", {moved({1, 0, 0}), front});
    CHECK(document.scene_to_render().nodes[front].moves);
    const std::uint64_t version = document.version();
    document.end_gesture();
    CHECK_FALSE(document.scene_to_render().nodes[front].moves);
    CHECK(document.version() != version);
}

TEST_CASE("the outline shows expanded groups, and a search finds names and materials in any case") {
    Scene scene = two_squares().scene;
    scene.nodes[back].parent = front;
    using Rows = std::vector<OutlineRow>;
    CHECK(outline(Catalogue{scene}, {false, false, false}) == Rows{{0, 0}, {front, 0}});
    CHECK(outline(Catalogue{scene}, {false, true, false}) == Rows{{0, 0}, {front, 0}, {back, 1}});
    CHECK(search(scene, "fRO") == Rows{{front}});
    CHECK(search(scene, "brick") == Rows{{back}});
}

} // namespace
} // namespace angara::viewer
