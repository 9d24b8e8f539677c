// The public Scene: the meshes of its objects, their decals, instances, visibility, attributes, skins and morph
// targets.

#include <algorithm>
#include <cmath>
#include <utility>

#include "import/source_file.h"
#include "library/scene_state.h"
#include "library/vertex_arrays.h"
#include "scene/decal.h"
#include "scene/mesh_keys.h"
#include "scene/named_attributes.h"
#include "scene/rig.h"

namespace angara {

using namespace detail;

namespace {

const engine::Deformer* deformer_of(const engine::Scene& model, std::uint32_t node) {
    if (!model.rig) return nullptr;
    const auto found = model.rig->deformers.find(node);
    return found != model.rig->deformers.end() ? &found->second : nullptr;
}

void store_deformer(engine::Scene& model, std::uint32_t node, std::optional<engine::Deformer> deformer) {
    if (!deformer && !deformer_of(model, node)) return;
    engine::Rig rig = model.rig ? *model.rig : engine::Rig{};
    rig.deformers.erase(node);
    if (deformer) rig.deformers.emplace(node, std::move(*deformer));
    model.rig = std::make_shared<const engine::Rig>(std::move(rig));
}

/// Before morphing and skinning. It has no parts where the node has no mesh.
engine::Mesh undeformed_mesh(const engine::Scene& model, std::uint32_t node) {
    const std::optional<std::uint32_t> index = model.nodes[node].mesh;
    if (!index) return {};
    engine::Mesh mesh = model.meshes[*index];
    if (const engine::Deformer* deformer = deformer_of(model, node)) {
        for (std::size_t p = 0; p < deformer->parts.size(); ++p) mesh.parts.at(p).geometry = deformer->parts[p]->rest;
    }
    return mesh;
}

engine::MeshPart engine_part(const SceneState& state, const MeshPart& given) {
    engine::MeshPart part{Access::pointer(given.mesh), state.index_of(given.material)};
    const std::vector<std::string>& names = state.shot.scene.variants;
    for (const auto& [name, material] : given.variants) {
        const auto variant = std::ranges::find(names, name);
        if (variant == names.end()) refuse("there is no variant \"{}\"; add it first", name);
        const std::optional<std::uint32_t> index = state.index_of(material);
        if (!index) refuse("the variant \"{}\" cannot switch to the default material", name);
        part.variants.push_back({static_cast<std::uint32_t>(variant - names.begin()), *index});
    }
    return part;
}

/// Converts the arrays that deform one mesh part, and checks them against its vertices.
class DeformableReader {
public:
    DeformableReader(std::string_view name, std::shared_ptr<const engine::Geometry> rest)
        : name_(name), rest_(std::move(rest)) {}

    engine::Deformable read(const PartDeformer& given, std::size_t joint_count) const {
        engine::Deformable part{rest_};
        for (const MorphTarget& target : given.targets) {
            part.targets.push_back({checked(target.positions),
                                    checked(target.normals),
                                    checked(target.tangents),
                                    {checked(target.uvs), checked(target.second_uvs)},
                                    checked(target.colors)});
        }
        for (const Influences& set : given.influences) part.influences.push_back(influences(set, joint_count));
        return part;
    }

private:
    void check_count(std::size_t count) const {
        if (count == rest_->positions.size()) return;
        refuse("object \"{}\": its deformer has {} values for {} vertices", name_, count, rest_->positions.size());
    }

    template <typename Vector>
    std::vector<EngineVector<Vector>> checked(const std::vector<Vector>& given) const {
        if (!given.empty()) check_count(given.size());
        auto values = to_engine_array<Vector>(given);
        if (!std::ranges::all_of(values, [](const auto& value) { return is_finite(value); }))
            refuse("object \"{}\": a value of its deformer is not finite", name_);
        return values;
    }

    engine::Influences influences(const Influences& given, std::size_t joint_count) const {
        check_count(given.joints.size());
        check_count(given.weights.size());
        engine::Influences set{to_engine_array<std::array<std::uint32_t, 4>>(given.joints), checked(given.weights)};
        for (std::size_t i = 0; i < set.joints.size(); ++i) {
            for (int c = 0; c < 4; ++c) {
                if (set.weights[i][c] < 0) refuse("object \"{}\": vertex {} has a negative weight", name_, i);
                if (joint_count > 0 && set.weights[i][c] > 0 && set.joints[i][c] >= joint_count)
                    refuse("object \"{}\": joint {} is past its {} joints", name_, set.joints[i][c], joint_count);
            }
        }
        return set;
    }

