#include <future>

#include <glm/matrix.hpp>

#include "angara/picker.h"
#include "arranging.h"
#include "library/access.h"

using namespace angara;
using namespace angara::test;
using detail::to_engine;
using detail::to_public;
using engine::dvec3;

namespace {

/// A placed box.
struct Cuboid {
    dvec3 centre;
    glm::dmat3 half_sides;

    double reach(const dvec3& direction) const {
        return glm::dot(glm::abs(direction * half_sides), dvec3{1}) + glm::dot(direction, centre);
    }
    double high(int axis) const { return reach(glm::dmat3{1}[axis]); }
    double low(int axis) const { return -reach(-glm::dmat3{1}[axis]); }
};

Cuboid cuboid_of(const Box& box, const Transform& transform = {}) {
    const engine::dmat4 matrix = to_engine(transform);
    const dvec3 low = to_engine(box.low), high = to_engine(box.high);
    Cuboid cuboid{matrix * glm::dvec4{0.5 * (low + high), 1}, matrix};
    for (int axis = 0; axis < 3; ++axis) cuboid.half_sides[axis] *= 0.5 * (high - low)[axis];
    return cuboid;
}

std::vector<Cuboid> cuboids_of(const Arranger& arranger, const Arrangement& arrangement) {
    std::vector<Cuboid> cuboids;
    for (const PlacedModel& object : arrangement.objects)
        cuboids.push_back(cuboid_of(arranger.models().at(object.model.value()).bounds, object.transform));
    return cuboids;
}

/// By the fifteen axes that can separate two boxes.
bool intersect(const Cuboid& a, const Cuboid& b) {
    std::vector<dvec3> axes;
    for (int i = 0; i < 3; ++i) {
        axes.insert(axes.end(), {a.half_sides[i], b.half_sides[i]});
        for (int j = 0; j < 3; ++j) axes.push_back(glm::cross(a.half_sides[i], b.half_sides[j]));
    }
    return std::ranges::none_of(
        axes, [&](const dvec3& axis) { return a.reach(axis) < -b.reach(-axis) || b.reach(axis) < -a.reach(-axis); });
}

bool any_intersect(const std::vector<Cuboid>& cuboids) {
    for (std::size_t i = 0; i < cuboids.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (intersect(cuboids[i], cuboids[j])) return true;
        }
    }
    return false;
}

bool lies_on_a_face(const Cuboid& cuboid, double height) {
    const dvec3 rises = glm::abs(dvec3{0, 1, 0} * cuboid.half_sides);
    const double slant = rises.x + rises.y + rises.z - std::max({rises.x, rises.y, rises.z});
    return slant < 1e-5 && cuboid.low(1) >= height && cuboid.low(1) < height + 2e-4;
}

/// The share of the objects whose middle is in the picture, with nothing else in front of it.
double seen_share(const Arranger& arranger, const Arrangement& arrangement) {
    const engine::dmat4 camera = to_engine(arrangement.camera);
    const auto [fx, fy, cx, cy] = arrangement.intrinsics;
    const RenderSettings settings = arrangement.scene.settings();
    const Picker picker{arrangement.scene};
    const std::vector<Cuboid> cuboids = cuboids_of(arranger, arrangement);
    double seen = 0;
    for (std::size_t i = 0; i < cuboids.size(); ++i) {
        const dvec3 eye{camera[3]}, towards = cuboids[i].centre - eye, local = towards * glm::dmat3{camera};
        const double x = cx + fx * local.x / -local.z, y = cy - fy * local.y / -local.z;
        if (local.z >= 0 || x < 0 || x > settings.width || y < 0 || y > settings.height) continue;
        const std::optional<SurfaceHit> hit = picker.pick(arrangement.scene, to_public(eye), to_public(towards));
        if (hit && arrangement.scene.parent(hit->object) == arrangement.objects[i].node) ++seen;
    }
    return seen / static_cast<double>(cuboids.size());
}

const Box room{{-1.2, 0, -1}, {1.2, 1.7, 1}}, table{{-0.7, 0.7, -0.5}, {0.7, 0.75, 0.5}},
    vase{{-0.1, 0.75, -0.1}, {0.1, 1.2, 0.1}};

