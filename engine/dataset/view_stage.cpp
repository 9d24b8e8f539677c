#include "dataset/view_stage.h"

#include <algorithm>
#include <map>

#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

namespace angara::engine {

ViewStage::ViewStage(const Dataset& dataset, ImportOptions import)
    : dataset_(dataset), import_(std::move(import)), scene_(dataset.shot().scene), controller_(import_.log) {}

void ViewStage::order(std::vector<std::size_t>& views) const {
    if (dataset_.options().variation.maps.size() > 1) {
        std::map<std::size_t, std::vector<std::size_t>> by_map;
        for (const std::size_t view : views) by_map[dataset_.lighting(view).map.value()].push_back(view);
        views.clear();
        for (const auto& [map, group] : by_map) views.insert(views.end(), group.begin(), group.end());
    }
    // Random views have one size.
    if (dataset_.options().poses.empty() || views.empty()) return;
    const auto largest = std::ranges::max_element(views, {}, [&](std::size_t view) {
        const Intrinsics lens = dataset_.camera(view).intrinsics;
        return std::int64_t{lens.width} * lens.height;
    });
    std::rotate(views.begin(), largest, largest + 1);
}

void ViewStage::check_maps() const {
    const std::vector<std::filesystem::path>& maps = dataset_.options().variation.maps;
    // The first view reads a lone map.
    if (maps.size() < 2) return;
    // Each gets its warnings in its turn.
    ImportOptions quiet = import_;
    quiet.log = {};
    // No more at once than the frames in flight hold later.
    tbb::task_arena{std::min(4, tbb::this_task_arena::max_concurrency())}.execute(
        [&] { tbb::parallel_for_each(maps, [&](const std::filesystem::path& map) { import_sky_map(map, quiet); }); });
}

std::shared_ptr<const CompiledScene> ViewStage::compile(std::size_t view) {
    const Pinhole pinhole = dataset_.camera(view);
    Node& node = scene_.nodes[*scene_.view];
    node.transform = pinhole.to_world;
    scene_.cameras[*node.camera] = camera_for(pinhole.intrinsics);
    light(dataset_.lighting(view));
    return with_pixel_aspect(controller_.compile(scene_), pinhole.intrinsics);
}

void ViewStage::light(const Lighting& lighting) {
    const Scene& plain = dataset_.shot().scene;
    for (std::size_t lamp = 0; lamp < lighting.lamp_factors.size(); ++lamp)
        set_emission(scene_.lights[lamp], emission_of(plain.lights[lamp]) * vec3{lighting.lamp_factors[lamp]});
    if (!scene_.sky) return;
    scene_.sky->color = to_public(to_engine(plain.sky->color) * vec3{lighting.sky_factor});
    scene_.sky->rotation = plain.sky->rotation;
    turn_sky(*scene_.sky, static_cast<float>(lighting.sky_rotation));
    if (lighting.map == map_) return;
    scene_.sky->map = handle_of(import_sky_map(dataset_.options().variation.maps[*lighting.map], import_));
    map_ = lighting.map;
}

} // namespace angara::engine
