#include "import/scene_file/additions.h"

#include <algorithm>
#include <filesystem>

#include "import/scene_file/alignment.h"
#include "import/scene_file/difference.h"
#include "scene/editing.h"
#include "scene/shapes.h"

namespace angara::engine::scene_file {
namespace {

/// More would bury the rest of the text.
constexpr std::size_t most_listed_vertices = 256;
/// What a shape has without "segments".
constexpr int usual_segments = 96;

template <typename Vector>
Written describe_list(const std::vector<Vector>& vectors) {
    Written list = Written::array();
    for (const Vector& vector : vectors) list.push_back(describe_components(vector));
    return list;
}

/// Null where there is none.
Written describe_shape(const Geometry& geometry) {
    Bounds box;
    for (const vec3& position : geometry.positions) box.grow(position);
    if (box.empty() || !geometry.colors.empty() || geometry.triangles.empty()) return {};
    const vec3 size = 2.0f * box.high;
    if (same(geometry, make_plane({size.x, size.z}))) return {};
    if (glm::all(glm::greaterThan(size, vec3{0}))) {
        if (same(geometry, make_box(size, 0))) return {{"type", "box"}, {"size", describe(size)}};
        if (same(geometry, make_sphere(box.high.y, usual_segments)))
            return {{"type", "sphere"}, {"radius", describe(box.high.y)}};
    }
    if (geometry.positions.size() > most_listed_vertices) return {};

    Written json{{"type", "mesh"}, {"positions", describe_list(geometry.positions)}};
    for (const uvec3& corners : geometry.triangles) json["triangles"].push_back({corners.x, corners.y, corners.z});
    if (!geometry.normals.empty()) json["normals"] = describe_list(geometry.normals);
    if (!geometry.uvs[0].empty()) json["uvs"] = describe_list(geometry.uvs[0]);
    return json;
}

/// The number of its ancestors.
int depth_of(const Node& node, const Scene& scene) {
    int depth = 0;
    for (auto above = node.parent; above; above = scene.nodes[*above].parent) ++depth;
    return depth;
}

/// Whether `node`, the first mesh below a top-level group, is there because that group places this model. In a copy of
/// one of the model's own groups it lies less deep. Comparing the scenes later checks the rest.
bool is_from(const Scene& model, const Scene& scene, const Node& node) {
    const int depth = depth_of(node, scene) - 1;
    return std::ranges::any_of(model.nodes, [&](const Node& own) {
        if (!own.mesh || own.name != node.name || depth_of(own, model) != depth) return false;
        const auto &a = model.meshes[*own.mesh].parts, &b = scene.meshes[*node.mesh].parts;
        return !a.empty() && !b.empty() && same(*a.front().geometry, *b.front().geometry);
    });
}

/// Null where there is none.
Written find_model(const Scene& scene, std::uint32_t group, std::vector<PlacedModel> models) {
    const std::vector<std::uint32_t> below = subtree(scene, group);
    const auto first = std::ranges::find_if(below, [&](std::uint32_t i) { return scene.nodes[i].mesh.has_value(); });
    if (first == below.end()) return {};
    // Reading takes long, and a group is usually named after its file.
    std::stable_partition(models.begin(), models.end(), [&](const PlacedModel& model) {
        return scene.nodes[group].name.starts_with(std::filesystem::path{model.path}.stem().string());
    });
    for (const PlacedModel& model : models) {
        const Scene* read = model.read();
        if (read != nullptr && is_from(*read, scene, scene.nodes[*first])) return model.path;
    }
    return {};
}

} // namespace

std::vector<Written> describe_additions(const Scene& source, const EditedScene& edited,
                                        const std::vector<PlacedModel>& models) {
    const Scene& scene = edited.scene;
    const Counterparts counterparts = find_counterparts(source, edited);
    std::vector<Written> objects;
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (counterparts[i] || node.parent) continue;
        const auto add = [&](const char* key, const Written& value) {
            if (!value.is_null()) objects.push_back({{"name", node.name}, {key, value}});
        };
        if (!node.mesh) {
            add("model", find_model(scene, i, models));
        } else if (const Mesh& mesh = scene.meshes[*node.mesh];
                   mesh.parts.size() == 1 && !find_geometry(source, mesh)) {
            add("shape", describe_shape(*mesh.parts.front().geometry));
        }
    }
    return objects;
}

} // namespace angara::engine::scene_file