/// Too small for a camera to step back in.
Scene furnished_room() {
    Scene scene;
    for (const auto& [name, box] : {std::pair{"room", room}, {"table", table}, {"vase", vase}}) {
        const dvec3 low = to_engine(box.low), high = to_engine(box.high);
        const ObjectId id = scene.add_mesh(name, Mesh::box(to_public(engine::vec3{high - low})), {},
                                           Transform::translation(to_public(0.5 * (low + high))));
        scene.set_category(id, name);
    }
    return scene;
}

} // namespace

TEST_CASE("boxes rest on a face, apart from each other and in sight, even in a crowd") {
    ArrangementOptions options = three_boxes();
    options.object_count = {20, 20};
    options.density = {0.9, 0.9};
    options.object_scale = {0.7, 1.3};
    const Arranger arranger{options};
    for (int n = 0; n < 20; ++n) {
        const Arrangement arrangement = arranger.at(n);
        const std::vector<Cuboid> cuboids = cuboids_of(arranger, arrangement);
        REQUIRE(cuboids.size() == 20);
        CHECK(!any_intersect(cuboids));
        CHECK(std::ranges::all_of(cuboids, [](const Cuboid& cuboid) { return lies_on_a_face(cuboid, 0); }));
        CHECK(seen_share(arranger, arrangement) >= 0.4);
        const PlacedModel& first = arrangement.objects.front();
        CHECK(arrangement.scene.world_transform(first.node) == first.transform);
        CHECK(glm::determinant(to_engine(first.transform)) == Approx(std::pow(first.scale, 3)));
    }
}

TEST_CASE("floating boxes stay apart and inside their region, and those that do not fit are left out") {
    ArrangementOptions options = three_boxes();
    options.floating = options.keep_sizes = true;
    options.object_count = {1, 60};
    options.region = {{1, 2, 3}, {1.5, 2.4, 3.5}};
    options.elevation = {-90, 90};
    const Arranger arranger{options};
    for (int n = 0; n < 8; ++n) {
        const Arrangement arrangement = arranger.at(n);
        const std::vector<Cuboid> cuboids = cuboids_of(arranger, arrangement);
        CHECK(!any_intersect(cuboids));
        CHECK(seen_share(arranger, arrangement) > 0);
        for (const Cuboid& cuboid : cuboids) {
            CHECK((cuboid.low(0) >= 1 && cuboid.low(1) >= 2 && cuboid.low(2) >= 3));
            CHECK((cuboid.high(0) <= 1.5 && cuboid.high(1) <= 2.4 && cuboid.high(2) <= 3.5));
        }
    }
    options.region = {{0, 0, 0}, {0.03, 0.03, 0.03}};
    options.object_count = {1, 1};
    CHECK_THROWS_WITH(Arranger{options}.at(7), Catch::Contains("arrangement 7: the region has no room"));
}

TEST_CASE("on a user's table, objects avoid the vase and the edge, and cameras and lamps stay in the room") {
    ArrangementOptions options = three_boxes();
    options.backdrop_scene = furnished_room();
    options.surface = "table";
    const Arranger arranger{options};
    const auto is_in = [](const Box& box, const Transform& place) {
        return intersect(cuboid_of(box), cuboid_of({{-1e-6, -1e-6, -1e-6}, {1e-6, 1e-6, 1e-6}}, place));
    };
    for (int n = 0; n < 20; ++n) {
        const Arrangement arrangement = arranger.at(n);
        std::vector<Cuboid> cuboids = cuboids_of(arranger, arrangement);
        CHECK(cuboids.size() >= 6);
        for (const Cuboid& cuboid : cuboids) {
            CHECK(lies_on_a_face(cuboid, 0.75));
            CHECK((cuboid.low(0) > -0.7 && cuboid.high(0) < 0.7 && cuboid.low(2) > -0.5 && cuboid.high(2) < 0.5));
        }
        cuboids.push_back(cuboid_of(vase));
        CHECK(!any_intersect(cuboids));
        CHECK(seen_share(arranger, arrangement) >= 0.3);
        for (const ObjectDescription& object : arrangement.scene.objects()) {
            const Transform place = arrangement.scene.world_transform(object.id);
            if (object.has_camera || object.has_light) CHECK((is_in(room, place) && !is_in(vase, place)));
        }
        CHECK(arrangement.scene.category(arrangement.scene.find_object("table")).empty());
    }
    options.distance = {5, 6};
    CHECK_THROWS_WITH(Arranger{options}.at(0), Catch::Contains("no camera has room"));
    options.surface = "tabel";
    CHECK_THROWS_WITH(Arranger{options}, Catch::Contains("\"table\""));
}

