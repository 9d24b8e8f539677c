#include "viewer/logic/catalogue.h"

#include <algorithm>

#include "angara/scene.h"
#include "angara/text.h"

namespace angara::viewer {

Catalogue::Catalogue(const Scene& scene) {
    for (ObjectDescription& object : scene.objects_without_paths()) {
        const ObjectId id = object.id;
        all.push_back(id);
        (object.parent ? objects.at(*object.parent).children : roots).push_back(id);
        if (object.has_camera) cameras.push_back(id);
        objects.emplace(id, ObjectEntry{std::move(object), scene.label(id)});
    }
    for (const auto& [value, id, instance] : scene.object_aov_ids()) {
        ObjectEntry& entry = objects.at(id);
        entry.has_instances = instance.has_value();
        entry.aov_ids.resize(std::max(entry.aov_ids.size(), instance.value_or(0) + 1));
        entry.aov_ids[instance.value_or(0)] = value;
    }
    const std::map<MaterialId, std::uint32_t> aov_ids = scene.material_aov_ids();
    for (auto& [id, name] : scene.materials()) materials.emplace(id, MaterialEntry{std::move(name), aov_ids.at(id)});
}

std::vector<OutlineRow> outline(const Catalogue& catalogue, const std::set<ObjectId>& expanded) {
    std::vector<OutlineRow> rows, open;
    const auto add = [&](const std::vector<ObjectId>& objects, int depth) {
        std::for_each(objects.rbegin(), objects.rend(), [&](ObjectId id) { open.push_back({id, depth}); });
    };
    add(catalogue.roots, 0);
    while (!open.empty()) {
        const OutlineRow row = rows.emplace_back(open.back());
        open.pop_back();
        if (expanded.contains(row.object)) add(catalogue[row.object].children, row.depth + 1);
    }
    return rows;
}

std::vector<OutlineRow> search(const Scene& scene, const Catalogue& catalogue, std::string_view text) {
    const std::string wanted = lower_case(std::string{text});
    const auto matches = [&](const std::string& name) { return lower_case(name).find(wanted) != std::string::npos; };
    const auto material_matches = [&](const MeshPart& part) { return matches(scene.material_name(part.material)); };
    std::vector<OutlineRow> rows;
    for (const ObjectId id : catalogue.all) {
        if (matches(catalogue[id].label) || std::ranges::any_of(scene.mesh_parts(id), material_matches))
            rows.push_back({id});
    }
    return rows;
}

} // namespace angara::viewer
