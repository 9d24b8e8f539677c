#include "import/scene_file/materials.h"

#include "import/scene_file/fields.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "import/scene_file/volumes.h"
#include "scene/fields.h"
#include "scene/graph_checks.h"
#include "scene/surface_graph.h"

namespace angara::engine::scene_file {

Materials::Materials(const Json& maps, SourceFile& source, Scene& scene)
    : scene_(scene), context_{maps, BitmapLoader{source}, Images{scene}} {}

void Materials::define(const Json& root) {
    definitions_ = root["materials"];
    check_maps(context_);
    for (const Json& json : definitions_.members()) {
        check_name(json, json.key());
        named_[json.key()] = read(json, {json.key()});
    }
    if (const Json json = root["default_material"]) {
        scene_.default_material =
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

void Materials::finish() { context_.bitmaps.finish(scene_); }

Material Materials::read(const Json& json, Material material) {
    check_keys(json, "material");
    if (const Json interior = json["interior"]; interior.is_null()) {
        set_interior(material, std::nullopt);
    } else if (interior) {
        check_keys(interior, "medium");
        set_interior(material, read_medium(interior));
    }
    if (const Json surface = json["surface"]) {
        set_surface(material, surface.is_null() ? nullptr : read_graph(surface, GraphRole::surface, context_),
                    fmt::format("the surface of material \"{}\"", material.name));
        // They count towards the file's limit.
        for (const auto& [input, source] : material.inputs)
            context_.nodes += source.graph ? source.graph->nodes.size() : 0;
    }
    for (const InputInfo& input : material_inputs) {
        const Json value = json[input.name];
        if (value && material.surface)
            value.refuse("the material has a \"surface\", so give this to a principled node in it, or set it to null");
        if (value.is_null()) {
            material.inputs.erase(input.input);
        } else if (value) {
            set_texture(material, input.input, read_input(value, input, material.source(input.input), context_));
            // A later error could not say which material it is.
            if (const auto graph = material.source(input.input).graph; graph && material.name.empty())
                check_graph_at(value, *graph, GraphRole::input);
        }
    }
    if (json["opacity"] && !json["opacity"].is_null() && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
    read_fields(material_fields, json, material);
    if (json["volume"]) material.volume = read_volume_material(json["volume"], context_);
    return material;
}

} // namespace angara::engine::scene_file
