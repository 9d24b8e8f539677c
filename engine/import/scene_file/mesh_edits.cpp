#include "import/scene_file/mesh_edits.h"

#include "import/scene_file/difference.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"

namespace angara::engine::scene_file {
namespace {

Addresses variant_names(const Scene& scene) {
    return Addresses::of_names({scene.variants.begin(), scene.variants.end()});
}

class PartReader {
public:
    PartReader(const Addresses& materials, const Scene& scene)
        : materials_(materials), variants_(variant_names(scene)), scene_(scene) {}

    void read(const Json& list, std::vector<MeshPart>& parts) const {
        if (list.size() != parts.size())
            list.refuse(fmt::format("expected a material for each of its {} parts", parts.size()));
        for (std::size_t i = 0; i < parts.size(); ++i) read(list.element(i), parts[i]);
    }

private:
    void read(const Json& json, MeshPart& part) const {
        part.material = find_material(json.is_object() ? json["material"] : json, materials_, scene_);
        if (!json.is_object()) return;
        check_keys(json, "part_materials");
        part.variants.clear();
        for (const Json& choice : json["variants"].members()) {
            const std::optional<std::uint32_t> material = find_material(choice, materials_, scene_);
            if (!material) choice.refuse("a variant cannot switch to the default material");
            part.variants.push_back({variants_.find(choice.key(), choice), *material});
        }
    }

    const Addresses& materials_;
    const Addresses variants_;
    const Scene& scene_;
};

class PartWriter {
public:
    explicit PartWriter(const Scene& scene)
        : materials_(Addresses::of_materials(scene)), variants_(variant_names(scene)) {}

    /// `before` is what the list will be applied to.
    Written describe(const std::vector<MeshPart>& before, const std::vector<MeshPart>& parts) const {
        Written list = Written::array();
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Written material = name_material(parts[i], materials_);
            if (same_variants(before[i], parts[i])) {
                list.push_back(material);
                continue;
            }
            Written variants = Written::object();
            for (const VariantMaterial& choice : parts[i].variants)
                variants[variants_[choice.variant]] = materials_[choice.material];
            list.push_back({{"material", material}, {"variants", variants}});
        }
        return list;
    }

private:
    const Addresses materials_, variants_;
};

} // namespace

std::optional<std::uint32_t> find_material(const Json& name, const Addresses& materials, const Scene& scene) {
    if (!name || name.is_null()) return std::nullopt;
    const std::uint32_t index = materials.find(name.text(), name);
    return index < scene.materials.size() ? std::optional{index} : std::nullopt;
}

Written name_material(const MeshPart& part, const Addresses& materials) {
    return part.material ? Written(materials[*part.material]) : Written{};
}

Addresses apply_mesh_edits(const Json& edits, const Addresses& materials, Scene& scene) {
    Addresses names = Addresses::of_meshes(scene);
    const PartReader reader{materials, scene};
    for (const Json& edit : edits["meshes"].members())
        reader.read(edit, scene.meshes[names.find(edit.key(), edit)].parts);
    for (const Json& added : edits["new_meshes"].elements()) {
        check_keys(added, "new_mesh");
        Mesh mesh{read_name(added["name"])};
        for (const MeshPart& part : scene.meshes[names.find(added["copy"].text(), added["copy"])].parts)
            mesh.parts.push_back({part.geometry});
        reader.read(added["materials"], mesh.parts);
        scene.meshes.push_back(std::move(mesh));
    }
    if (edits["new_meshes"]) return Addresses::of_meshes(scene);
    return names;
}

std::vector<std::optional<std::string>> describe_mesh_edits(const Scene& old, const Scene& scene, Written& edits) {
    const Addresses old_names = Addresses::of_meshes(old);
    const PartWriter writer{scene};
    std::vector<std::size_t> named;
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        const Mesh& mesh = scene.meshes[i];
        if (i < old.meshes.size()) {
            const std::vector<MeshPart>& before = old.meshes[i].parts;
            if (!same_geometry(old.meshes[i], mesh)) refuse_edit(old_names[i], "changed geometry");
            if (!same_materials(old.meshes[i], mesh))
                append(edits["meshes"], old_names[i], writer.describe(before, mesh.parts));
        } else if (const std::optional<std::uint32_t> original = find_geometry(old, mesh)) {
            edits["new_meshes"].push_back(
                {{"name", mesh.name},
                 {"copy", old_names[*original]},
                 {"materials", writer.describe(std::vector<MeshPart>(mesh.parts.size()), mesh.parts)}});
        } else {
            continue;
        }
        named.push_back(i);
    }

    std::vector<std::string_view> own_names;
    own_names.reserve(named.size());
    for (const std::size_t i : named) own_names.emplace_back(scene.meshes[i].name);
    const Addresses distinct = Addresses::of_names(own_names);
    std::vector<std::optional<std::string>> names(scene.meshes.size());
    for (std::size_t i = 0; i < named.size(); ++i) names[named[i]] = distinct[i];
    return names;
}

} // namespace angara::engine::scene_file
