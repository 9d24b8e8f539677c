#include "controller/resident_set.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <tbb/parallel_for_each.h>

#include "controller/instances.h"

namespace angara::engine {
namespace {

/// Generous: with a tree and all attributes; and with the tables that sample a sky.
constexpr std::uint64_t bytes_per_triangle = 160, bytes_per_sky_texel = 32;

std::vector<std::vector<GroupPart>> instanced_groups(const Scene& scene, const std::vector<Placement>& objects) {
    std::vector<std::vector<GroupPart>> found;
    Grouping grouping = group_objects(scene, objects);
    for (Group& group : std::span{grouping.groups}.subspan(world_group + 1)) {
        if (std::ranges::all_of(group.parts, [](const GroupPart& part) { return part.transform == dmat4{1}; }))
            found.push_back(std::move(group.parts));
    }
    return found;
}

std::vector<TextureTable::Key> textures_of(const Scene& scene, const std::vector<Placement>& objects) {
    TextureTable table;
    compile_materials(scene, objects, {}, LightGroups{scene}, table);
    return table.keys();
}

} // namespace

bool ResidentSurvey::PartsOrder::operator()(const std::vector<GroupPart>& a, const std::vector<GroupPart>& b) const {
    const auto identity = [](const GroupPart& part) {
        return std::tie(part.geometry, part.filtered, part.passable, part.tangent_uv_set);
    };
    return std::ranges::lexicographical_compare(a, b, std::less{}, identity, identity);
}

template <typename Item, typename Order, typename BytesOf>
void ResidentSurvey::count(std::map<Item, int, Order>& counts, std::vector<Item> items, const BytesOf& bytes_of) {
    for (const Item& item : std::set<Item, Order>(items.begin(), items.end())) {
        if (const auto known = counts.find(item); known != counts.end()) {
            ++known->second;
        } else if (const std::uint64_t bytes = bytes_of(item); bytes <= room_) {
            room_ -= bytes;
            counts.emplace(item, 1);
        } else {
            is_full_ = true;
        }
    }
}

void ResidentSurvey::add(const Scene& scene) {
    const std::vector<Placement> objects = place_nodes(scene).objects;
    count(groups_, instanced_groups(scene, objects), [](const std::vector<GroupPart>& parts) {
        std::uint64_t triangles = 0;
        for (const GroupPart& part : parts) triangles += primitive_count(*part.geometry);
        return triangles * bytes_per_triangle;
    });
    count(textures_, textures_of(scene, objects), [](const TextureTable::Key& key) { return packed_texels(key).size; });
    if (!scene.sky || !scene.sky->map) return;
    count(skies_, {map_of(*scene.sky)},
          [](const std::shared_ptr<const Bitmap>& map) { return bytes_per_sky_texel * map->width * map->height; });
}

std::shared_ptr<const ResidentSet> ResidentSurvey::compile() const {
    auto set = std::make_shared<ResidentSet>();
    std::vector<Group> groups;
    for (const auto& [parts, scenes] : groups_) {
        if (scenes > 1) groups.push_back({parts});
    }
    set->meshes = compile_meshes(groups, {});
    for (const auto& [key, scenes] : textures_) {
        if (scenes > 1) set->textures.reserve(key);
    }
    for (const auto& [map, scenes] : skies_) {
        if (scenes > 1) set->skies[map];
    }
    tbb::parallel_for_each(set->skies, [](auto& entry) {
        entry.second = std::make_shared<const CompiledSky>(compile_sky(Sky{.map = handle_of(entry.first)}));
    });
    return set;
}

} // namespace angara::engine
