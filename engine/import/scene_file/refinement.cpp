#include "import/scene_file/refinement.h"

#include "import/scene_file/at_place.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/shape.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "import/scene_file/volumes.h"
#include "refine/refine.h"
#include "scene/input_map.h"
#include "scene/rig.h"

namespace angara::engine::scene_file {
namespace {

Subdivision read_subdivision(const Json& json) {
    if (!json) return {.levels = 0};
    Subdivision subdivision;
    if (json.is_number()) {
        const Field<Subdivision>& levels = subdivision_fields.front();
        levels.set(subdivision, read_field(levels, json));
    } else {
        check_keys(json, "subdivision");
        read_fields(subdivision_fields, json, subdivision);
    }
    return subdivision;
}

/// From whatever may feed a material's input. Null where that is a texture that is missing.
std::shared_ptr<const InputMap> read_map(const Json& json, InputKind kind, InputContext& context) {
    InputSource source = read_input(json, {Input::roughness, json.key(), kind}, {}, context);
    if (source.graph) return source.graph;
    if (source.texture) {
        if (!source.texture->bitmap) return nullptr;
        // Unlike a normal map, it holds its vectors as they are.
        source.factor = read_triple(json["factor"], vec3{1});
        source.offset = read_triple(json["offset"], vec3{0});
    }
    InputMap graph;
    graph.add_source(source);
    return std::make_shared<const InputMap>(std::move(graph));
}

GraphDisplacement read_displacement(const Json& json, InputContext& context) {
    check_keys(json, "displacement");
    const Json height = json["height"], vector = json["vector"];
    if (!height == !vector) json.refuse("needs either \"height\" or \"vector\"");
    if (height && json["space"]) json["space"].refuse("is only for a \"vector\"");
    GraphDisplacement displacement{.scale = json["scale"].number(1)};
    if (json["midlevel"]) displacement.midlevel = json["midlevel"].number();
    if (vector) {
        const bool is_in_object = choose<int>(json["space"], "displacement_space", 0) == 1;
        displacement.kind = is_in_object ? DisplacementKind::object_vector : DisplacementKind::tangent_vector;
    }
    displacement.graph = read_map(height ? height : vector, height ? InputKind::scalar : InputKind::vector, context);
    return displacement;
}

/// A displacement, and its key "material".
using FileDisplacement = std::pair<GraphDisplacement, Json>;

std::vector<FileDisplacement> read_displacements(const Json& json, const Json& maps, const SourceFile& file) {
    if (!json) return {};
    // Its textures never reach a device, so they need not be scaled down.
    ImportOptions options = file.options();
    options.max_texture_size.reset();
    SourceFile source = file.nested(file.path(), std::move(options));
    Scene nothing;
    InputContext context{maps, BitmapLoader{source}, Images{nothing}};
    std::vector<FileDisplacement> displacements;
    for (const Json& each : json.is_array() ? json.elements() : std::vector{json}) {
        GraphDisplacement displacement = read_displacement(each, context);
        if (displacement.graph) displacements.emplace_back(std::move(displacement), each["material"]);
    }
    context.bitmaps.finish(nothing);
    return displacements;
}

/// As for an object's "materials", "Paint[1]" means one of the materials named "Paint", and "Paint" all of them.
std::vector<std::uint32_t> parts_with(const Json& material, const Mesh& mesh, const Scene& model) {
    const std::string name = material.text();
    std::optional<std::uint32_t> only;
    if (std::ranges::count(model.materials, name, &Material::name) == 0)
        only = Addresses::of_materials(model).find(name, material);
    std::vector<std::uint32_t> parts;
    for (std::uint32_t p = 0; p < mesh.parts.size(); ++p) {
        const std::optional<std::uint32_t> own = mesh.parts[p].material;
        if (only ? own.value_or(model.materials.size()) == *only : own && model.materials[*own].name == name)
            parts.push_back(p);
    }
    return parts;
}

std::vector<bool> deforming_meshes(const Scene& model) {
    std::vector<bool> deforms(model.meshes.size());
    if (!model.rig) return deforms;
    for (const auto& [node, deformer] : model.rig->deformers) {
        if (const std::optional<std::uint32_t> mesh = model.nodes.at(node).mesh) deforms[*mesh] = true;
    }
    return deforms;
}

} // namespace

/// The meshes of one object, and the surface of each.
struct Refiner::Job {
    std::vector<Mesh*> meshes;
    std::vector<PolygonSurface> surfaces;
    /// Null for a shape.
    const Scene* model = nullptr;
};

std::string Refiner::key_of(const Json& object) {
    const Json subdivision = object["subdivision"], displacement = object["displacement"];
    return subdivision || displacement ? "\n" + subdivision.dump() + "\n" + displacement.dump() : "";
}

std::shared_ptr<const Geometry> Refiner::shape(const Json& object) {
    const Json json = object["shape"];
    Mesh mesh{.parts = {{}}};
    Job job{{&mesh}};
    if (const std::optional<Polygons> polygons = read_polygons(json)) {
        job.surfaces.push_back(at_place(json, [&] { return surface_of(*polygons); }));
    } else {
        auto geometry = std::make_shared<const Geometry>(
            json["type"].text() == "volume" ? read_volume_shape(json, source_) : read_shape(json));
        if (key_of(object).empty()) return geometry;
        job.surfaces.push_back(at_place(object, [&] { return surface_of(PartGeometries{geometry}); }));
    }
    run(object, job);
    return mesh.parts[0].geometry;
}

std::vector<Mesh> Refiner::meshes(const Json& object, const Scene& model) {
    std::vector<Mesh> meshes = model.meshes;
    if (key_of(object).empty()) return meshes;
    const std::vector<bool> deforms = deforming_meshes(model);
    Job job{.model = &model};
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (deforms[i]) {
            source_.warn(fmt::format("mesh \"{}\" of \"{}\" has a skin or morph targets, so it is neither subdivided "
                                     "nor displaced",
                                     meshes[i].name, object["model"].text()));
            continue;
        }
        PartGeometries parts;
        for (const MeshPart& part : meshes[i].parts) parts.push_back(part.geometry);
        if (std::ranges::any_of(parts, &Geometry::is_round)) {
            source_.warn(fmt::format(R"(the curves and points of "{}" are neither subdivided nor displaced)",
                                     object["model"].text()));
            continue;
        }
        job.meshes.push_back(&meshes[i]);
        job.surfaces.push_back(surface_of(parts));
    }
    run(object, job);
    return meshes;
}

