#include <numbers>

#include <catch2/catch.hpp>

#include "viewer/logic/decomposition.h"
#include "viewer/logic/document.h"
#include "viewer/logic/patterns.h"

namespace angara::viewer {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
// What `two_squares` is given.
constexpr ObjectId camera{0}, front{1}, back{2};
constexpr MaterialId paper{1};

Transform moved(const Point& offset) { return Transform::translation(offset); }

/// Two squares, 2 m wide, that face a camera at z = 5 from z = 0 and z = -1. The frame is twice as wide as high.
Scene two_squares(std::optional<ObjectId> parent_of_back = {}) {
    Scene scene;
    scene.set_settings({.width = 200, .height = 100});
    const Transform upright = Transform::rotation({1, 0, 0}, 90);
    REQUIRE(scene.add_camera("Camera", {.fov = 90}, moved({0, 0, 5})) == camera);
    REQUIRE(scene.add_material("Paper", {}) == paper);
    REQUIRE(scene.add_mesh("Front", Mesh::plane(2, 2), paper, upright) == front);
    REQUIRE(scene.add_mesh("Back", Mesh::plane(2, 2), scene.add_material("Brick", {}), moved({0, 0, -1}) * upright,
                           parent_of_back) == back);
    return scene;
}

Viewpoint from_z5(const Camera& lens = {.fov = 90}) { return {to_glm(moved({0, 0, 5})), lens, 2, {0, 0, -5}}; }

template <typename Vector>
bool near(const Vector& a, const Vector& b) {
    return glm::distance(a, b) < 1e-5;
}

Material with_roughness(const Document& document, float roughness) {
    return document.scene().material(paper).set("roughness", roughness);
}

float roughness_of(const Document& document) { return document.scene().material(paper).value("roughness")->x; }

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
    Viewpoint view = from_z5({.projection = projection, .fov = 90, .height = 10});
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
    document.edit("Move", {moved({7, 3, 0}) * document.scene().transform(front), front});
    document.selection = Selection{front};
    document.frame_selection();
    CHECK(near(*document.viewpoint().project({7, 3, 0}), {0.5, 0.5}));
    const double top = document.viewpoint().project({7, 4, 0})->y;
    CHECK((top > 0 && top < 0.15));
}

TEST_CASE("a pose turns about X, then Y, then Z, and keeps a mirror and a shear") {
    CHECK(near(dvec3{compose({.degrees = {90, 0, 90}}) * glm::dvec4{0, 0, 1, 0}}, {1, 0, 0}));
    dmat4 odd = compose({{1, 2, 3}, {20, GENERATE(-40.0, 90.0), 170}, {2, -3, 0.5}});
    odd[1] += 0.3 * odd[0];
    const dmat4 again = compose(decompose(odd));
    for (int column = 0; column < 4; ++column) CHECK(near(again[column], odd[column]));
}

TEST_CASE("a click picks the nearest surface, but passes one that is cut out") {
    Document document{two_squares()};
    CHECK(document.pick({0.5, 0.5})->what.object == front);
    CHECK(near(document.pick({0.5, 0.45})->point, {0, 0.5, 0}));
    CHECK_FALSE(document.pick({0.1, 0.5}));

    const std::array<std::uint8_t, 2> left_is_clear{0, 255};
    Material cut_out;
    cut_out.set_texture("opacity", {Bitmap{2, 1, 1, left_is_clear}}).set_alpha_cutoff(0.5f);
    document.edit("Opacity", {cut_out, paper});
    CHECK(document.pick({0.48, 0.5})->what.object == back);
    CHECK(document.pick({0.52, 0.5})->what.object == front);
}

TEST_CASE("a click goes through the camera's real lens, and picks only between its clipping planes") {
    Document document{two_squares()};
    // 36 mm across the frame's width, behind 9 mm, are 90 degrees from top to bottom.
    document.edit("Lens", {Camera{.focal_length = 9, .near_clip = 5.5f}, camera});
    CHECK(near(document.pick({0.5, 0.45})->point, {0, 0.6, -1}));
    document.edit("Lens", {Camera{.focal_length = 9, .near_clip = 5.5f, .far_clip = 5.9f}, camera});
    CHECK_FALSE(document.pick({0.5, 0.45}));
}

TEST_CASE("a picked instance has its own path") {
    Scene scene = two_squares();
    std::vector<Transform> row(12);
    for (int i = 0; i < 12; ++i) row[i] = moved({3.0 * (i - 10), 0, 0});
    scene.set_instances(front, row);
    const Document document{scene};
    CHECK(document.path_of(document.pick({0.5, 0.5})->what) == "/Front#10");
}

