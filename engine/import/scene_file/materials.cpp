#include "import/scene_file/materials.h"

#include "import/scene_file/inputs.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"

namespace angara::engine::scene_file {

Materials::Materials(const Json& root, SourceFile& source, Scene& scene)
    : maps_(root["maps"]), definitions_(root["materials"]), scene_(scene), bitmaps_(source) {
    check_maps(maps_, bitmaps_);
    for (const Json& json : definitions_.members()) named_[json.key()] = read(json, {json.key()});
    if (const Json json = root["default_material"]) {
        scene.default_material =
            json.is_text() ? named_.at(definitions_.named_by(json).key()) : read(json, {"default"});
    }
}

std::uint32_t Materials::add(const Json& json, Material base) {
    if (!json.is_text()) return add(read(json, std::move(base)));
    const std::string name = definitions_.named_by(json).key();
    if (!indices_.contains(name)) indices_[name] = add(named_.at(name));
    return indices_[name];
}

std::uint32_t Materials::add(Material material) {
    scene_.materials.push_back(std::move(material));
    return scene_.materials.size() - 1;
}

void Materials::finish() { bitmaps_.finish(scene_); }

Material Materials::read(const Json& json, Material material) {
    check_keys(json, "material");
    for (const InputInfo& input : material_inputs) {
        if (const Json value = json[input.name])
            set_texture(material, input.input, read_input(value, input, maps_, bitmaps_));
    }
    if (json["opacity"] && material.alpha_mode == AlphaMode::opaque) material.alpha_mode = AlphaMode::blend;
    material.alpha_mode = choose<AlphaMode>(json["alpha_mode"], "alpha_mode", material.alpha_mode);
    material.alpha_cutoff = json["alpha_cutoff"].number(material.alpha_cutoff);
    material.double_sided = json["double_sided"].boolean(material.double_sided);
    material.unlit = json["unlit"].boolean(material.unlit);
    material.holdout = json["holdout"].boolean(material.holdout);
    material.shadow_catcher = json["shadow_catcher"].boolean(material.shadow_catcher);
    if (const Json interior = json["interior"]) {
        check_keys(interior, "medium");
        material.interior = read_medium(interior);
    }
    material.priority = static_cast<int>(json["priority"].integer(-100, 100, material.priority));
    material.subsurface_radius = read_color(json["subsurface_radius"], material.subsurface_radius);
    material.light_group = json["light_group"].text(material.light_group);
    return material;
}

} // namespace angara::engine::scene_file
