#include "import/scene_file/edits.h"

#include <cmath>

#include "import/scene_file/decals.h"
#include "import/scene_file/objects.h"
#include "import/scene_file/settings.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/shapes.h"

namespace angara::engine::scene_file {
namespace {

void edit_materials(const Json& edits, const Json& maps, SourceFile& source, Scene& scene) {
    Materials materials{maps, source, scene};
    const Addresses names = Addresses::of_materials(scene);
    for (const Json& edit : edits["materials"].members()) {
        const std::uint32_t index = names.find(edit.key(), edit);
        Material& material = index < scene.materials.size() ? scene.materials[index] : scene.default_material;
        material = materials.read(edit, material);
    }
    for (const Json& added : edits["new_materials"].elements()) {
        check_keys(added, "new_material");
        materials.add(materials.read(added["material"], {read_name(added["name"])}));
    }
    materials.finish();
}

/// Null stands for the default material.
std::optional<std::uint32_t> find_material(const Json& name, const Addresses& names, const Scene& scene) {
    if (!name || name.is_null()) return std::nullopt;
    const std::uint32_t index = names.find(name.text(), name);
    return index < scene.materials.size() ? std::optional{index} : std::nullopt;
}

void edit_meshes(const Json& edits, const Addresses& materials, Scene& scene) {
    if (!edits) return;
    const Addresses names = Addresses::of_meshes(scene);
    for (const Json& edit : edits.members()) {
        std::vector<MeshPart>& parts = scene.meshes[names.find(edit.key(), edit)].parts;
        if (edit.size() != parts.size())
            edit.refuse(fmt::format("expected a material for each of its {} parts", parts.size()));
        for (std::size_t i = 0; i < parts.size(); ++i)
            parts[i].material = find_material(edit.element(i), materials, scene);
    }
}

void edit_objects(const Json& edits, LampFiles& lamp_files, Scene& scene) {
    if (!edits) return;
    const NodeAddresses paths{scene};
    for (const Json& edit : edits.members()) {
        check_keys(edit, "object_edit");
        Node& node = scene.nodes[paths.find(edit.key(), edit)];
        change_node(edit, node, lamp_files, scene);
        if (const Json decals = edit["decals"]) {
            if (!decals.is_null()) decals.refuse("can only be null, which removes them; edits.decals adds one");
            node.decals.clear();
        }
        if (!edit["mesh"]) continue;
        if (!edit["mesh"].is_null()) edit["mesh"].refuse("can only be null, which hides it");
        node.mesh.reset();
    }
}

Geometry read_plane(const Json& size, const Json& grid) {
    if (!grid) return make_plane(read_size(size));
    const auto side = static_cast<std::size_t>(std::sqrt(grid.size()));
    if (side < 2 || side * side != grid.size()) grid.refuse("expected a square grid of at least 4 numbers");
    std::vector<float> opacities;
    for (const Json& opacity : grid.elements()) opacities.push_back(read_within(opacity, 0, 1, 1));
    return make_faded_plane(read_size(size), opacities);
}

void add_object(const Json& object, const Addresses& materials, LampFiles& lamp_files, Scene& scene) {
    check_keys(object, "new_object");
    for (const char* key : {"material", "opacities"}) {
        if (object[key] && !object["plane"]) object[key].refuse("needs a \"plane\"");
    }
    Node node{read_name(object["name"])};
    change_node(object, node, lamp_files, scene);
    if (object["plane"]) {
        node.mesh = scene.meshes.size();
        const MeshPart part{std::make_shared<const Geometry>(read_plane(object["plane"], object["opacities"])),
                            find_material(object["material"], materials, scene)};
        scene.meshes.push_back({node.name, {part}});
    }
    scene.nodes.push_back(std::move(node));
}

/// A lamp that was replaced would keep its light group alive.
void drop_unused_lamps(Scene& scene) {
    std::vector<Light> used;
    for (Node& node : scene.nodes) {
        if (!node.light) continue;
        used.push_back(scene.lights[*node.light]);
        node.light = used.size() - 1;
    }
    scene.lights = std::move(used);
}

} // namespace

void apply_edits(const Json& root, SourceFile source, ImportedScene& imported) {
    const Json edits = root["edits"], maps = root["maps"];
    check_keys(edits, "edits");
    Scene& scene = imported.scene;
    // Before any edit takes one away.
    const Images images{scene};
    edit_materials(edits, maps, source, scene);
    const Addresses materials = Addresses::of_materials(scene);
    edit_meshes(edits["meshes"], materials, scene);
    LampFiles lamp_files{source};
    edit_objects(edits["objects"], lamp_files, scene);
    for (const Json& object : edits["new_objects"].elements()) add_object(object, materials, lamp_files, scene);
    drop_unused_lamps(scene);
    read_settings(edits, maps, source, imported);
    if (scene.view && !scene.nodes[*scene.view].camera) scene.view.reset();
    validate(scene);
    if (edits["decals"]) read_decals(edits["decals"], source, images, scene);
}

} // namespace angara::engine::scene_file
