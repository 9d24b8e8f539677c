#include "import/scene_file/edits.h"

#include <cmath>

#include "import/scene_file/decals.h"
#include "import/scene_file/mesh_edits.h"
#include "import/scene_file/objects.h"
#include "import/scene_file/settings.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/rig.h"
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

void edit_objects(const Json& edits, const NodeAddresses& paths, const Addresses& meshes, LampFiles& lamp_files,
                  Scene& scene) {
    for (const Json& edit : edits.members()) {
        check_keys(edit, "object_edit");
        const std::uint32_t index = paths.find(edit.key(), edit);
        Node& node = scene.nodes[index];
        change_node(edit, node, lamp_files, scene);
        if (const Json decals = edit["decals"]) {
            if (!decals.is_null()) decals.refuse("can only be null, which removes them; edits.decals adds one");
            node.decals.clear();
        }
        if (const Json mesh = edit["mesh"]; mesh.is_null()) {
            node.mesh.reset();
        } else if (mesh) {
            if (scene.rig && scene.rig->deformers.contains(index))
                mesh.refuse("an object with a skin or morph targets cannot take another");
            node.mesh = meshes.find(mesh.text(), mesh);
        }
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

class NewObjects {
public:
    NewObjects(const NodeAddresses& paths, const Addresses& materials, const Addresses& meshes, LampFiles& lamp_files,
               Scene& scene)
        : paths_(paths), materials_(materials), meshes_(meshes), lamp_files_(lamp_files), scene_(scene),
          first_(scene.nodes.size()) {}

    void add(const Json& object) {
        check_keys(object, "new_object");
        for (const char* key : {"material", "opacities"}) {
            if (object[key] && !object["plane"]) object[key].refuse("needs a \"plane\"");
        }
        Node node{read_name(object["name"]), find_parent(object["parent"])};
        change_node(object, node, lamp_files_, scene_);
        if (const Json mesh = object["mesh"]) {
            if (object["plane"]) mesh.refuse("cannot be combined with \"plane\"");
            node.mesh = meshes_.find(mesh.text(), mesh);
        } else if (object["plane"]) {
            node.mesh = scene_.meshes.size();
            const MeshPart part{std::make_shared<const Geometry>(read_plane(object["plane"], object["opacities"])),
                                find_material(object["material"], materials_, scene_)};
            scene_.meshes.push_back({node.name, {part}});
        }
        scene_.nodes.push_back(std::move(node));
    }

private:
    /// A new object has a number in place of a path, since a later namesake would change its path.
    std::optional<std::uint32_t> find_parent(const Json& parent) const {
        if (!parent) return std::nullopt;
        if (!parent.is_number()) return paths_.find(parent.text(), parent);
        if (scene_.nodes.size() == first_) parent.refuse("no new object comes before this one");
        return first_ + parent.integer(0, static_cast<std::int64_t>(scene_.nodes.size() - first_) - 1);
    }

    const NodeAddresses& paths_;
    const Addresses &materials_, &meshes_;
    LampFiles& lamp_files_;
    Scene& scene_;
    const std::uint32_t first_;
};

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
    const Addresses meshes = apply_mesh_edits(edits, materials, scene);
    if (edits["objects"] || edits["new_objects"]) {
        const NodeAddresses paths{scene};
        LampFiles lamp_files{source};
        edit_objects(edits["objects"], paths, meshes, lamp_files, scene);
        NewObjects added{paths, materials, meshes, lamp_files, scene};
        for (const Json& object : edits["new_objects"].elements()) added.add(object);
    }
    drop_unused_lamps(scene);
    read_settings(edits, maps, source, imported);
    if (scene.view && !scene.nodes[*scene.view].camera) scene.view.reset();
    validate(scene);
    if (edits["decals"]) read_decals(edits["decals"], source, images, scene);
}

} // namespace angara::engine::scene_file
