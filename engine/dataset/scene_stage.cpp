#include "dataset/scene_stage.h"

#include <algorithm>
#include <map>

#include "base/stopwatch.h"

namespace angara::engine {

SceneStage::SceneStage(const SceneDataset& dataset, std::shared_ptr<const InstanceTable> instances,
                       std::vector<std::size_t> views)
    : dataset_(dataset), instances_(std::move(instances)), views_(std::move(views)), scene_(dataset.scene()),
      controller_(dataset.import().log) {
    order(views_);
}

void SceneStage::order(std::vector<std::size_t>& views) const {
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

StagedView SceneStage::next() {
    const Stopwatch watch;
    const std::size_t view = views_.at(given_++);
    const Pinhole pinhole = dataset_.camera(view);
    Node& node = scene_.nodes[*scene_.view];
    node.transform = pinhole.to_world;
    scene_.cameras[*node.camera] = camera_for(pinhole.intrinsics);
    light(dataset_.lighting(view));
    const auto compiled = with_pixel_aspect(controller_.compile(scene_, dataset_.settings()), pinhole.intrinsics);
    return {view, compiled, pinhole, dataset_.output(), instances_, watch.seconds()};
}

void SceneStage::light(const Lighting& lighting) {
    const Scene& plain = dataset_.scene();
    for (std::size_t lamp = 0; lamp < lighting.lamp_factors.size(); ++lamp)
        set_emission(scene_.lights[lamp], emission_of(plain.lights[lamp]) * vec3{lighting.lamp_factors[lamp]});
    if (!scene_.sky) return;
    scene_.sky->color = to_public(to_engine(plain.sky->color) * vec3{lighting.sky_factor});
    scene_.sky->rotation = plain.sky->rotation;
    turn_sky(*scene_.sky, static_cast<float>(lighting.sky_rotation));
    if (lighting.map == map_) return;
    scene_.sky->map = handle_of(import_sky_map(dataset_.options().variation.maps[*lighting.map], dataset_.import()));
    map_ = lighting.map;
}

} // namespace angara::engine
