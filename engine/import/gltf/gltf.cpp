#include <algorithm>
#include <map>

#include <glm/matrix.hpp>
#include <tbb/parallel_for_each.h>

#include "import/formats.h"
#include "import/gltf/accessor.h"
#include "import/gltf/material.h"
#include "import/gltf/nodes.h"
#include "import/gltf/primitive.h"

namespace angara::engine {
namespace gltf {
namespace {

/// Adds to a scene the meshes and materials that its nodes use, each once.
class MeshReader {
public:
    MeshReader(const Document& document, SourceFile& source, Scene& scene)
        : document_(document), model_(document.model), source_(source), scene_(scene), bitmaps_(source),
          textures_(document, source, bitmaps_) {
        if (!model_.skins.empty()) world_transforms_ = all_world_transforms(document);
    }

    /// The geometry stays empty until `finish`.
    std::uint32_t add_mesh_of(int node_index) {
        const tinygltf::Node& node = model_.nodes[node_index];
        const tinygltf::Mesh& given = item(model_.meshes, node.mesh, "mesh");
        const std::vector<double>& weights = node.weights.empty() ? given.weights : node.weights;
        const int skinned_node = node.skin >= 0 ? node_index : -1;
        const auto [entry, is_new] = meshes_.try_emplace({node.mesh, skinned_node, weights}, scene_.meshes.size());
        if (!is_new) return entry->second;

        const auto pose = std::make_shared<const Pose>(Pose{weights, joints_of(node_index)});
        const std::string label =
            given.name.empty() ? fmt::format("mesh {}", node.mesh) : fmt::format("mesh \"{}\"", given.name);
        Mesh mesh{given.name};
        for (const tinygltf::Primitive& primitive : given.primitives) {
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
                source_.ignore("points and lines");
            } else if (primitive.attributes.contains("POSITION")) {
                mesh.parts.push_back({add_geometry({label, &primitive, pose}), add_material(primitive.material)});
            }
        }
        scene_.meshes.push_back(std::move(mesh));
        return entry->second;
    }

    void finish() {
        tbb::parallel_for_each(jobs_, [&](const Job& job) {
            *job.geometry = within(job.label, [&] { return read_primitive(model_, *job.primitive, *job.pose); });
        });
        bitmaps_.finish(scene_);
    }

private:
    struct Job {
        std::string label;
        const tinygltf::Primitive* primitive;
        std::shared_ptr<const Pose> pose;
        std::shared_ptr<Geometry> geometry = std::make_shared<Geometry>();
    };

    std::vector<dmat4> joints_of(int node) const {
        if (model_.nodes[node].skin < 0) return {};
        const tinygltf::Skin& skin = item(model_.skins, model_.nodes[node].skin, "skin");
        std::vector<glm::mat4> unbind(skin.joints.size(), glm::mat4{1});
        if (skin.inverseBindMatrices >= 0) unbind = read_accessor<glm::mat4>(model_, skin.inverseBindMatrices);
        // The joints alone place a skinned mesh, so its node's transform is undone.
        const dmat4 to_node = glm::inverse(world_transforms_[node]);
        std::vector<dmat4> joints;
        for (const int joint : skin.joints) {
            const dmat4 to_joint{item(unbind, static_cast<int>(joints.size()), "inverse bind matrix")};
            joints.push_back(to_node * item(world_transforms_, joint, "node") * to_joint);
        }
        return joints;
    }

    /// Primitives that differ only in their material share their geometry.
    std::shared_ptr<const Geometry> add_geometry(const Job& job) {
        const tinygltf::Primitive& primitive = *job.primitive;
        if (job.pose->joints.empty() && primitive.targets.empty()) {
            const auto [entry, is_new] =
                geometries_.try_emplace({primitive.attributes, primitive.indices, primitive.mode}, job.geometry);
            if (!is_new) return entry->second;
        }
        return jobs_.emplace_back(job).geometry;
    }

    std::optional<std::uint32_t> add_material(int index) {
        if (index < 0) return std::nullopt;
        const auto [entry, is_new] = materials_.try_emplace(index, scene_.materials.size());
        if (is_new) scene_.materials.push_back(read_material(document_.json["materials"].element(index), textures_));
        return entry->second;
    }

    const Document& document_;
    const tinygltf::Model& model_;
    SourceFile& source_;
    Scene& scene_;
    BitmapLoader bitmaps_;
    Textures textures_;
    std::vector<dmat4> world_transforms_;
    std::vector<Job> jobs_;
    std::map<std::tuple<int, int, std::vector<double>>, std::uint32_t> meshes_;
    std::map<std::tuple<std::map<std::string, int>, int, int>, std::shared_ptr<const Geometry>> geometries_;
    std::map<int, std::uint32_t> materials_;
};

} // namespace
} // namespace gltf

Scene read_gltf(SourceFile& source) {
    const gltf::Document document = gltf::load_document(source);
    Scene scene;
    const std::vector<int> indices = gltf::read_nodes(document, source, scene);
    gltf::MeshReader meshes{document, source, scene};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (document.model.nodes[indices[i]].mesh >= 0) scene.nodes[i].mesh = meshes.add_mesh_of(indices[i]);
    }
    meshes.finish();
    if (!document.model.animations.empty()) source.ignore("animations");
    return scene;
}

} // namespace angara::engine
