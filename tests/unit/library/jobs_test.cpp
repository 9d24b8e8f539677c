// Batches, checkpoints and data sets of scenes that are built or edited in code.

#include <cmath>

#include "support/scratch.h"
#include "unit/library/jobs_support.h"

using namespace angara;
using namespace angara::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view ball_file = R"({"version": 1, "objects": [{"name": "ball", "shape": {"type": "sphere"}}]})";

/// Each changes the picture of `ball_file`.
std::vector<std::function<void(Scene&)>> edits() {
    return {
        [](Scene& scene) { scene.set_transform(scene.find_object("ball"), Transform::scale(1, 2, 1)); },
        [](Scene& scene) { scene.set_hidden(scene.find_object("ball"), true); },
        [](Scene& scene) { scene.set_material(MaterialId{}, glowing(1)); },
        [](Scene& scene) {
            scene.add_light("lamp", {}, Transform::translation({0, 3, 0}));
        },
        [](Scene& scene) { scene.set_sky(std::nullopt); },
        [](Scene& scene) { scene.set_shadow_ground(true); },
    };
}

std::vector<float> red_in(const fs::path& file) { return red_of(Image::load(file)); }

} // namespace

TEST_CASE("a batch writes a turntable of a built scene, and keeps the frames that exist") {
    const Scratch scratch;
    const fs::path& folder = scratch.path();
    const BatchOptions options{.outputs = {folder / "#.exr"}, .sequence = {.turntable = 3}, .skip_existing = true};
    CHECK(render_batch(shared_session(), noisy_scene(), small, options).written == 3);
    const std::vector<float> second = red_in(folder / "1.exr");
    CHECK(second != red_in(folder / "0.exr"));

    fs::remove(folder / "1.exr");
    const BatchResult again = render_batch(shared_session(), noisy_scene(), small, options);
    CHECK(again.written == 1);
    CHECK(again.skipped == 2);
    CHECK_FALSE(again.cancelled);
    CHECK(red_in(folder / "1.exr") == second);
}

TEST_CASE("a batch plays an animation, but leaves a hidden lamp that it drives dark") {
    const Scratch scratch;
    Scene scene;
    scene.add_mesh("sail", sail(), MaterialId{});
    const ObjectId lamp = scene.add_light("lamp", {}, Transform::translation({0, 0, 1}));
    scene.add_animation({"fade in", {{Animated::emission, lamp, {{0, 1}, {0, 10}}}}});
    const BatchOptions options{.outputs = {scratch / "#.exr"}, .sequence = {.frames = FrameRange{0, 1}, .fps = 1}};
    render_batch(shared_session(), scene, small, options);
    CHECK(is_everywhere(red_in(scratch / "0.exr"), 0));
    CHECK(std::ranges::max(red_in(scratch / "1.exr")) > 0);

    scene.set_hidden(lamp, true);
    render_batch(shared_session(), scene, small, options);
    CHECK(is_everywhere(red_in(scratch / "1.exr"), 0));
}

TEST_CASE("a batch refuses impossible options") {
    const Scratch scratch;
    const fs::path file = scratch / "#.exr";
    for (const BatchOptions& options : std::vector<BatchOptions>{
             {},
             {.outputs = {file}, .sequence = {.frames = FrameRange{0, 5, 0}}},
             {.outputs = {file}, .sequence = {.frames = FrameRange{5, 0}}},
             {.outputs = {file}, .sequence = {.fps = std::nan("")}},
             {.outputs = {file}, .sequence = {.turntable = 0}},
             {.outputs = {file}, .checkpoint = {.range = SampleSpan{3, 1}}},
             {.outputs = {file}, .checkpoint = {.resume = true}},
         })
        CHECK(failure_of([&] { render_batch(shared_session(), Scene{}, small, options); }) == ErrorKind::input);
}

