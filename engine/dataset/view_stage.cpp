#include "dataset/view_stage.h"

#include <map>

namespace angara::engine {

ViewStage::ViewStage(const Dataset& dataset, ImportOptions import)
    : dataset_(dataset), import_(std::move(import)), scene_(dataset.shot().scene), controller_(import_.log) {}

void ViewStage::order(std::vector<std::size_t>& views) const {
    if (dataset_.options().variation.maps.size() < 2) return;
    std::map<std::size_t, std::vector<std::size_t>> by_map;
    for (const std::size_t view : views) by_map[dataset_.lighting(view).map.value()].push_back(view);
    views.clear();
    for (const auto& [map, group] : by_map) views.insert(views.end(), group.begin(), group.end());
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
        scene_.lights[lamp].emission = plain.lights[lamp].emission * vec3{lighting.lamp_factors[lamp]};
    if (!scene_.sky) return;
    scene_.sky->color = plain.sky->color * vec3{lighting.sky_factor};
    scene_.sky->rotation = plain.sky->rotation + static_cast<float>(lighting.sky_rotation);
    if (lighting.map == map_) return;
    scene_.sky->map = import_sky_map(dataset_.options().variation.maps[*lighting.map], import_);
    map_ = lighting.map;
}

} // namespace angara::engine
