#include "viewer/logic/catalogue.h"

#include <algorithm>
#include <array>

#include "angara/scene.h"
#include "angara/text.h"

namespace angara::viewer {
namespace {

bool names_set_piece(std::string_view label) {
    constexpr std::array names{"backdrop", "floor", "shadow ground"};
    return std::ranges::count(names, lower_case(std::string{without_number(label)})) > 0;
}

} // namespace

std::string_view without_number(std::string_view name) {
    const std::size_t last = name.find_last_not_of("0123456789");
    return last != std::string_view::npos && last + 1 < name.size() && name[last] == ' ' ? name.substr(0, last) : name;
}

Catalogue::Catalogue(const Scene& scene) : animations(scene.animations()) {
    for (ObjectDescription& object : scene.objects_without_paths()) {
        const ObjectId id = object.id;
        all.push_back(id);
        (object.parent ? objects.at(*object.parent).children : roots).push_back(id);
        if (object.has_camera) cameras.push_back(id);
        if (object.has_light) lamps.push_back(id);
        if (object.has_mesh && !object.parent && names_set_piece(object.name)) set_pieces.push_back(id);
        objects.emplace(id, ObjectEntry{std::move(object), scene.label(id)});
    }
    for (const ObjectId id : all) {
        const Deformer deformer = scene.deformer(id).value_or(Deformer{});
        objects.at(id).has_skin = !deformer.joints.empty();
        for (const Joint& joint : deformer.joints) objects.at(joint.object).holds_anything = true;
    }
    std::for_each(all.rbegin(), all.rend(), [&](ObjectId id) {
        ObjectEntry& entry = objects.at(id);
        entry.holds_anything |= entry.has_mesh || entry.has_light || entry.has_camera;
        if (entry.parent) objects.at(*entry.parent).holds_anything |= entry.holds_anything;
    });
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
        std::for_each(objects.rbegin(), objects.rend(), [&](ObjectId id) {
            if (catalogue[id].holds_anything) open.push_back({id, depth});
        });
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
        if (!catalogue[id].holds_anything) continue;
        if (matches(catalogue[id].label) || std::ranges::any_of(scene.mesh_parts(id), material_matches))
            rows.push_back({id});
    }
    return rows;
}

} // namespace angara::viewer