void Refiner::run(const Json& object, Job& job) {
    const Json json = object["subdivision"];
    const Subdivision subdivision = read_subdivision(json);
    triangles_ += at_place(json, [&] { return check_triangle_budget(job.surfaces, subdivision); });
    if (triangles_ > max_refined_triangles)
        object.refuse(fmt::format("the file's refined meshes have more than {} triangles together; use fewer levels",
                                  max_refined_triangles));
    const std::vector<FileDisplacement> given = read_displacements(object["displacement"], maps_, source_);

    for (std::size_t i = 0; i < job.meshes.size(); ++i) {
        Mesh& mesh = *job.meshes[i];
        std::vector<GraphDisplacement> displacements;
        for (auto [displacement, material] : given) {
            if (material && job.model == nullptr) material.refuse("needs a \"model\"");
            if (material) displacement.parts = parts_with(material, mesh, *job.model);
            if (!displacement.parts || !displacement.parts->empty()) displacements.push_back(std::move(displacement));
        }
        if (job.model != nullptr && subdivision.levels == 0 && displacements.empty()) continue;
        const PartGeometries parts =
            at_place(object, [&] { return refine(std::move(job.surfaces[i]), subdivision, displacements); });
        for (std::size_t p = 0; p < parts.size(); ++p) mesh.parts[p].geometry = parts[p];
    }
}

} // namespace angara::engine::scene_file
