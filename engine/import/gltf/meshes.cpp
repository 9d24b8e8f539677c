#include "import/gltf/meshes.h"

#include <algorithm>
#include <tuple>

#include <tbb/parallel_for_each.h>

#include "import/gltf/accessor.h"
#include "import/gltf/primitive.h"

namespace angara::engine::gltf {
namespace {

/// The least that the renderer needs for a placed part, a triangle and a vertex.
constexpr std::size_t part_bytes = 128, triangle_bytes = 48, vertex_bytes = 32;

bool has_weight(const std::vector<double>& weights) {
    return std::any_of(weights.begin(), weights.end(), [](double weight) { return weight != 0; });
}

void check_joints(const Deformable& part, std::size_t count) {
    for (const Influences& set : part.influences) {
        for (std::size_t i = 0; i < set.joints.size(); ++i) {
            for (int c = 0; c < 4; ++c) {
                if (set.weights[i][c] == 0 || set.joints[i][c] < count) continue;
                fail(ErrorKind::input, "joint index {} is past the skin's {}", set.joints[i][c], count);
            }
        }
    }
}

class MeshReader {
public:
    MeshReader(const Document& document, const NodeTable& nodes, SourceFile& source, Scene& scene)
        : document_(document), nodes_(nodes), source_(source), scene_(scene), bitmaps_(source),
          textures_(document, source, bitmaps_),
          variants_(document["extensions"]["KHR_materials_variants"]["variants"]),
          is_animated_(document["animations"].size() > 0) {}

    MeshTable read() {
        for (const Json& variant : variants_.elements()) scene_.variants.push_back(name_of(variant));
        for (const std::uint32_t node : nodes_.with_mesh) add_mesh_of(node);
        tbb::parallel_for_each(jobs_, [&](Job& job) {
            *job.part = within(
                job.label, [&] { return read_primitive(document_, job.primitive, job.with_targets, job.warnings); });
        });
        for (const Job& job : jobs_) {
            for (const std::string& warning : job.warnings) source_.warn(fmt::format("{}: {}", job.label, warning));
        }
        const std::vector<dmat4> world = node_transforms(scene_);
        for (std::size_t i = 0; i < meshes_.size(); ++i) {
            within(meshes_[i].label, [&] { fill(scene_.meshes[i], meshes_[i], world); });
        }
        bitmaps_.finish(scene_);
        return std::move(table_);
    }

private:
    struct Job {
        std::string label;
        Json primitive;
        bool with_targets;
        std::shared_ptr<Deformable> part;
        std::vector<std::string> warnings;
    };

    /// One of the scene's meshes, whose parts are empty until the jobs have run.
    struct PendingMesh {
        std::string label;
        /// The first that shows it.
        std::uint32_t node;
        Deformer deformer;
        bool has_targets = false;
    };

    /// Nodes share a mesh unless they deform it differently.
    void add_mesh_of(std::uint32_t node) {
        const Json& json = nodes_.json[node];
        const Json mesh = document_.item("meshes", json["mesh"]);
        const Json given = json["weights"].size() > 0 ? json["weights"] : mesh["weights"];
        document_.reserve(given.size(), part_bytes);
        const std::vector<double> weights = given ? given.reals(given.size()) : std::vector<double>{};
        const bool is_skinned = has_index(json["skin"]);
        const auto [entry, is_new] = mesh_indices_.try_emplace(
            {whole_number(json["mesh"]), is_skinned ? std::optional{node} : std::nullopt, weights}, meshes_.size());
        if (is_new) {
            const std::string name = name_of(mesh);
            document_.reserve(2, name.size());
            const std::string label =
                name.empty() ? "mesh " + json["mesh"].dump() : fmt::format("mesh \"{:.200}\"", name);
            meshes_.push_back(
                {label, node, {{}, weights, is_skinned ? read_joints(json["skin"]) : std::vector<Joint>{}}});
            add_parts(mesh["primitives"], scene_.meshes.emplace_back(Mesh{name}), meshes_.back());
        }
        scene_.nodes[node].mesh = entry->second;
        const PendingMesh& pending = meshes_[entry->second];
        const std::size_t copies = std::max<std::size_t>(scene_.nodes[node].instances.size(), 1);
        document_.reserve(copies, pending.deformer.parts.size() * part_bytes);
        if (is_animated_ && (is_skinned || pending.has_targets)) table_.deformers[node] = pending.deformer;
    }

    std::vector<Joint> read_joints(const Json& reference) const {
        const Json skin = document_.item("skins", reference), matrices = skin["inverseBindMatrices"];
        document_.reserve(skin["joints"].size(), 2 * sizeof(Joint));
        std::vector<Joint> joints;
        for (const Json& joint : skin["joints"].elements()) joints.push_back({nodes_.in_scene.at(whole_number(joint))});
        if (!has_index(matrices)) return joints;
        const std::vector<glm::mat4> inverses = read_accessor<glm::mat4>(document_, matrices);
        if (inverses.size() < joints.size()) {
            matrices.refuse(fmt::format("it has {} matrices for {} joints", inverses.size(), joints.size()));
        }
        for (std::size_t i = 0; i < joints.size(); ++i) joints[i].inverse_bind = inverses[i];
        return joints;
    }

