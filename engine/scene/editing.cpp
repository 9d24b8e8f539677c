#include "scene/editing.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "scene/equality.h"
#include "scene/rig.h"

namespace angara::engine {
namespace {

using Index = std::optional<std::uint32_t>;
/// For each old index, the new one; nothing for an item that is gone.
using Renumbering = std::vector<Index>;

Renumbering renumbering(const std::vector<bool>& gone) {
    Renumbering numbers(gone.size());
    for (std::uint32_t i = 0, next = 0; i < gone.size(); ++i) {
        if (!gone[i]) numbers[i] = next++;
    }
    return numbers;
}

void renumber(Index& index, const Renumbering& numbers) {
    if (index) index = numbers[*index];
}

template <typename Item>
void compact(std::vector<Item>& items, const std::vector<bool>& gone) {
    const Item* first = items.data();
    std::erase_if(items, [&](const Item& item) { return gone[&item - first]; });
}

/// Removes the meshes, lamps or cameras that no remaining node has, but one that is gone had.
template <typename Item>
void remove_orphans(Scene& scene, const std::vector<bool>& gone, Index Node::*slot, std::vector<Item>& items) {
    std::vector<bool> orphaned(items.size());
    for (const bool of_gone : {true, false}) {
        for (std::size_t i = 0; i < gone.size(); ++i) {
            if (const Index item = scene.nodes[i].*slot; item && gone[i] == of_gone) orphaned[*item] = of_gone;
        }
    }
    const Renumbering numbers = renumbering(orphaned);
    for (Node& node : scene.nodes) renumber(node.*slot, numbers);
    compact(items, orphaned);
}

/// An animation goes with its last channel.
void renumber_channels(Rig& rig, bool of_materials, const Renumbering& numbers) {
    const auto is_meant = [&](const AnimationChannel& c) { return drives_material(c.what) == of_materials; };
    std::vector<bool> emptied;
    for (Animation& animation : rig.animations) {
        const std::size_t erased = std::erase_if(
            animation.channels, [&](const AnimationChannel& c) { return is_meant(c) && !numbers[c.target]; });
        emptied.push_back(erased > 0 && animation.channels.empty());
        for (AnimationChannel& channel : animation.channels) {
            if (is_meant(channel)) channel.target = numbers[channel.target].value();
        }
    }
    compact(rig.animations, emptied);
}

Rig with_nodes_renumbered(const Scene& scene, const Renumbering& numbers) {
    Rig rig{scene.rig->animations};
    renumber_channels(rig, false, numbers);
    for (const auto& [node, placement] : scene.rig->placements) {
        if (const Index kept = numbers[node]) rig.placements[*kept] = placement;
    }
    for (const auto& [node, deformer] : scene.rig->deformers) {
        const Index kept = numbers[node];
        if (!kept) continue;
        for (Joint& joint : (rig.deformers[*kept] = deformer).joints) {
            if (!numbers[joint.node]) {
                fail(ErrorKind::input, "object \"{}\" is a joint of the skin of \"{}\"; remove that first",
                     scene.nodes[joint.node].name, scene.nodes[node].name);
            }
            joint.node = numbers[joint.node].value();
        }
    }
    return rig;
}

/// Returns the scene's index for each of the model's materials, and last for its default material.
Renumbering place_materials(Scene& scene, const Scene& model) {
    // An animation finds its materials by their places, so then all are copied, in order.
    std::unordered_multimap<std::string, std::uint32_t> reusable;
    if (!animates_materials(model)) {
        for (std::uint32_t i = 0; i < scene.materials.size(); ++i) reusable.emplace(scene.materials[i].name, i);
    }
    const auto place = [&](const Material& material) {
        const auto [first, end] = reusable.equal_range(material.name);
        const auto equal =
            std::find_if(first, end, [&](const auto& entry) { return scene.materials[entry.second] == material; });
        if (equal != end) return reusable.extract(equal).mapped();
        scene.materials.push_back(material);
        return static_cast<std::uint32_t>(scene.materials.size() - 1);
    };
    Renumbering numbers;
    for (const Material& material : model.materials) numbers.emplace_back(place(material));
    numbers.push_back(model.default_material == scene.default_material ? Index{} : place(model.default_material));
    return numbers;
}

} // namespace

std::vector<std::uint32_t> subtree(const Scene& scene, std::uint32_t top) {
    std::vector<std::uint32_t> nodes{top};
    for (std::uint32_t i = top + 1; i < scene.nodes.size(); ++i) {
        const Index parent = scene.nodes[i].parent;
        if (parent && std::ranges::binary_search(nodes, *parent)) nodes.push_back(i);
    }
    return nodes;
}

void MeshIndex::assign(Scene& scene, std::uint32_t node, Mesh mesh) {
    if (users_.size() != scene.meshes.size()) index(scene);
    Index& slot = scene.nodes[node].mesh;
    const Index old = slot;
    if (old && scene.meshes[*old].parts == mesh.parts) return;

    slot = mesh.parts.empty() ? Index{} : find(scene, mesh);
    if (!slot && !mesh.parts.empty()) {
        if (old && users_[*old] == 1) {
            forget(scene, *old);
            slot = old;
        } else {
            slot = scene.meshes.size();
            scene.meshes.emplace_back();
            users_.push_back(0);
        }
        meshes_.emplace(key_of(mesh), *slot);
        scene.meshes[*slot] = std::move(mesh);
    }
    if (slot) ++users_[*slot];
    if (old && --users_[*old] == 0) erase(scene, *old);
}

MeshIndex::Key MeshIndex::key_of(const Mesh& mesh) {
    return mesh.parts.empty() ? Key{} : Key{mesh.parts[0].geometry.get(), mesh.parts[0].material};
}

void MeshIndex::index(const Scene& scene) {
    meshes_.clear();
    for (std::uint32_t i = 0; i < scene.meshes.size(); ++i) meshes_.emplace(key_of(scene.meshes[i]), i);
    users_.assign(scene.meshes.size(), 0);
    for (const Node& node : scene.nodes) {
        if (node.mesh) ++users_[*node.mesh];
    }
}

Index MeshIndex::find(const Scene& scene, const Mesh& mesh) const {
    const auto [first, end] = meshes_.equal_range(key_of(mesh));
    const auto equal =
        std::find_if(first, end, [&](const auto& entry) { return scene.meshes[entry.second].parts == mesh.parts; });
    return equal != end ? Index{equal->second} : std::nullopt;
}

void MeshIndex::forget(const Scene& scene, std::uint32_t mesh) {
    const auto [first, end] = meshes_.equal_range(key_of(scene.meshes[mesh]));
    meshes_.erase(std::find_if(first, end, [&](const auto& entry) { return entry.second == mesh; }));
}

void MeshIndex::erase(Scene& scene, std::uint32_t mesh) {
    forget(scene, mesh);
    scene.meshes.erase(scene.meshes.begin() + mesh);
    users_.erase(users_.begin() + mesh);
    for (auto& [key, later] : meshes_) {
        if (later > mesh) --later;
    }
    for (Node& node : scene.nodes) {
        if (node.mesh && *node.mesh > mesh) --*node.mesh;
    }
}

void remove_nodes(Scene& scene, const std::vector<std::uint32_t>& nodes) {
    std::vector<bool> gone(scene.nodes.size());
    for (const std::uint32_t node : nodes) gone[node] = true;
    const Renumbering numbers = renumbering(gone);
    if (scene.rig) scene.rig = std::make_shared<const Rig>(with_nodes_renumbered(scene, numbers));

    remove_orphans(scene, gone, &Node::mesh, scene.meshes);
    remove_orphans(scene, gone, &Node::light, scene.lights);
    remove_orphans(scene, gone, &Node::camera, scene.cameras);
    compact(scene.nodes, gone);
    for (Node& node : scene.nodes) renumber(node.parent, numbers);
    renumber(scene.view, numbers);
}

void reparent(Scene& scene, const std::vector<std::uint32_t>& nodes, std::optional<std::uint32_t> parent) {
    std::vector<bool> is_moved(scene.nodes.size());
    for (const std::uint32_t node : nodes) is_moved[node] = true;
    Renumbering numbers = renumbering(is_moved);
    for (std::size_t i = 0; i < nodes.size(); ++i) numbers[nodes[i]] = numbers.size() - nodes.size() + i;
    if (scene.rig) scene.rig = std::make_shared<const Rig>(with_nodes_renumbered(scene, numbers));

    scene.nodes[nodes.front()].parent = parent;
    std::vector<Node> reordered(scene.nodes.size());
    for (std::size_t i = 0; i < reordered.size(); ++i) {
        renumber(scene.nodes[i].parent, numbers);
        reordered[numbers[i].value()] = std::move(scene.nodes[i]);
    }
    scene.nodes = std::move(reordered);
    renumber(scene.view, numbers);
}

void remove_material(Scene& scene, std::uint32_t material) {
    std::vector<bool> gone(scene.materials.size());
    gone[material] = true;
    const Renumbering numbers = renumbering(gone);
    compact(scene.materials, gone);
    for (Mesh& mesh : scene.meshes) {
        for (MeshPart& part : mesh.parts) {
            renumber(part.material, numbers);
            std::erase_if(part.variants, [&](const VariantMaterial& choice) { return choice.material == material; });
            for (VariantMaterial& choice : part.variants) choice.material = numbers[choice.material].value();
        }
    }
    if (!scene.rig) return;
    Rig rig = *scene.rig;
    renumber_channels(rig, true, numbers);
    scene.rig = std::make_shared<const Rig>(std::move(rig));
}

void place_scene(Scene& scene, MeshIndex& meshes, const Scene& model, std::uint32_t parent) {
    const RigOffsets offsets{static_cast<std::uint32_t>(scene.nodes.size()),
                             static_cast<std::uint32_t>(scene.materials.size())};
    const Renumbering materials = place_materials(scene, model);
    std::vector<std::uint32_t> variants;
    for (const std::string& name : model.variants) {
        variants.push_back(std::ranges::find(scene.variants, name) - scene.variants.begin());
        if (variants.back() == scene.variants.size()) scene.variants.push_back(name);
    }
    append_nodes(scene, model, parent, std::nullopt);
    for (std::uint32_t i = 0; i < model.nodes.size(); ++i) {
        const Index own = model.nodes[i].mesh;
        if (!own) continue;
        Mesh mesh = model.meshes[*own];
        for (MeshPart& part : mesh.parts) {
            part.material = materials[part.material.value_or(model.materials.size())];
            for (VariantMaterial& choice : part.variants)
                choice = {variants[choice.variant], materials[choice.material].value()};
        }
        meshes.assign(scene, offsets.nodes + i, std::move(mesh));
    }
    append_rig(scene, model, offsets);
}

void append_nodes(Scene& scene, const Scene& model, std::uint32_t parent, std::optional<std::uint32_t> first_mesh) {
    const auto first_node = static_cast<std::uint32_t>(scene.nodes.size());
    for (Node node : model.nodes) {
        node.parent = node.parent ? first_node + *node.parent : parent;
        node.mesh = node.mesh && first_mesh ? Index{*first_mesh + *node.mesh} : std::nullopt;
        if (node.light) {
            scene.lights.push_back(model.lights[*node.light]);
            node.light = scene.lights.size() - 1;
        }
        if (node.camera) {
            scene.cameras.push_back(model.cameras[*node.camera]);
            node.camera = scene.cameras.size() - 1;
        }
        scene.nodes.push_back(std::move(node));
    }
}

bool animates_materials(const Scene& scene) {
    return scene.rig && std::ranges::any_of(scene.rig->animations, [](const Animation& animation) {
               return std::ranges::any_of(animation.channels, drives_material, &AnimationChannel::what);
           });
}

} // namespace angara::engine
