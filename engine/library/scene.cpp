// The public Scene: its materials, its tree of objects, its lamps and cameras.

#include <algorithm>
#include <cmath>

#include "angara/fields.h"
#include "controller/names.h"
#include "import/scene_file/addresses.h"
#include "library/scene_state.h"
#include "render/renderer.h"
#include "scene/bitmap_choice.h"
#include "scene/variants.h"

namespace angara {

using namespace detail;

namespace {

using engine::scene_file::Addresses;
using engine::scene_file::NodeAddresses;

/// For a scene that is constant or not.
auto& material_of(auto& scene, MaterialId id) {
    const std::optional<std::uint32_t> index = Access::state(scene).index_of(id);
    return index ? model_of(scene).materials[*index] : model_of(scene).default_material;
}

std::optional<ObjectId> id_of(const Scene& scene, std::optional<std::uint32_t> index) {
    return index ? std::optional{Access::state(scene).object_at(*index)} : std::nullopt;
}

std::optional<std::uint32_t> index_of(const Scene& scene, std::optional<ObjectId> id) {
    return id ? std::optional{Access::state(scene).index_of(*id)} : std::nullopt;
}

Light checked(Light light, std::string_view object) {
    if (light.name.empty()) light.name = object;
    engine::validate(engine::Scene{.lights = {light}});
    engine::choose_light_bitmap(light.texture);
    return light;
}

Camera checked(Camera camera, std::string_view object) {
    if (camera.name.empty()) camera.name = object;
    engine::validate(engine::Scene{.cameras = {camera}});
    return camera;
}

Light& own_light(Scene& scene, ObjectId id) {
    engine::Scene& model = model_of(scene);
    return engine::unshare(model, Access::state(scene).index_of(id), &engine::Node::light, model.lights);
}

Camera& own_camera(Scene& scene, ObjectId id) {
    engine::Scene& model = model_of(scene);
    return engine::unshare(model, Access::state(scene).index_of(id), &engine::Node::camera, model.cameras);
}

} // namespace

Scene::Scene() : state_(std::make_unique<SceneState>()) {}
Scene::~Scene() = default;
Scene::Scene(const Scene& other) : state_(std::make_unique<SceneState>(Access::state(other))) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(const Scene& other) { return *this = Scene{other}; }
Scene& Scene::operator=(Scene&& other) noexcept = default;

RenderSettings Scene::settings() const {
    RenderSettings settings = Access::state(*this).shot.settings;
    if (state_->staging().shadow_ground) settings.transparent = true;
    return settings;
}

void Scene::set_settings(const RenderSettings& settings) {
    engine::validate(settings);
    Access::state(*this).shot.settings = settings;
}

float Scene::exposure() const { return Access::state(*this).shot.output.exposure; }

void Scene::set_exposure(float stops) {
    if (!std::isfinite(stops)) refuse("the exposure is not finite");
    Access::state(*this).shot.output.exposure = stops;
}

std::string Scene::tonemap() const {
    return std::string{tonemap_names.at(static_cast<std::size_t>(Access::state(*this).shot.output.tonemap))};
}

void Scene::set_tonemap(std::string_view name) {
    Access::state(*this).shot.output.tonemap = engine::parse_tonemap(name);
    state_->shot.has_named_tonemap = true;
}

std::optional<Box> Scene::bounds() const {
    const engine::Bounds box = guarded([&] { return engine::scene_bounds(Access::state(*this).posed()); });
    return box.empty() ? std::nullopt : std::optional{to_public(box)};
}

MaterialId Scene::add_material(std::string_view name, const Material& material) {
    std::vector<engine::Material>& all = model_of(*this).materials;
    all.emplace_back(Access::state(material)).name = name;
    return state_->material_at(all.size() - 1);
}

std::vector<MaterialDescription> Scene::materials() const {
    const Addresses names = Addresses::of_materials(model_of(*this));
    const std::size_t count = model_of(*this).materials.size();
    std::vector<MaterialDescription> list{{MaterialId{}, names[count]}};
    list.reserve(count + 1);
    for (std::uint32_t i = 0; i < count; ++i) list.push_back({state_->material_at(i), names[i]});
    return list;
}

MaterialId Scene::find_material(std::string_view name) const {
    const std::vector<MaterialDescription> list = materials();
    std::vector<std::string_view> names;
    for (const MaterialDescription& each : list) {
        if (each.name == name) return each.id;
        names.emplace_back(each.name);
    }
    // A name that has / or [ in it is listed with a backslash.
    const std::vector<engine::Material>& own = model_of(*this).materials;
    if (std::ranges::count(own, name, &engine::Material::name) == 1)
        return state_->material_at(std::ranges::find(own, name, &engine::Material::name) - own.begin());
    refuse("there is no material \"{}\"; {}", name, engine::suggest(name, names));
}

Material Scene::material(MaterialId id) const { return Access::make<Material>(material_of(*this, id)); }

void Scene::set_material(MaterialId id, const Material& material) {
    engine::Material& old = material_of(*this, id);
    engine::Material replacement = Access::state(material);
    replacement.name = old.name;
    old = std::move(replacement);
}

std::string Scene::material_name(MaterialId id) const { return material_of(*this, id).name; }
void Scene::set_material_name(MaterialId id, std::string_view name) { material_of(*this, id).name = name; }

void Scene::remove_material(MaterialId id) {
    const std::optional<std::uint32_t> index = Access::state(*this).index_of(id);
    if (!index) refuse("the default material cannot be removed");
    engine::remove_material(model_of(*this), *index);
    state_->material_ids.remove({*index});
    state_->mesh_index = {};
    state_->drop_pose_without_animation();
}

std::map<MaterialId, std::uint32_t> Scene::material_aov_ids() const {
    const engine::Scene& model = model_of(*this);
    const std::vector<Identity> identities = engine::material_identities(model);
    std::map<MaterialId, std::uint32_t> ids{{MaterialId{}, identities.back().id}};
    for (std::uint32_t i = 0; i < model.materials.size(); ++i) ids.emplace(state_->material_at(i), identities[i].id);
    return ids;
}

ObjectId Scene::add_group(std::string_view name, const Transform& transform, std::optional<ObjectId> parent) {
    std::vector<engine::Node>& nodes = model_of(*this).nodes;
    nodes.push_back({std::string{name}, index_of(*this, parent), checked_transform(transform, name)});
    return state_->object_at(nodes.size() - 1);
}

ObjectId Scene::add_scene(std::string_view name, const Scene& model, const Transform& transform,
                          std::optional<ObjectId> parent) {
    if (&model == this) return add_scene(name, Scene{model}, transform, parent);
    const SceneState& placed = Access::state(model);
    const ObjectId id = add_group(name, transform, parent);
    const std::uint32_t group = state_->index_of(id);
    std::optional<engine::Scene> dressed;
    if (!placed.shot.variant.empty()) {
        for (engine::Mesh& mesh : dressed.emplace(placed.shot.scene).meshes) {
            for (engine::MeshPart& part : mesh.parts) engine::fix_variant(part, *dressed, placed.shot.variant);
        }
    }
    engine::place_scene(model_of(*this), state_->mesh_index, dressed ? *dressed : placed.shot.scene, group);
    // Outputs must not overwrite these either.
    for (std::size_t file = 0; file < placed.absolute_files.size(); ++file) {
        if (std::ranges::count(state_->absolute_files, placed.absolute_files[file]) > 0) continue;
        state_->absolute_files.push_back(placed.absolute_files[file]);
        state_->shot.files.push_back(placed.shot.files[file]);
    }
    return id;
}

void Scene::remove_object(ObjectId id) {
    SceneState& state = Access::state(*this);
    const std::vector<std::uint32_t> nodes = engine::subtree(state.shot.scene, state.index_of(id));
    engine::remove_nodes(state.shot.scene, nodes);
    state.object_ids.remove(nodes);
    state.mesh_index = {};
    state.drop_pose_without_animation();
}

ObjectId Scene::add_light(std::string_view name, const Light& light, const Transform& transform,
                          std::optional<ObjectId> parent) {
    Light valid = checked(light, name);
    const ObjectId id = add_group(name, transform, parent);
    own_light(*this, id) = std::move(valid);
    return id;
}

ObjectId Scene::add_camera(std::string_view name, const Camera& camera, const Transform& transform,
                           std::optional<ObjectId> parent) {
    Camera valid = checked(camera, name);
    const ObjectId id = add_group(name, transform, parent);
    own_camera(*this, id) = std::move(valid);
    set_view(id);
    return id;
}

std::vector<ObjectDescription> Scene::objects() const {
    const NodeAddresses paths{model_of(*this)};
    std::vector<ObjectDescription> list = objects_without_paths();
    for (std::uint32_t i = 0; i < list.size(); ++i) list[i].path = paths[i];
    return list;
}

std::vector<ObjectDescription> Scene::objects_without_paths() const {
    std::vector<ObjectDescription> list;
    list.reserve(model_of(*this).nodes.size());
    for (const engine::Node& node : model_of(*this).nodes) {
        list.push_back({state_->object_at(list.size()), node.name, "", id_of(*this, node.parent), node.mesh.has_value(),
                        node.light.has_value(), node.camera.has_value()});
    }
    return list;
}

std::string Scene::path(ObjectId id) const { return NodeAddresses{model_of(*this)}[state_->index_of(id)]; }

std::string Scene::label(ObjectId id) const {
    const engine::Scene& model = model_of(*this);
    const engine::Node& node = node_of(*this, id);
    const auto either = [](const std::string& name, const char* kind) { return name.empty() ? kind : name; };
    if (!node.name.empty()) return node.name;
    if (node.mesh) return either(model.meshes[*node.mesh].name, "mesh");
    if (node.light) return either(model.lights[*node.light].name, "lamp");
    return node.camera ? either(model.cameras[*node.camera].name, "camera") : "group";
}

ObjectId Scene::find_object(std::string_view name) const {
    const engine::Scene& model = model_of(*this);
    return state_->object_at(engine::scene_file::find_node(model, NodeAddresses{model}, name));
}

std::vector<ObjectAovId> Scene::object_aov_ids() const {
    const engine::Placements placed = engine::place_nodes(Access::state(*this).posed());
    const std::vector<engine::AssignedId> identities = engine::assign_sorted_ids(engine::object_paths(placed));
    std::vector<ObjectAovId> ids;
    ids.reserve(placed.objects.size());
    for (const engine::Placement& object : placed.objects)
        ids.push_back({identities[ids.size()].id, state_->object_at(object.node), object.instance});
    return ids;
}

std::optional<ObjectId> Scene::parent(ObjectId id) const { return id_of(*this, node_of(*this, id).parent); }

void Scene::set_parent(ObjectId id, std::optional<ObjectId> parent) {
    if (this->parent(id) == parent) return;
    engine::Scene& model = model_of(*this);
    const std::vector<std::uint32_t> nodes = engine::subtree(model, state_->index_of(id));
    const std::optional<std::uint32_t> above = index_of(*this, parent);
    if (above && std::ranges::binary_search(nodes, *above)) refuse("object \"{}\" cannot lie below itself", name(id));
    engine::reparent(model, nodes, above);
    state_->object_ids.move_to_end(nodes, model.nodes.size());
    state_->needs_archive = true;
}

std::vector<ObjectId> Scene::children(std::optional<ObjectId> id) const {
    const std::vector<engine::Node>& nodes = model_of(*this).nodes;
    const std::optional<std::uint32_t> parent = index_of(*this, id);
    std::vector<ObjectId> children;
    for (std::uint32_t i = parent.value_or(0); i < nodes.size(); ++i) {
        if (nodes[i].parent == parent) children.push_back(state_->object_at(i));
    }
    return children;
}

std::string Scene::name(ObjectId id) const { return node_of(*this, id).name; }
void Scene::set_name(ObjectId id, std::string_view name) { node_of(*this, id).name = name; }
std::string Scene::category(ObjectId id) const { return node_of(*this, id).category; }
void Scene::set_category(ObjectId id, std::string_view category) { node_of(*this, id).category = category; }

Transform Scene::world_transform(ObjectId id) const {
    return to_public(engine::world_transform(model_of(*this), Access::state(*this).index_of(id)));
}

Transform Scene::transform(ObjectId id) const { return to_public(node_of(*this, id).transform); }

void Scene::set_transform(ObjectId id, const Transform& transform) {
    engine::Node& node = node_of(*this, id);
    node.transform = checked_transform(transform, node.name);
}

void Scene::set_moving(ObjectId id, bool moving) { node_of(*this, id).moves = moving; }

bool Scene::is_moving(ObjectId id) const { return node_of(*this, id).moves; }

void Scene::set_hidden(ObjectId id, bool hidden) {
    if (is_hidden(id) != hidden) node_of(*this, id).hidden = hidden;
}

bool Scene::is_hidden(ObjectId id) const { return node_of(*this, id).hidden; }

std::optional<Light> Scene::light(ObjectId id) const {
    const std::optional<std::uint32_t> index = node_of(*this, id).light;
    return index ? std::optional{engine::normalized(model_of(*this).lights[*index])} : std::nullopt;
}

void Scene::set_light(ObjectId id, const Light& light) {
    Light valid = checked(light, name(id));
    own_light(*this, id) = std::move(valid);
}

std::optional<Camera> Scene::camera(ObjectId id) const {
    const std::optional<std::uint32_t> index = node_of(*this, id).camera;
    return index ? std::optional{model_of(*this).cameras[*index]} : std::nullopt;
}

void Scene::set_camera(ObjectId id, const Camera& camera) {
    Camera valid = checked(camera, name(id));
    own_camera(*this, id) = std::move(valid);
}

std::optional<ObjectId> Scene::view() const { return id_of(*this, model_of(*this).view); }

void Scene::set_view(std::optional<ObjectId> id) {
    if (id && !node_of(*this, *id).camera) refuse("object \"{}\" has no camera", node_of(*this, *id).name);
    model_of(*this).view = index_of(*this, id);
}

std::optional<Sky> Scene::sky() const { return model_of(*this).sky; }

void Scene::set_sky(const std::optional<Sky>& sky) {
    if (sky && sky->map && sky->daylight) refuse("the sky: it cannot have both a map and daylight");
    if (sky && sky->atmosphere && (sky->map || sky->daylight))
        refuse("the sky: an atmosphere cannot be combined with a map or daylight");
    engine::validate(engine::Scene{.sky = sky});
    std::optional<Sky> own = sky;
    if (own) engine::choose_light_bitmap(own->map);
    guarded([&] { engine::change_sky(Access::state(*this).shot, own); });
    state_->forget_loaded_sky();
    state_->shot.relit = false;
    state_->staging().sky = {};
}

std::optional<Fog> Scene::fog() const { return model_of(*this).fog; }

void Scene::set_fog(const std::optional<Fog>& fog) {
    engine::validate(engine::Scene{.fog = fog});
    model_of(*this).fog = fog;
}

Sky Sky::studio() { return studio(Studio::general); }
Sky Sky::studio(Studio which) { return engine::studio_sky(checked_enum<Studio>("studio", which, Studio::product)); }
std::optional<Studio> Sky::which_studio() const { return engine::studio_of(*this); }

} // namespace angara