    std::string_view name_;
    std::shared_ptr<const engine::Geometry> rest_;
};

template <typename Vector, typename Own>
std::vector<Vector> copied(const std::vector<Own>& values) {
    const std::span<const Vector> view = public_view<Vector>(values);
    return {view.begin(), view.end()};
}

PartDeformer public_part(const engine::Deformable& own) {
    PartDeformer part;
    for (const engine::MorphTarget& target : own.targets) {
        part.targets.push_back({copied<Vec3>(target.positions), copied<Vec3>(target.normals),
                                copied<Vec3>(target.tangents), copied<Vec2>(target.uvs[0]), copied<Vec2>(target.uvs[1]),
                                copied<Vec4>(target.colors)});
    }
    for (const engine::Influences& set : own.influences)
        part.influences.push_back({copied<std::array<std::uint32_t, 4>>(set.joints), copied<Vec4>(set.weights)});
    return part;
}

} // namespace

ObjectId Scene::add_mesh(std::string_view name, const Mesh& mesh, MaterialId material, const Transform& transform,
                         std::optional<ObjectId> parent) {
    engine::MeshPart part = engine_part(Access::state(*this), {mesh, material});
    const ObjectId id = add_group(name, transform, parent);
    state_->mesh_index.assign(model_of(*this), state_->index_of(id), {std::string{name}, {std::move(part)}});
    return id;
}

void Scene::set_mesh(ObjectId id, const Mesh& mesh, MaterialId material) { set_mesh_parts(id, {{mesh, material}}); }

std::vector<MeshPart> Scene::mesh_parts(ObjectId id) const {
    const SceneState& state = Access::state(*this);
    std::vector<MeshPart> parts;
    for (const engine::MeshPart& own : undeformed_mesh(state.shot.scene, state.index_of(id)).parts) {
        parts.push_back({Access::wrap<Mesh>(own.geometry), state.material_at(own.material)});
        for (const auto& [variant, material] : own.variants)
            parts.back().variants[state.shot.scene.variants[variant]] = state.material_at(material);
    }
    return parts;
}

void Scene::set_mesh_parts(ObjectId id, const std::vector<MeshPart>& parts) {
    engine::Scene& model = model_of(*this);
    const std::uint32_t node = state_->index_of(id);
    engine::Mesh mesh{model.nodes[node].name};
    for (const MeshPart& part : parts) mesh.parts.push_back(engine_part(*state_, part));

    constexpr auto geometry = &engine::MeshPart::geometry;
    if (!parts.empty() && std::ranges::equal(mesh.parts, undeformed_mesh(model, node).parts, {}, geometry, geometry)) {
        // Only the materials change, so the mesh keeps its name and stays deformed.
        const engine::Mesh& old = model.meshes[model.nodes[node].mesh.value()];
        mesh.name = old.name;
        for (std::size_t p = 0; p < parts.size(); ++p) mesh.parts[p].geometry = old.parts[p].geometry;
    } else {
        store_deformer(model, node, std::nullopt);
        model.nodes[node].skin_space = {};
    }
    state_->mesh_index.assign(model, node, std::move(mesh));
}

void Scene::assign_material(ObjectId id, MaterialId material) {
    engine::Scene& model = model_of(*this);
    const std::optional<std::uint32_t> index = state_->index_of(material);
    for (const std::uint32_t node : engine::subtree(model, state_->index_of(id))) {
        const std::optional<std::uint32_t> own = model.nodes[node].mesh;
        if (!own) continue;
        engine::Mesh mesh = model.meshes[*own];
        for (engine::MeshPart& part : mesh.parts) part = {part.geometry, index};
        state_->mesh_index.assign(model, node, std::move(mesh));
    }
}

std::string Scene::mesh_name(ObjectId id) const {
    const std::optional<std::uint32_t> mesh = node_of(*this, id).mesh;
    return mesh ? model_of(*this).meshes[*mesh].name : "";
}

void Scene::set_mesh_name(ObjectId id, std::string_view name) {
    const engine::Node& node = node_of(*this, id);
    if (!node.mesh) refuse("object \"{}\" has no mesh", node.name);
    model_of(*this).meshes[*node.mesh].name = name;
}

void Scene::add_decal(ObjectId id, const Decal& decal) {
    checked_enum<MapSpace>("space", decal.space, MapSpace::world);
    engine::add_decal(model_of(*this), state_->index_of(id), decal,
                      decal.matrix ? std::optional{to_engine(*decal.matrix)} : std::nullopt);
}

std::vector<Decal> Scene::decals(ObjectId id) const {
    std::vector<Decal> decals;
    for (const auto& placed : node_of(*this, id).decals)
        decals.emplace_back(placed->decal).matrix = to_public(placed->to_object);
    return decals;
}

void Scene::remove_decals(ObjectId id) { node_of(*this, id).decals.clear(); }

std::vector<Transform> Scene::instances(ObjectId id) const {
    const std::vector<engine::dmat4>& own = node_of(*this, id).instances;
    std::vector<Transform> transforms(own.size());
    std::ranges::transform(own, transforms.begin(), [](const engine::dmat4& matrix) { return to_public(matrix); });
    return transforms;
}

void Scene::set_instances(ObjectId id, std::span<const Transform> transforms) {
    engine::Node& node = node_of(*this, id);
    std::vector<engine::dmat4> matrices;
    matrices.reserve(transforms.size());
    for (const Transform& transform : transforms) matrices.push_back(checked_transform(transform, node.name));
    if (matrices.size() != node.instances.size())
        std::erase_if(node.attributes, [](const auto& entry) { return !engine::is_uniform(entry.second); });
    node.instances = std::move(matrices);
}

RayVisibility Scene::visibility(ObjectId id) const { return node_of(*this, id).visibility; }

void Scene::set_visibility(ObjectId id, const RayVisibility& visibility) { node_of(*this, id).visibility = visibility; }

NamedAttributes Scene::attributes(ObjectId id) const { return node_of(*this, id).attributes; }

void Scene::set_attributes(ObjectId id, const NamedAttributes& attributes) {
    const engine::Node& node = node_of(std::as_const(*this), id);
    engine::within(fmt::format("object \"{}\"", node.name),
                   [&] { engine::check_object_attributes(attributes, node.instances.size()); });
    node_of(*this, id).attributes = attributes;
}

void Scene::set_instance(ObjectId id, std::size_t index, const Transform& transform) {
    engine::Node& node = node_of(*this, id);
    if (index >= node.instances.size())
        refuse("object \"{}\": instance {} is past its {}", node.name, index, node.instances.size());
    node.instances[index] = checked_transform(transform, node.name);
}

std::optional<Deformer> Scene::deformer(ObjectId id) const {
    const SceneState& state = Access::state(*this);
    const engine::Deformer* own = deformer_of(state.shot.scene, state.index_of(id));
    if (!own) return std::nullopt;
    Deformer deformer{.weights = own->weights};
    for (const auto& part : own->parts) deformer.parts.push_back(public_part(*part));
    for (const engine::Joint& joint : own->joints)
        deformer.joints.push_back({state.object_at(joint.node), to_public(joint.inverse_bind)});
    return deformer;
}

void Scene::set_deformer(ObjectId id, const std::optional<Deformer>& deformer) {
    engine::Scene& model = model_of(*this);
    const std::uint32_t node = state_->index_of(id);
    const std::string& name = model.nodes[node].name;
    engine::Mesh mesh = undeformed_mesh(model, node);
    std::optional<engine::Deformer> valid;
    if (deformer) {
        if (mesh.parts.empty()) refuse("object \"{}\" has no mesh", name);
        if (deformer->parts.size() != mesh.parts.size())
            refuse("object \"{}\": its mesh has {} parts, not {}", name, mesh.parts.size(), deformer->parts.size());
        if (!std::ranges::all_of(deformer->weights, [](double weight) { return std::isfinite(weight); }))
            refuse("object \"{}\": a weight of its morph targets is not finite", name);
        valid = engine::Deformer{.weights = deformer->weights};
        for (const Joint& joint : deformer->joints)
            valid->joints.push_back({state_->index_of(joint.object), checked_transform(joint.inverse_bind, name)});
        for (std::size_t p = 0; p < mesh.parts.size(); ++p) {
            valid->parts.push_back(std::make_shared<const engine::Deformable>(
                DeformableReader{name, mesh.parts[p].geometry}.read(deformer->parts[p], valid->joints.size())));
        }
    }
    model.nodes[node].skin_space = {};
    if (valid && (!valid->joints.empty() || std::ranges::any_of(valid->weights, std::identity{})))
        engine::deform_node(model, node, mesh, *valid, valid->weights, engine::node_transforms(model));
    if (valid || deformer_of(model, node)) state_->needs_archive = true;
    store_deformer(model, node, std::move(valid));
    state_->mesh_index.assign(model, node, std::move(mesh));
}

void Scene::add_mesh_keys(ObjectId id, std::string_view animation, std::span<const double> times,
                          std::span<const Mesh> keys) {
    engine::Scene& model = model_of(*this);
    const std::uint32_t node = state_->index_of(id);
    std::vector<engine::VertexKey> shapes;
    for (const Mesh& key : keys) shapes.push_back({Access::state(key).positions, Access::state(key).normals});
    engine::Rig rig = model.rig ? *model.rig : engine::Rig{};
    engine::within(fmt::format("object \"{}\"", model.nodes[node].name), [&] {
        engine::add_mesh_keys(rig, node, undeformed_mesh(model, node), std::string{animation}, times,
                              std::move(shapes));
    });
    model.rig = std::make_shared<const engine::Rig>(std::move(rig));
    state_->needs_archive = true;
}

} // namespace angara