TEST_CASE("ranges of samples merge to the bits of one render") {
    const Scratch scratch;
    const fs::path& folder = scratch.path();
    render_batch(shared_session(), noisy_scene(), small,
                 {.checkpoint = {.file = folder / "a", .range = SampleSpan{0, 0}}});
    render_batch(shared_session(), noisy_scene(), small,
                 {.checkpoint = {.file = folder / "b", .range = SampleSpan{1, 3}}});
    CHECK(red_of(merge_checkpoints({folder / "b", folder / "a"}).image.value()) == rendered(noisy_scene()));
}

TEST_CASE("a cancelled batch leaves its samples in the checkpoint, and no image") {
    const Scratch scratch;
    const fs::path& folder = scratch.path();
    const BatchOptions options{.outputs = {folder / "a.exr"}, .checkpoint = {.file = folder / "a.film"}};
    const JobCallbacks cancelling{.preview = [](const Image&) { shared_session().cancel(); }};
    const BatchResult result = render_batch(shared_session(), plain_sky(2), endless, options, cancelling);
    CHECK(result.cancelled);
    CHECK_FALSE(fs::exists(folder / "a.exr"));
    const Image sum = merge_checkpoints({folder / "a.film"}).image.value();
    CHECK(sum.samples_per_pixel() >= 1);
    CHECK(is_everywhere(sum.channel("R"), 2));
}

TEST_CASE("what a callback throws ends the batch, and the session then serves the next") {
    const Scratch scratch;
    const BatchOptions options{.outputs = {scratch / "a.exr"}};
    const JobCallbacks in_progress{.progress = [](double, double) { throw std::logic_error{"mine"}; }};
    const JobCallbacks in_preview{.preview = [](const Image&) { throw std::logic_error{"mine"}; }};
    for (const JobCallbacks& callbacks : {in_progress, in_preview})
        CHECK_THROWS_AS(render_batch(shared_session(), plain_sky(2), endless, options, callbacks), std::logic_error);
    render_batch(shared_session(), plain_sky(3), small, options);
    CHECK(is_everywhere(red_in(scratch / "a.exr"), 3));
}

TEST_CASE("an edited scene does not go on with the checkpoint of its file") {
    const Scratch scratch;
    const fs::path file = scratch.write("ball.json", ball_file);
    const BatchOptions options{.checkpoint = {.file = scratch / "ball.film", .resume = true}};
    render_batch(shared_session(), Scene::load(file), small, options);
    for (const auto& edit : edits()) {
        Scene scene = Scene::load(file);
        edit(scene);
        CHECK(failure_of([&] { render_batch(shared_session(), scene, small, options); }) == ErrorKind::input);
    }
    CHECK(render_batch(shared_session(), Scene::load(file), small, options).written == 1);
}

TEST_CASE("two built scenes do not share a checkpoint") {
    const Scratch scratch;
    const BatchOptions options{.checkpoint = {.file = scratch / "film", .resume = true}};
    render_batch(shared_session(), plain_sky(1), small, options);
    CHECK(render_batch(shared_session(), plain_sky(1), small, options).written == 1);
    CHECK(failure_of([&] { render_batch(shared_session(), plain_sky(1.01f), small, options); }) == ErrorKind::input);
}

TEST_CASE("a data set keeps its views only for the scene that made them") {
    const Scratch scratch;
    const fs::path file = scratch.write("ball.json", ball_file);
    // The cameras must not follow the edits, or they alone would tell the scenes apart.
    const DatasetOptions options{.folder = scratch / "set",
                                 .views = 2,
                                 .orbit = {.target = Point{}, .distance = Interval{5, 5}},
                                 .skip_existing = true};
    Scene first = Scene::load(file);
    if (GENERATE(false, true)) first.set_transform(first.find_object("ball"), Transform::scale(2, 1, 1));
    CHECK(render_dataset(shared_session(), first, small, options).written == 2);
    for (const auto& edit : edits()) {
        Scene scene = first;
        edit(scene);
        CHECK(failure_of([&] { render_dataset(shared_session(), scene, small, options); }) == ErrorKind::input);
    }
    const DatasetResult again = render_dataset(shared_session(), first, small, options);
    CHECK(again.skipped == 2);
    CHECK(again.listed == 2);
}
