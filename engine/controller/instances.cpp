#include "controller/instances.h"

#include "controller/tangents.h"

namespace angara::engine {

Grouping group_objects(const Scene& scene, const std::vector<Placement>& objects) {
    std::vector<std::uint32_t> uses(scene.meshes.size());
    // Instances share their triangles, so one that is hidden from some rays makes traversal ask about them all.
    std::vector<bool> is_hidden(scene.meshes.size());
    for (const Placement& object : objects) {
        ++uses[object.item];
        if (object.hidden_from != 0) is_hidden[object.item] = true;
    }

    std::vector<std::optional<int>> tangent_sets(scene.materials.size() + 1);
    for (std::uint32_t i = 0; i < tangent_sets.size(); ++i) tangent_sets[i] = tangent_uv_set(material_at(scene, i));

    Grouping grouping{{Group{}}, {}};
    grouping.group_of.reserve(objects.size());
    const auto add_parts = [&](std::uint32_t group, std::uint32_t mesh, const dmat4& transform) {
        if (group == grouping.groups.size()) grouping.groups.emplace_back();
        for (const MeshPart& part : scene.meshes[mesh].parts) {
            const std::uint32_t index = material_index(scene, part);
            const Material& material = material_at(scene, index);
            grouping.groups[group].parts.push_back({part.geometry, transform, is_hidden[mesh] || is_filtered(material),
                                                    is_passable(material), tangent_sets[index]});
        }
        return group;
    };
    std::vector<std::uint32_t> group_of_mesh(scene.meshes.size(), NO_INDEX);
    for (const Placement& object : objects) {
        const auto new_group = static_cast<std::uint32_t>(grouping.groups.size());
        std::uint32_t group = group_of_mesh[object.item];
        // Only an instance's transform can squash a sphere.
        const bool stays_apart = object.moves || has_round_part(scene.meshes[object.item]);
        if (!can_be_instance(object.transform) || (uses[object.item] == 1 && !stays_apart)) {
            group = add_parts(stays_apart ? new_group : world_group, object.item, object.transform);
        } else if (group == NO_INDEX) {
            group = group_of_mesh[object.item] = add_parts(new_group, object.item, dmat4{1});
        }
        grouping.groups[group].may_deform |= object.moves;
        grouping.group_of.push_back(group);
    }
    return grouping;
}

} // namespace angara::engine