TEST_CASE("without a named surface, objects lie where the backdrop's camera looks, and not on its roof") {
    ArrangementOptions options = three_boxes();
    options.backdrop_scene = furnished_room();
    options.backdrop_scene->add_camera("camera", {}, Transform::look_at({1, 1.5, 0.8}, {0, 0.75, 0}));
    const Arranger arranger{options};
    for (int n = 0; n < 10; ++n) {
        for (const Cuboid& cuboid : cuboids_of(arranger, arranger.at(n))) CHECK(lies_on_a_face(cuboid, 0.75));
    }
}

TEST_CASE("a camera with given intrinsics and angles has them, and sees a lone upright object") {
    ArrangementOptions options = three_boxes();
    options.object_count = {1, 1};
    options.upright = 1;
    options.intrinsics = {{500, 450, 100, 400}};
    options.distance = {1, 1};
    const Arranger arranger{options};
    for (int n = 0; n < 10; ++n) {
        const Arrangement arrangement = arranger.at(n);
        CHECK(arrangement.intrinsics == options.intrinsics);
        CHECK(seen_share(arranger, arrangement) == 1);
        CHECK(arrangement.objects.at(0).transform.rows[1][1] == Approx(1));
        const dvec3 eye{to_engine(arrangement.camera)[3]}, centre = cuboids_of(arranger, arrangement).at(0).centre;
        CHECK(glm::distance(eye, centre) == Approx(1).margin(0.03));
        CHECK((eye.y - centre.y >= std::sin(glm::radians(15.0)) && eye.y - centre.y <= std::sin(glm::radians(70.0))));
    }
}

TEST_CASE("an arrangement depends on the seed and its number, and not on threads, order or the cache") {
    ArrangementOptions options = three_boxes();
    options.shape_count = {2, 2};
    options.random_materials = 0.5;
    const Arranger first{options};
    std::vector<std::future<Arrangement>> running(6);
    for (int n = 0; n < 6; ++n) running[n] = std::async(std::launch::async, [&, n] { return first.at(n); });
    options.cache_bytes = 0;
    const Arranger second{options};
    for (int n = 5; n >= 0; --n) CHECK(numbers_of(running[n].get()) == numbers_of(second.at(n)));
    CHECK(numbers_of(first.at(0)) != numbers_of(first.at(1)));
    CHECK(first.digest() == second.digest());

    options.seed = 1;
    CHECK(numbers_of(Arranger{options}.at(0)) != numbers_of(first.at(0)));
    CHECK(Arranger{options}.digest() != first.digest());
}

TEST_CASE("the views of one layout differ only in their cameras") {
    ArrangementOptions options = three_boxes();
    options.views_per_layout = 3;
    const Arranger arranger{options};
    Arrangement first = arranger.at(3);
    const Arrangement last = arranger.at(5);
    CHECK(first.camera != last.camera);
    first.scene.set_transform(first.scene.view().value(), last.camera);
    CHECK(numbers_of(first) == numbers_of(last));
    CHECK(arranger.at(6).objects.at(0).transform != last.objects.at(0).transform);
}

TEST_CASE("only models have categories, and arrangements share their meshes") {
    ArrangementOptions options = three_boxes();
    options.models[1].category = "bar";
    options.distractors = {box_model({50, 60, 70})};
    options.object_count = {3, 3};
    options.distractor_count = options.shape_count = {2, 2};
    const Arranger arranger{options};
    const Arrangement arrangement = arranger.at(0);
    const Scene& scene = arrangement.scene;
    std::multiset<std::string> categories;
    for (const PlacedModel& object : arrangement.objects) {
        categories.insert(scene.category(object.node));
        CHECK(object.is_distractor == scene.category(object.node).empty());
        if (!object.model) continue;
        const Scene own = arranger.model_scene(*object.model);
        CHECK(scene.mesh_parts(scene.children(object.node).at(0)).at(0).mesh ==
              own.mesh_parts(own.find_object("box")).at(0).mesh);
    }
    CHECK(categories == std::multiset<std::string>{"", "", "", "", "bar", "model 0", "model 2"});
}