TEST_CASE("picking and boxes follow hiding, parents and a new mesh") {
    Scene scene = two_squares(front);
    const Picker picker{scene};
    // In the front's own space, the back stands upright at z = -1.
    CHECK(picker.bounds(scene, front)->high.y == Approx(1));
    CHECK(picker.mesh_bounds(scene, front)->high.y == 0);
    CHECK_FALSE(picker.bounds(scene, camera));
    scene.set_mesh(front, Mesh::box({8, 2, 8}), paper);
    CHECK(picker.pick(scene, {3, 0, 5}, {0, 0, -1})->point.z == Approx(1));
    scene.set_hidden(front, true);
    CHECK_FALSE(picker.pick(scene, {3, 0, 5}, {0, 0, -1}));
}

TEST_CASE("an impossible value is refused, and leaves no step to undo") {
    Document document{two_squares()};
    document.edit("Field of view", {Camera{.fov = -1}, camera});
    CHECK_THAT(document.refusal, Catch::Contains("field of view"));
    CHECK(document.viewpoint().camera.fov == Approx(90));
    CHECK_FALSE(document.history().is_modified());
}

TEST_CASE("an input goes back from a pattern to the value that it had") {
    const InputDescription roughness{"roughness"};
    Material material = Material{}.set("roughness", 0.3f);
    apply_pattern(material, roughness, GENERATE(Pattern::checker, Pattern::solid_checker, Pattern::noise), 1);
    CHECK(material.input_map("roughness"));
    make_constant(material, roughness);
    CHECK(material.value("roughness") == grey(0.3f));
}

TEST_CASE("a double click focuses the lens on that point, which then stays in place in an orbit") {
    Scene scene = two_squares();
    scene.set_camera(camera, {.fov = 90, .aperture_radius = 0.1f});
    Document document{scene};
    const dvec3 point = document.focus({0.52, 0.45})->point;
    CHECK(document.scene().camera(camera)->focus_distance == Approx(5));
    Viewpoint view = document.viewpoint();
    view.orbit({0.7, 0.3});
    CHECK(near(*view.project(point), {0.52, 0.45}));
}

TEST_CASE("a drag is one step to undo, and a new edit ends what could be redone") {
    Document document{two_squares()};
    for (const float value : {0.9f, 0.6f, 0.3f}) document.edit("Roughness", {with_roughness(document, value), paper});
    document.end_gesture();
    document.edit("Roughness", {with_roughness(document, 0.1f), paper});
    document.undo();
    CHECK(roughness_of(document) == 0.3f);
    document.undo();
    CHECK(roughness_of(document) == 1);
    document.undo();
    document.redo();
    CHECK(roughness_of(document) == 0.3f);
    document.edit("Roughness", {with_roughness(document, 0.7f), paper});
    document.redo();
    CHECK(roughness_of(document) == 0.7f);
}

TEST_CASE("a document is modified exactly when it is not at the step that was saved") {
    Document document{two_squares()};
    const History& history = document.history();
    document.edit("Roughness", {with_roughness(document, 0.5f), paper});
    CHECK(history.is_modified());
    document.undo();
    CHECK_FALSE(history.is_modified());
    document.redo();
    document.mark_saved(history.position());
    CHECK_FALSE(history.is_modified());
    document.undo();
    document.edit("Roughness", {with_roughness(document, 0.2f), paper});
    CHECK(history.is_modified());
}

TEST_CASE("steering a camera inside a group is no edit, and going back restores its very bits") {
    Scene scene = two_squares();
    const ObjectId group = scene.add_group("Group", moved({0, 0, 2}) * Transform::scale(3, 3, 3));
    const ObjectId inner = scene.add_camera("Inner", {}, moved({0, 0, 1}), group);
    Document document{scene};
    Viewpoint view = document.viewpoint();
    view.orbit({0.4, 0.2});
    document.steer(view);
    CHECK(near(document.viewpoint().eye, view.eye));
    CHECK(near(document.viewpoint().axes[2], view.axes[2]));
    CHECK_FALSE(document.history().is_modified());
    document.reset_view();
    CHECK(document.scene().transform(inner) == moved({0, 0, 1}));
}

TEST_CASE("an object moves only while it is dragged, and the end of the drag restarts the render") {
    Document document{two_squares()};
    document.edit("Move", {moved({1, 0, 0}), front});
    CHECK(document.shown_scene()->is_moving(front));
    const std::uint64_t version = document.version();
    document.end_gesture();
    CHECK_FALSE(document.shown_scene());
    CHECK_FALSE(document.scene().is_moving(front));
    CHECK(document.version() != version);
}

TEST_CASE("the outline shows expanded groups, and a search finds names and materials in any case") {
    const Scene scene = two_squares(front);
    const Catalogue catalogue{scene};
    using Rows = std::vector<OutlineRow>;
    CHECK(outline(catalogue, {}) == Rows{{camera, 0}, {front, 0}});
    CHECK(outline(catalogue, {front}) == Rows{{camera, 0}, {front, 0}, {back, 1}});
    CHECK(search(scene, catalogue, "fRO") == Rows{{front}});
    CHECK(search(scene, catalogue, "brick") == Rows{{back}});
}

} // namespace
} // namespace angara::viewer
