#include "import/scene_file/models.h"

#include "image/letter_case.h"
#include "import/scene_file/values.h"

namespace angara::engine::scene_file {

void Models::place(const Json& object, std::uint32_t parent) {
    Model& model = load(object["model"]);
    const std::string overrides = object["material"].dump() + "\n" + object["materials"].dump();
    const auto [first_mesh, is_new] = model.first_meshes.try_emplace(overrides, scene_.meshes.size());
    if (is_new) add_meshes(model, object);

    const auto first_node = static_cast<std::uint32_t>(scene_.nodes.size());
    for (Node node : model.scene.nodes) {
        node.parent = node.parent ? first_node + *node.parent : parent;
        if (node.mesh) *node.mesh += first_mesh->second;
        if (node.light) {
            scene_.lights.push_back(model.scene.lights[*node.light]);
            node.light = scene_.lights.size() - 1;
        }
        if (node.camera) {
            scene_.cameras.push_back(model.scene.cameras[*node.camera]);
            node.camera = scene_.cameras.size() - 1;
        }
        scene_.nodes.push_back(std::move(node));
    }
}

Models::Model& Models::load(const Json& name) {
    const std::filesystem::path path = locate_file(name, source_);
    if (lower_case(path.extension().string()) == ".json") name.refuse("a scene file cannot place another");
    std::error_code error;
    const std::filesystem::path key = std::filesystem::canonical(path, error);
    if (error) name.refuse(error.message());
    if (!models_.contains(key)) models_[key].scene = import_scene(path, source_.options()).scene;
    return models_[key];
}

void Models::add_meshes(Model& model, const Json& object) {
    std::vector<std::string_view> names;
    names.reserve(model.scene.materials.size());
    for (const Material& material : model.scene.materials) names.emplace_back(material.name);
    object["materials"].allow_keys(names);

    std::map<std::optional<std::uint32_t>, std::optional<std::uint32_t>> chosen;
    for (Mesh mesh : model.scene.meshes) {
        for (MeshPart& part : mesh.parts) {
            if (!chosen.contains(part.material)) chosen[part.material] = material_for(model, part.material, object);
            part.material = chosen[part.material];
        }
        scene_.meshes.push_back(std::move(mesh));
    }
}

std::optional<std::uint32_t> Models::material_for(Model& model, std::optional<std::uint32_t> index,
                                                  const Json& object) {
    const Material& own = index ? model.scene.materials[*index] : scene_.default_material;
    if (const Json one = object["materials"][own.name]; one && index) return materials_.add(one, own);
    if (const Json all = object["material"]) return materials_.add(all, own);
    if (!index) return std::nullopt;
    if (!model.materials.contains(*index)) model.materials[*index] = materials_.add(own);
    return model.materials[*index];
}

} // namespace angara::engine::scene_file
