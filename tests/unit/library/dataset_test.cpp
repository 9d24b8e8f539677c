#include <future>
#include <mutex>

#include "support/scratch.h"
#include "unit/library/jobs_support.h"

using namespace angara;
using namespace angara::test;

namespace {

/// A tetrahedron with a texture of its own.
Scene textured_model(std::uint8_t seed, float opacity) {
    std::vector<std::uint8_t> texels(32 * 32 * 3);
    for (std::size_t index = 0; index < texels.size(); ++index) texels[index] = seed * index * index / 7;
    Material material = Material{}.set_texture("base_color", {Bitmap{32, 32, 3, texels}});
    if (opacity < 1) material.set("opacity", opacity).set_alpha_mode(AlphaMode::blend);
    const Mesh mesh{{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                     .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
                     .uvs = {{0, 0}, {1, 0}, {0, 1}, {1, 1}}}};
    Scene scene;
    scene.add_mesh("body", mesh, scene.add_material("skin", material));
    return scene;
}

SceneSource source_of(const std::string& name, const std::function<Scene()>& make) {
    return {name, [make] { return SceneAndSettings{make(), small}; }};
}

} // namespace

TEST_CASE("the models that stay on a device between arrangements change no bit of a picture") {
    const Scratch scratch;
    ArrangementOptions options{.object_count = {2, 3}, .lamp_count = {0, 0}, .width = 32, .height = 24};
    for (std::uint8_t seed = 1; seed <= 4; ++seed)
        options.models.push_back({.scene = textured_model(seed, seed % 2 == 0 ? 0.5f : 1)});
    const Arranger arranger{options};
    DatasetOptions set{.folder = scratch.path() / "whole", .views = 12, .products = {}, .extension = ".exr"};
    REQUIRE(render_dataset(shared_session(), arranger, small, set).written == 12);

    // A run of two views keeps nothing there.
    set.folder = scratch.path() / "parts";
    set.shards = 6;
    for (set.shard = 0; set.shard < set.shards; ++set.shard) render_dataset(shared_session(), arranger, small, set);
    for (const auto& entry : std::filesystem::directory_iterator{scratch.path() / "whole/images"}) {
        const Image whole = Image::load(entry.path()),
                    part = Image::load(set.folder / "images" / entry.path().filename());
        CHECK(red_of(whole) == red_of(part));
        CHECK(std::ranges::max(red_of(whole)) > 0);
    }
}

TEST_CASE("a model that fails is in the result, and the progress still reaches its end") {
    const Scratch scratch;
    const auto broken = []() -> Scene { throw Error{ErrorKind::input, "no such model"}; };
    const std::vector sources{source_of("first", noisy_scene), source_of("broken", broken),
                              source_of("last", noisy_scene)};
    std::vector<double> shares;
    const DatasetResult result = render_datasets(shared_session(), sources, {.folder = scratch.path(), .views = 3},
                                                 {.progress = [&](double share, double) { shares.push_back(share); }});
    CHECK((result.written == 6 && result.listed == 6 && !result.cancelled));
    REQUIRE(result.failed.size() == 1);
    CHECK((result.failed[0].index == 1 && result.failed[0].message == "no such model"));
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
}

TEST_CASE("a model that is slow to load holds up no other") {
    const Scratch scratch;
    std::promise<void> rendered;
    std::once_flag once;
    const auto slow = [&] {
        if (rendered.get_future().wait_for(std::chrono::minutes{10}) == std::future_status::timeout)
            throw Error{ErrorKind::input, "no other model was rendered meanwhile"};
        return noisy_scene();
    };
    const std::vector sources{source_of("slow", slow), source_of("quick", noisy_scene)};
    const JobCallbacks callbacks{
        .progress = [&](double, double) { std::call_once(once, [&] { rendered.set_value(); }); }};
    CHECK(render_datasets(shared_session(), sources, {.folder = scratch.path(), .views = 2}, callbacks).written == 4);
}

TEST_CASE("a run of many models that is cancelled, or whose callback throws, can be continued") {
    const Scratch scratch;
    std::vector<SceneSource> sources(12);
    for (int index = 0; index < 12; ++index) sources[index] = source_of(std::to_string(index), noisy_scene);
    const DatasetOptions options{.folder = scratch.path(), .views = 4, .products = {}, .skip_existing = true};
    const DatasetResult first = render_datasets(shared_session(), sources, options,
                                                {.progress = [](double, double) { shared_session().cancel(); }});
    CHECK((first.cancelled && first.written > 0 && first.written < 48));
    CHECK_THROWS_AS(render_datasets(shared_session(), sources, options,
                                    {.progress = [](double, double) { throw std::logic_error{"enough"}; }}),
                    std::logic_error);
    const DatasetResult last = render_datasets(shared_session(), sources, options);
    CHECK((!last.cancelled && last.failed.empty() && last.listed == 48));
    CHECK((last.skipped >= first.written && last.written + last.skipped == 48));
}
