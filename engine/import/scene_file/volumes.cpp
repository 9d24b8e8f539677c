#include "import/scene_file/volumes.h"

#include "import/scene_file/at_place.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/vocabulary.h"
#include "import/vdb/vdb.h"
#include "scene/graph_checks.h"
#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara::engine::scene_file {
namespace {

std::shared_ptr<const InputMap> constant_graph(const vec3& value) {
    InputMap graph;
    graph.add_constant(value);
    return std::make_shared<const InputMap>(std::move(graph));
}

} // namespace

Geometry read_volume_shape(const Json& json, const SourceFile& source) {
    if (!json["file"]) {
        const vec3 size = read_triple(json["size"], vec3{1});
        return at_place(json["size"], [&] { return volume_geometry({.size = size}); });
    }
    if (json["size"]) json["size"].refuse("cannot be combined with \"file\"; scale the object instead");
    SourceFile file = source.nested(locate_file(json["file"], source), source.options());
    return within(file.path().string(), [&] { return read_grids(file); });
}

std::shared_ptr<const VolumeMaterial> read_volume_material(const Json& json, InputContext& context) {
    if (json.is_null()) return nullptr;
    check_keys(json, "volume");
    VolumeMaterial material;
    for (const Field<PrincipledVolume>& field : volume_fields) {
        const Json value = json[field.name];
        if (!value) continue;
        if (!takes_graph(field) || is_triple(value)) {
            field.set(material.values, read_field(field, value));
            continue;
        }
        const InputSource source = read_input(value, volume_input(field.name), {}, context);
        if (source.texture) value.refuse("a volume has no UVs; use an image_texture node, and give it a vector");
        const auto graph = source.graph ? source.graph : constant_graph(source.factor);
        at_place(value, [&] { return check_graph(*graph, GraphRole::input, "the graph"); });
        material.graphs.emplace(field.name, graph);
    }
    return std::make_shared<const VolumeMaterial>(std::move(material));
}

} // namespace angara::engine::scene_file
