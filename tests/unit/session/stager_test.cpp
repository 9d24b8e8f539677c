#include "session/stager.h"

#include <random>

#include <catch2/catch.hpp>

#include "controller/scene_controller.h"
#include "scene/shapes.h"
#include "session/fingerprints.h"
#include "support/scene_builder.h"

namespace angara::engine {
namespace {

TEST_CASE("after any edits, a stager gives the still that a sequence makes afresh") {
    const unsigned seed = GENERATE(range(0U, 8U));
    std::mt19937 random{seed};
    // On a coarse grid, so that many objects touch each side of the model's box.
    const auto any_place = [&] { return test::moved(dvec3{random() % 4, random() % 2, random() % 4}); };
    Shot model{.scene = test::scene_seen_from({1, 3, 9}), .settings = {.width = 8, .height = 6}};
    Scene& scene = model.scene;
    scene.sky = (seed & 1U) != 0 ? studio_sky(Studio::product) : Sky{};
    if ((seed & 2U) != 0) scene.view.reset();
    Staging staging{.shadow_ground = (seed & 4U) != 0 || scene.view};
    test::add_object(scene, "crates", make_box(vec3{0.5f}, 0), {});
    for (int i = 0; i < 12; ++i) {
        scene.nodes[1].instances.push_back(any_place());
        scene.nodes.push_back({.parent = i % 4 == 3 ? 2 : 0U, .transform = any_place(), .mesh = 0, .moves = true});
    }

    Stager stager;
    SceneController controller;
    for (int step = 0; step < 30; ++step) {
        const unsigned edit = random() % 12, item = random() % 12;
        if (edit < 5) scene.nodes[1].instances[item] = any_place();
        if (edit >= 5 && edit < 10) scene.nodes[2 + item].transform = any_place();
        if (edit == 10) scene.nodes[2 + item].hidden ^= true;
        if (edit == 11) staging.framing.azimuth = 90.0 * item;
        CAPTURE(seed, step, edit);
        const auto kept = controller.compile(stager.show(model, staging, model.settings, {}).scene);
        const auto fresh = SceneController{}.compile(Sequence{model, staging, {}, {}}.scene(0, {}));
        REQUIRE(compiled_digest(*kept) == compiled_digest(*fresh));
    }
}

} // namespace
} // namespace angara::engine