    void add_parts(const Json& primitives, Mesh& mesh, PendingMesh& pending) {
        const bool may_morph = is_animated_ || has_weight(pending.deformer.weights);
        for (const Json& primitive : primitives.elements()) {
            document_.reserve(1, part_bytes);
            if (!is_surface(document_, primitive, source_)) continue;
            const bool with_targets = may_morph && primitive["targets"].size() > 0;
            if (with_targets) pending.has_targets = true;
            pending.deformer.parts.push_back(add_job(pending.label, primitive, with_targets));
            mesh.parts.push_back({nullptr, std::nullopt, read_variants(primitive)});
            if (has_index(primitive["material"])) mesh.parts.back().material = add_material(primitive["material"]);
        }
    }

    /// Primitives that differ only in their materials share their geometry.
    std::shared_ptr<const Deformable> add_job(const std::string& label, const Json& primitive, bool with_targets) {
        const std::string key =
            fmt::format("{} {} {} {} {}", primitive["attributes"].dump(), primitive["indices"].dump(),
                        primitive["mode"].dump(), primitive["extensions"]["KHR_draco_mesh_compression"].dump(),
                        with_targets ? primitive["targets"].dump() : "");
        document_.reserve(1, key.size());
        std::shared_ptr<Deformable>& part = parts_[key];
        if (!part) {
            part = std::make_shared<Deformable>();
            jobs_.push_back({label, primitive, with_targets, part});
        }
        return part;
    }

    std::vector<VariantMaterial> read_variants(const Json& primitive) {
        std::vector<VariantMaterial> choices;
        for (const Json& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"].elements()) {
            document_.reserve(1 + mapping["variants"].size(), part_bytes);
            for (const Json& variant : mapping["variants"].elements()) {
                variants_.referred_to_by(variant);
                choices.push_back(
                    {static_cast<std::uint32_t>(whole_number(variant)), add_material(mapping["material"])});
            }
        }
        return choices;
    }

    std::uint32_t add_material(const Json& reference) {
        const Json json = document_.item("materials", reference);
        const auto [entry, is_new] = table_.materials.try_emplace(whole_number(reference), scene_.materials.size());
        if (is_new) {
            scene_.materials.push_back(read_material(json, textures_, document_.has_animation_pointers(),
                                                     table_.texture_inputs.emplace_back()));
        }
        return entry->second;
    }

    void fill(Mesh& mesh, const PendingMesh& pending, const std::vector<dmat4>& world) const {
        const Deformer& deformer = pending.deformer;
        const bool is_skinned = !deformer.joints.empty(), is_deformed = is_skinned || has_weight(deformer.weights);
        for (std::size_t p = 0; p < mesh.parts.size(); ++p) {
            const Deformable& part = *deformer.parts[p];
            mesh.parts[p].geometry = part.rest;
            reserve_copy(document_, part);
            if (is_skinned) check_joints(part, deformer.joints.size());
        }
        if (is_deformed) deform_node(scene_, pending.node, mesh, deformer, deformer.weights, world);
        if (is_skinned && glm::determinant(world[pending.node]) < 0 &&
            glm::determinant(world[deformer.joints[0].node] * deformer.joints[0].inverse_bind) > 0)
            source_.note_correction(1, "a skinned mesh under a mirroring node is no longer inside out");
    }

    const Document& document_;
    const NodeTable& nodes_;
    SourceFile& source_;
    Scene& scene_;
    BitmapLoader bitmaps_;
    Textures textures_;
    Json variants_;
    bool is_animated_;
    MeshTable table_;
    std::vector<Job> jobs_;
    std::vector<PendingMesh> meshes_;
    /// By the file's mesh, the node where it has a skin, and the morph weights.
    std::map<std::tuple<std::size_t, std::optional<std::uint32_t>, std::vector<double>>, std::uint32_t> mesh_indices_;
    std::map<std::string, std::shared_ptr<Deformable>> parts_;
};

} // namespace

void reserve_copy(const Document& document, const Deformable& part) {
    document.reserve(part.rest->triangles.size(), triangle_bytes);
    // Each target and each set of joints is a pass over the vertices, which takes time.
    document.reserve(part.rest->positions.size(), vertex_bytes + part.targets.size() + part.influences.size());
}

MeshTable read_meshes(const Document& document, const NodeTable& nodes, SourceFile& source, Scene& scene) {
    return MeshReader{document, nodes, source, scene}.read();
}

} // namespace angara::engine::gltf
