#include "controller/contacts.h"

#include <catch2/catch.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/shapes.h"
#include "support/scene_builder.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

Material glass(const std::string& name = "glass") {
    Material material{name};
    material.set(Input::transmission, 1);
    material.interior = Medium{};
    return material;
}

/// At y = 0, from -5 to 5, and facing up.
Geometry floor_of(int tiles) {
    Geometry floor;
    const float step = 10.0f / static_cast<float>(tiles);
    for (int i = 0; i < tiles * tiles; ++i) {
        const vec3 corner = vec3{i % tiles, 0, i / tiles} * step - vec3{5, 0, 5};
        for (const vec3& offset : {vec3{0, 0, 0}, vec3{0, 0, 1}, vec3{1, 0, 1}, vec3{1, 0, 0}})
            floor.positions.push_back(corner + step * offset);
        floor.triangles.emplace_back(4 * i, 4 * i + 1, 4 * i + 2);
        floor.triangles.emplace_back(4 * i, 4 * i + 2, 4 * i + 3);
    }
    return floor;
}

/// From 0 to 1 along each axis.
Geometry cube() {
    Geometry cube;
    for (int i = 0; i < 8; ++i) cube.positions.emplace_back(i & 1, i >> 1 & 1, i >> 2);
    cube.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    return cube;
}

Geometry inside_out(Geometry geometry) {
    for (uvec3& corners : geometry.triangles) std::swap(corners.y, corners.z);
    return geometry;
}

/// Scenes at a slant, whose objects are instances or not.
struct Stage {
    Scene scene = scene_seen_from({0, 0, 50});
    bool instanced = GENERATE(false, true);

    void add(Geometry geometry, std::optional<Material> material = {}, const dvec3& at = {}) {
        const dmat4 slant = glm::rotate(dmat4{1}, 0.7, glm::normalize(dvec3{1, 2, 3}));
        add_object(scene, std::to_string(scene.nodes.size()), std::move(geometry), std::move(material),
                   slant * moved(at));
        scene.nodes.back().moves = instanced;
    }
};

} // namespace

TEST_CASE("opaque boxes on a floor and on each other, and floating glass, are no contacts") {
    Stage stage;
    stage.add(floor_of(GENERATE(1, 37)));
    stage.add(cube());
    stage.add(cube(), {}, {0, 1, 0});
    stage.add(cube(), glass(), {2, 0.01, 0});
    stage.add(make_sphere(1, 48), glass("ball"), {-3, 2, 0});
    CHECK_FALSE(has_contacts(stage.scene));
}

TEST_CASE("glass that rests on a floor is a contact, even by one corner") {
    Stage stage;
    stage.add(floor_of(GENERATE(1, 37)));
    stage.add(cube(), glass(), GENERATE(dvec3{0}, dvec3{4.9, 0, 4.9}));
    CHECK(has_contacts(stage.scene));
}

TEST_CASE("glass on glass is a contact") {
    Stage stage;
    stage.add(cube(), glass());
    stage.add(cube(), glass("water"), {0.3, 1, 0.2});
    CHECK(has_contacts(stage.scene));
}

TEST_CASE("faces back to back are a contact, however they are cut into triangles") {
    Stage stage;
    stage.add(floor_of(3));
    stage.add(inside_out(floor_of(GENERATE(1, 3, 8))));
    CHECK(has_contacts(stage.scene));
}

TEST_CASE("a box that is painted inside too is a contact") {
    Stage stage;
    stage.add(cube());
    stage.add(inside_out(cube()));
    CHECK(has_contacts(stage.scene));
}

TEST_CASE("a solid of two kinds of glass is a contact, and one with an opaque cap is not") {
    Stage stage;
    Geometry jar = cube(), cap = cube();
    jar.triangles.resize(10);
    cap.triangles.erase(cap.triangles.begin(), cap.triangles.begin() + 10);
    const bool is_glass = GENERATE(false, true);
    stage.add(jar, glass());
    stage.add(cap, is_glass ? glass("cap") : Material{"cap"});
    CHECK(has_contacts(stage.scene) == is_glass);
}

TEST_CASE("an empty scene has no contacts") { CHECK_FALSE(has_contacts(Scene{})); }
