#include "import/scene_file/addresses.h"

#include <set>

#include <fmt/core.h>

#include "base/printable.h"
#include "scene/input_map.h"
#include "scene/paths.h"

namespace angara::engine::scene_file {
namespace {

template <typename Named>
std::vector<std::string_view> names_of(const std::vector<Named>& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size() + 1);
    for (const Named& item : items) names.emplace_back(item.name);
    return names;
}

std::vector<std::shared_ptr<const Bitmap>> bitmaps_of(const Scene& scene) {
    std::vector<std::shared_ptr<const Bitmap>> bitmaps;
    std::set<const void*> seen;
    const auto add = [&](const Texture& texture) {
        if (texture.bitmap && seen.insert(texture.bitmap.get()).second) bitmaps.push_back(texture.bitmap);
    };
    const auto add_all = [&](const Material& material) {
        for (const auto& [input, source] : material.inputs) {
            if (source.texture) add(*source.texture);
            if (!source.graph || !seen.insert(source.graph.get()).second) continue;
            for (const MapNode& node : source.graph->nodes) add(node.texture);
        }
    };
    for (const Material& material : scene.materials) add_all(material);
    add_all(scene.default_material);
    return bitmaps;
}

/// Without their folders, which depend on where the scene was opened from.
Addresses addresses_of(const std::vector<std::shared_ptr<const Bitmap>>& bitmaps) {
    std::vector<std::string_view> names;
    names.reserve(bitmaps.size());
    for (const auto& bitmap : bitmaps)
        names.push_back(std::string_view{bitmap->name}.substr(bitmap->name.find_last_of("/\\") + 1));
    return Addresses::of_names(names);
}

} // namespace

Addresses::Addresses(std::vector<std::string> distinct) : names_(std::move(distinct)) {
    for (std::uint32_t i = 0; i < names_.size(); ++i) {
        names_[i] = printable(names_[i]);
        indices_.emplace(names_[i], i);
    }
}

Addresses Addresses::of_names(const std::vector<std::string_view>& names) { return Addresses{distinct_names(names)}; }
Addresses Addresses::of_nodes(const Scene& scene) { return Addresses{node_paths(scene)}; }
Addresses Addresses::of_meshes(const Scene& scene) { return of_names(names_of(scene.meshes)); }

Addresses Addresses::of_materials(const Scene& scene) {
    std::vector<std::string_view> names = names_of(scene.materials);
    names.emplace_back(scene.default_material.name);
    return of_names(names);
}

std::uint32_t Addresses::find(const std::string& name, const Json& place) const {
    if (const auto found = indices_.find(name); found != indices_.end()) return found->second;
    place.refuse(fmt::format("there is no \"{}\"; {}", name, suggest(name, {names_.begin(), names_.end()})));
}

Images::Images(const Scene& scene) : bitmaps(bitmaps_of(scene)), names(addresses_of(bitmaps)) {}

} // namespace angara::engine::scene_file
