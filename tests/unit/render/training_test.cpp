// Takes a device through a schedule so short that Oclgrind can run it too.
#include <catch2/catch.hpp>

#include "controller/scene_controller.h"
#include "render/path_tracer.h"
#include "scene/shapes.h"
#include "support/scene_builder.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

const RenderSettings settings{.width = 4, .height = 2, .samples = 4, .max_bounces = 2};

/// The inside of a box that glows and reflects.
std::shared_ptr<const CompiledScene> room() {
    Scene scene = scene_seen_from({0, 0, 0.3});
    Material walls = matte_material("walls", vec3{0.5f});
    walls.set(Input::emission, 1);
    walls.double_sided = true;
    add_object(scene, "room", make_box(vec3{2}, 0), walls);
    return SceneController{}.compile(scene);
}

std::vector<std::uint64_t> trace(const CompiledScene& scene, const Guiding& guiding) {
    RendererOptions options;
    options.pool_size = GROUP_SIZE;
    PathTracer tracer{device(), options};
    const AovPlan aovs{scene, settings};
    const Film film{settings.width, settings.height, {0, 0, settings.width, settings.height}, aovs.sums};
    tracer.begin_frame(scene, settings, aovs, film, guiding);
    const auto samples = guiding.training ? guiding.training->samples : static_cast<std::uint32_t>(settings.samples);
    tracer.add_unit({0, static_cast<std::uint32_t>(film.pixel_count()), 0, samples});
    while (tracer.busy()) tracer.advance();
    const Sums sums = tracer.take_sums();
    return {sums.values.begin(), sums.values.end()};
}

} // namespace

TEST_CASE("what a device has learned changes its samples") {
    Schedule schedule{settings};
    schedule.width = settings.width;
    schedule.height = settings.height;
    schedule.generations = {{.first_sample = 0, .training_samples = SURVEYED_SAMPLES, .regions = 2}};
    Learner learner{schedule, settings.seed};
    const auto scene = room();
    while (learner.needs_pass(settings.samples)) learner.end_pass(trace(*scene, *learner.begin_pass()));

    // So few samples would not be trusted to guide.
    Guiding learned = *learner.learned();
    learned.arena.at<gpu::Region>(learned.layout.generations[0].regions)->guided_share = 0.5f;
    CHECK(trace(*scene, learned) != trace(*scene, Guiding{}));
}
