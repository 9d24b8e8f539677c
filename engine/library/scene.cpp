// The public Scene.

#include <algorithm>
#include <cmath>

#include "import/scene_file/addresses.h"
#include "library/scene_state.h"
#include "library/values.h"
#include "scene/pose.h"
#include "scene/variants.h"

namespace angara {

using namespace detail;

namespace {

using engine::scene_file::Addresses;

engine::Scene& inner(Scene& scene) { return Access::state(scene).shot.scene; }
const engine::Scene& inner(const Scene& scene) { return Access::state(scene).shot.scene; }

std::uint32_t index_of(const Scene& scene, ObjectId id) {
    const auto index = static_cast<std::uint32_t>(id);
    if (index >= inner(scene).nodes.size()) refuse("the scene has no object with the ID {}", index);
    return index;
}

MaterialId known(const Scene& scene, MaterialId id) {
    const auto number = static_cast<std::uint32_t>(id);
    if (number > inner(scene).materials.size()) refuse("the scene has no material with the ID {}", number);
    return id;
}

/// For a scene that is constant or not.
auto& node_of(auto& scene, ObjectId id) { return inner(scene).nodes[index_of(scene, id)]; }

auto& material_of(auto& scene, MaterialId id) {
    const auto number = static_cast<std::uint32_t>(known(scene, id));
    return number == 0 ? inner(scene).default_material : inner(scene).materials[number - 1];
}

std::optional<ObjectId> id_of(std::optional<std::uint32_t> index) {
    return index ? std::optional{ObjectId{*index}} : std::nullopt;
}

engine::dmat4 checked(const Transform& transform, std::string_view name) {
    for (const auto& row : transform.rows) {
        if (!std::ranges::all_of(row,
                                 [](double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }))
            refuse("object \"{}\": its transform is not finite", name);
    }
    return to_engine(transform);
}

/// Gives a node this lamp or camera, and leaves the old one to the other nodes that have it.
template <typename Item>
void attach(engine::Scene& scene, engine::Node& node, std::optional<std::uint32_t> engine::Node::*slot,
            std::vector<Item>& items, Item item) {
    std::optional<std::uint32_t>& index = node.*slot;
    if (index && std::ranges::count(scene.nodes, index, slot) == 1) {
        items[*index] = std::move(item);
    } else {
        items.push_back(std::move(item));
        index = items.size() - 1;
    }
}

} // namespace

Scene::Scene() : state_(std::make_unique<SceneState>()) {}
Scene::~Scene() = default;
Scene::Scene(const Scene& other) : state_(std::make_unique<SceneState>(Access::state(other))) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(const Scene& other) { return *this = Scene{other}; }
Scene& Scene::operator=(Scene&& other) noexcept = default;

Scene Scene::load(const std::filesystem::path& path, const LoadOptions& options) {
    engine::Overrides overrides;
    if (!options.camera.empty()) overrides.camera = options.camera;
    Scene scene;
    scene.state_->shot = guarded([&] { return engine::load_unaimed_shot(path, to_engine(options), overrides); });
    return scene;
}

RenderSettings Scene::settings() const { return Access::state(*this).shot.settings; }

std::optional<Box> Scene::bounds() const {
    const engine::Bounds box = guarded([&] { return engine::scene_bounds(Access::state(*this).posed()); });
    if (box.empty()) return std::nullopt;
    return Box{{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
}

MaterialId Scene::add_material(std::string_view name, const Material& material) {
    std::vector<engine::Material>& all = inner(*this).materials;
    all.emplace_back(Access::state(material).material).name = name;
    return static_cast<MaterialId>(all.size());
}

std::vector<MaterialDescription> Scene::materials() const {
    const Addresses names = Addresses::of_materials(inner(*this));
    const std::size_t count = inner(*this).materials.size();
    std::vector<MaterialDescription> list{{MaterialId{}, names[count]}};
    list.reserve(count + 1);
    for (std::uint32_t i = 0; i < count; ++i) list.push_back({MaterialId{i + 1}, names[i]});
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
    const std::vector<engine::Material>& own = inner(*this).materials;
    if (std::ranges::count(own, name, &engine::Material::name) == 1)
        return static_cast<MaterialId>(std::ranges::find(own, name, &engine::Material::name) - own.begin() + 1);
    refuse("there is no material \"{}\"; {}", name, engine::suggest(name, names));
}

Material Scene::material(MaterialId id) const { return Access::make<Material>(MaterialState{material_of(*this, id)}); }

void Scene::set_material(MaterialId id, const Material& material) {
    engine::Material& old = material_of(*this, id);
    engine::Material replacement = Access::state(material).material;
    replacement.name = old.name;
    old = std::move(replacement);
}

ObjectId Scene::add_group(std::string_view name, const Transform& transform, std::optional<ObjectId> parent) {
    engine::Node node{.name = std::string{name}, .transform = checked(transform, name)};
    if (parent) node.parent = index_of(*this, *parent);
    inner(*this).nodes.push_back(std::move(node));
    return static_cast<ObjectId>(inner(*this).nodes.size() - 1);
}

ObjectId Scene::add_mesh(std::string_view name, const Mesh& mesh, MaterialId material, const Transform& transform,
                         std::optional<ObjectId> parent) {
    Surface surface{Access::state(mesh).geometry, known(*this, material)};
    const ObjectId id = add_group(name, transform, parent);
    state_->surfaces[index_of(*this, id)] = std::move(surface);
    return id;
}

ObjectId Scene::add_light(std::string_view name, const Light& light, const Transform& transform,
                          std::optional<ObjectId> parent) {
    engine::Light valid = to_engine(light, std::string{name});
    const ObjectId id = add_group(name, transform, parent);
    attach(inner(*this), node_of(*this, id), &engine::Node::light, inner(*this).lights, std::move(valid));
    return id;
}

ObjectId Scene::add_camera(std::string_view name, const Camera& camera, const Transform& transform,
                           std::optional<ObjectId> parent) {
    engine::Camera valid = to_engine(camera, std::string{name});
    const ObjectId id = add_group(name, transform, parent);
    attach(inner(*this), node_of(*this, id), &engine::Node::camera, inner(*this).cameras, std::move(valid));
    set_view(id);
    return id;
}

std::vector<ObjectDescription> Scene::objects() const {
    const std::vector<engine::Node>& nodes = inner(*this).nodes;
    const Addresses paths = Addresses::of_nodes(inner(*this));
    std::vector<ObjectDescription> list;
    list.reserve(nodes.size());
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        const engine::Node& node = nodes[i];
        list.push_back({ObjectId{i}, node.name, paths[i], id_of(node.parent), node.mesh || state_->surfaces.contains(i),
                        node.light.has_value(), node.camera.has_value()});
    }
    return list;
}

ObjectId Scene::find_object(std::string_view name) const {
    const std::vector<ObjectDescription> list = objects();
    std::vector<const ObjectDescription*> namesakes;
    std::vector<std::string_view> names;
    for (const ObjectDescription& each : list) {
        if (each.path == name) return each.id;
        if (each.name == name) namesakes.push_back(&each);
        names.emplace_back(name.starts_with('/') || each.name.empty() ? each.path : each.name);
    }
    if (namesakes.empty()) refuse("there is no object \"{}\"; {}", name, engine::suggest(name, names));
    if (namesakes.size() > 1)
        refuse("{} objects are named \"{}\"; give a path, such as \"{}\"", namesakes.size(), name, namesakes[0]->path);
    return namesakes[0]->id;
}

Transform Scene::transform(ObjectId id) const { return to_public(node_of(*this, id).transform); }

void Scene::set_transform(ObjectId id, const Transform& transform) {
    engine::Node& node = node_of(*this, id);
    node.transform = checked(transform, node.name);
}

void Scene::set_moving(ObjectId id, bool moving) { node_of(*this, id).moves = moving; }

void Scene::set_hidden(ObjectId id, bool hidden) {
    const std::uint32_t index = index_of(*this, id);
    if (hidden) {
        state_->hidden.insert(index);
    } else {
        state_->hidden.erase(index);
    }
}

void Scene::set_mesh(ObjectId id, const Mesh& mesh, MaterialId material) {
    const std::uint32_t index = index_of(*this, id);
    state_->surfaces.insert_or_assign(index, Surface{Access::state(mesh).geometry, known(*this, material)});
}

void Scene::assign_material(ObjectId id, MaterialId material) {
    known(*this, material);
    const std::vector<engine::Node>& nodes = inner(*this).nodes;
    const std::uint32_t top = index_of(*this, id);
    std::vector<bool> is_below(nodes.size());
    for (std::uint32_t i = top; i < nodes.size(); ++i) {
        const engine::Node& node = nodes[i];
        is_below[i] = i == top || (node.parent && is_below[*node.parent]);
        if (is_below[i] && (node.mesh || state_->surfaces.contains(i))) state_->surfaces[i].material = material;
    }
}

std::optional<Light> Scene::light(ObjectId id) const {
    const std::optional<std::uint32_t> index = node_of(*this, id).light;
    return index ? std::optional{to_public(inner(*this).lights[*index])} : std::nullopt;
}

void Scene::set_light(ObjectId id, const Light& light) {
    engine::Scene& scene = inner(*this);
    engine::Node& node = node_of(*this, id);
    attach(scene, node, &engine::Node::light, scene.lights, to_engine(light, node.name));
}

std::optional<Camera> Scene::camera(ObjectId id) const {
    const std::optional<std::uint32_t> index = node_of(*this, id).camera;
    return index ? std::optional{to_public(inner(*this).cameras[*index])} : std::nullopt;
}

void Scene::set_camera(ObjectId id, const Camera& camera) {
    engine::Scene& scene = inner(*this);
    engine::Node& node = node_of(*this, id);
    attach(scene, node, &engine::Node::camera, scene.cameras, to_engine(camera, node.name));
}

std::optional<ObjectId> Scene::view() const { return id_of(inner(*this).view); }

void Scene::set_view(std::optional<ObjectId> id) {
    if (id && !node_of(*this, *id).camera) refuse("object \"{}\" has no camera", node_of(*this, *id).name);
    inner(*this).view = id ? std::optional{index_of(*this, *id)} : std::nullopt;
}

std::optional<Sky> Scene::sky() const {
    const std::optional<engine::Sky>& own = inner(*this).sky;
    return own ? std::optional{to_public(*own)} : std::nullopt;
}

void Scene::set_sky(const std::optional<Sky>& sky) {
    std::optional<engine::Sky> valid;
    if (sky) valid = to_engine(*sky);
    inner(*this).sky = std::move(valid);
}

std::vector<AnimationDescription> Scene::animations() const {
    std::vector<AnimationDescription> list;
    for (const engine::AnimationInfo& each : engine::list_animations(inner(*this)))
        list.push_back({each.name, each.duration});
    return list;
}

void Scene::set_pose(const std::optional<Pose>& pose) {
    if (pose) {
        if (!std::isfinite(pose->time)) refuse("a pose's time is not finite");
        if (!(pose->fps > 0 && std::isnormal(pose->fps))) refuse("a pose's fps is {}; it must be above 0", pose->fps);
        if (!(pose->shutter >= 0 && std::isfinite(pose->shutter)))
            refuse("a pose's shutter is {}; it must be 0 or a fraction of a frame", pose->shutter);
        // It refuses an unknown name.
        engine::animation_duration(inner(*this), animation_of(*pose));
    }
    Access::state(*this).pose = pose;
}

std::vector<std::string> Scene::variants() const { return inner(*this).variants; }

void Scene::set_variant(std::string_view name) {
    if (!name.empty()) {
        engine::Scene trial{.variants = variants()};
        engine::apply_variant(trial, name);
    }
    Access::state(*this).variant = name;
}

} // namespace angara
