#include "import/scene_file/models.h"

#include <span>
#include <utility>

#include "import/scene_file/settings.h"
#include "import/variant_sets.h"
#include "scene/editing.h"
#include "scene/rig.h"
#include "scene/variants.h"

namespace angara::engine::scene_file {
namespace {

void check_overrides(const Json& overrides, const Scene& model, const Addresses& names) {
    std::set<std::string_view> shared;
    for (const Material& material : model.materials) shared.insert(material.name);
    for (const Json& member : overrides.members()) {
        if (!shared.contains(member.key())) names.find(member.key(), member);
    }
}

/// "Paint[1]" means one of the materials named "Paint", and "Paint" all of them.
Json override_for(const Json& object, const Material& material, const std::string& address) {
    for (const Json& json : {object["materials"][address], object["materials"][material.name]}) {
        if (json) return json;
    }
    return object["material"];
}

/// By halves, since each `append_rig` copies what is there.
Scene merge_rigs(std::span<const Scene> rigs) {
    if (rigs.size() == 1) return rigs[0];
    Scene merged = merge_rigs(rigs.first(rigs.size() / 2));
    append_rig(merged, merge_rigs(rigs.subspan(rigs.size() / 2)), {});
    return merged;
}

} // namespace

Models::Models(const SourceFile& source, Library& library, Materials& materials, Refiner& refiner, Scene& scene)
    : source_(source), library_(library), materials_(materials), refiner_(refiner), scene_(scene) {
    for (std::uint32_t i = 0; i < scene.variants.size(); ++i) variants_.emplace(scene.variants[i], i);
}

void Models::place(const Json& object, std::uint32_t parent) {
    Model& model = load(object);
    const auto [entry, is_new] =
        model.dressings.try_emplace(object["material"].dump() + "\n" + object["materials"].dump() +
                                    object["variant"].dump() + Refiner::key_of(object));
    if (is_new) entry->second = dress(model, object);
    const Dressing dressing = entry->second;

    const auto first_node = static_cast<std::uint32_t>(scene_.nodes.size());
    append_nodes(scene_, model.scene, parent, dressing.first_mesh);
    if (model.scene.rig) append_rig(rigs_.emplace_back(), model.scene, {first_node, dressing.first_material});
}

void Models::finish() {
    if (!rigs_.empty()) append_rig(scene_, merge_rigs(rigs_), {});
}

Models::Model& Models::load(const Json& object) {
    Model*& known = by_name_[object["model"].dump() + object["import"].dump()];
    if (known) return *known;
    const SourceFile file = named_source(source_, object["model"], object["import"]);
    const ImportedScene& imported = library_.scene(file);
    for (const Json& set : object["import"]["variants"].members())
        within(file.path().string(), [&] { check_variant_set(imported.variant_sets, set.key()); });
    const Scene& scene = imported.scene;
    if (!models_.contains(&scene)) {
        Model model{scene, imported.has_default_material, imported.variant, Addresses::of_materials(scene)};
        for (const std::string& name : scene.variants) {
            const auto [variant, is_new] = variants_.try_emplace(name, scene_.variants.size());
            if (is_new) scene_.variants.push_back(name);
            model.variants.push_back(variant->second);
        }
        models_.emplace(&scene, std::move(model));
    }
    known = &models_.at(&scene);
    return *known;
}

Models::Dressing Models::dress(Model& model, const Json& object) {
    check_overrides(object["materials"], model.scene, model.material_names);
    if (object["material"] || object["materials"]) materials_.offer_images(Images{model.scene});
    const std::string shown = object["variant"] ? read_variant(object["variant"], model.scene) : model.variant;
    const Dressing dressing{static_cast<std::uint32_t>(scene_.meshes.size()),
                            static_cast<std::uint32_t>(scene_.materials.size())};
    const auto count = static_cast<std::uint32_t>(model.scene.materials.size());
    std::map<std::uint32_t, std::optional<std::uint32_t>> chosen;
    // An animation finds its materials by their places, so all are copied, in order.
    for (std::uint32_t i = 0, copies = animates_materials(model.scene) ? count : 0; i < copies; ++i) {
        const Material& own = model.scene.materials[i];
        const Json json = override_for(object, own, model.material_names[i]);
        if (!json.is_text()) {
            chosen[i] = materials_.add(json ? materials_.read(json, own) : own);
        } else {
            // A material that is replaced is no longer animated.
            materials_.add(own);
        }
    }
    const auto choose = [&](std::uint32_t index) {
        if (!chosen.contains(index)) chosen[index] = material_for(model, index, object);
        return chosen[index];
    };
    const auto [meshes, is_new] = model.meshes.try_emplace(Refiner::key_of(object));
    if (is_new) meshes->second = refiner_.meshes(object, model.scene);
    for (Mesh mesh : meshes->second) {
        for (MeshPart& part : mesh.parts) {
            if (!shown.empty()) fix_variant(part, model.scene, shown);
            part.material = choose(part.material.value_or(count));
            for (VariantMaterial& variant : part.variants)
                variant = {model.variants.at(variant.variant), choose(variant.material).value()};
        }
        scene_.meshes.push_back(std::move(mesh));
    }
    materials_.offer_images(std::nullopt);
    return dressing;
}

std::optional<std::uint32_t> Models::material_for(Model& model, std::uint32_t index, const Json& object) {
    const bool is_default = index == model.scene.materials.size();
    const Scene& owner = model.has_default ? model.scene : scene_;
    const Material& own = is_default ? owner.default_material : model.scene.materials[index];
    if (const Json json = override_for(object, own, model.material_names[index])) return materials_.add(json, own);
    if (is_default && !model.has_default) return std::nullopt;
    if (!model.materials.contains(index)) model.materials[index] = materials_.add(own);
    return model.materials[index];
}

} // namespace angara::engine::scene_file
