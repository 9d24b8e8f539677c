#include "import/scene_file/objects.h"

#include <utility>

#include <glm/ext/matrix_transform.hpp>

#include "angara/fields.h"
#include "import/scene_file/attributes.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/models.h"
#include "import/scene_file/shape.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/orientation.h"

namespace angara::engine::scene_file {
namespace {

void refuse_together(const Json& object, std::string_view key, const Names& others) {
    for (const std::string_view other : others) {
        if (object[key] && object[other]) object[other].refuse(fmt::format("cannot be combined with \"{}\"", key));
    }
}

void check_object(const Json& object) {
    check_keys(object, "object");
    refuse_together(object, "shape", {"model", "light", "camera"});
    refuse_together(object, "model", {"light", "camera"});
    refuse_together(object, "light", {"camera"});
    for (const std::string_view key : {"materials", "import", "variant"}) {
        if (object[key] && !object["model"]) object[key].refuse("needs a \"model\"");
    }
    if (object["keys"] && !object["shape"]) object["keys"].refuse("needs a \"shape\"");
    refuse_together(object, "keys", {"subdivision"});
    for (const std::string_view key : {"material", "subdivision", "displacement"}) {
        if (object[key] && !object["model"] && !object["shape"]) object[key].refuse("needs a \"shape\" or a \"model\"");
    }
}

dmat4 turn(const dvec3& degrees) {
    dmat4 matrix{1};
    for (const int axis : {2, 1, 0}) matrix = glm::rotate(matrix, glm::radians(degrees[axis]), glm::dmat3{1}[axis]);
    return matrix;
}

/// Turns the object's front to -Z, which is where that of a camera or lamp is already.
dmat4 front_to_minus_z(const Json& object, const Node& node) {
    if (node.camera || node.light) return dmat4{1};
    const std::string shape = object["shape"]["type"].text(object["plane"] ? "plane" : "");
    return turn({shape == "plane" || shape == "disc" ? 90 : 0, 180, 0});
}

dvec3 read_position(const Json& object, const Node& node) {
    return object["position"].vector<dvec3>(dvec3{node.transform[3]});
}

dvec3 to_target(const Json& object, const Node& node) {
    const dvec3 offset = object["look_at"].vector<dvec3>() - read_position(object, node);
    if (offset == dvec3{0}) object["look_at"].refuse("is the object's own position");
    return offset;
}

dmat4 read_transform(const Json& object, const Node& node) {
    refuse_together(object, "matrix", {"position", "rotation", "scale", "look_at"});
    refuse_together(object, "look_at", {"rotation"});
    if (object["up"] && !object["look_at"]) object["up"].refuse("needs \"look_at\"");
    if (object["matrix"]) return read_matrix(object["matrix"]);
    const dvec3 position = read_position(object, node);
    if (!object["rotation"] && !object["look_at"] && !object["scale"])
        return {node.transform[0], node.transform[1], node.transform[2], {position, 1}};
    const dmat4 placed = object["look_at"]
                             ? facing(position, to_target(object, node), object["up"].vector<dvec3>(dvec3{0, 1, 0})) *
                                   front_to_minus_z(object, node)
                             : glm::translate(dmat4{1}, position) * turn(object["rotation"].vector<dvec3>(dvec3{0}));
    return glm::scale(placed, dvec3{read_triple(object["scale"], vec3{1})});
}

Light read_light(const Json& json, const std::string& name, LampFiles& files) {
    Light light{.type = choose_variety<LightType>(json, "type", "light"), .name = name};
    read_fields(light_fields, json, light);
    if (to_radians(light.inner_angle) > to_radians(light.outer_angle))
        json["inner_angle"].refuse("must not exceed outer_angle");
    files.read(json, light);
    return normalized(light);
}

Camera read_camera(const Json& object, const Node& node, const std::string& name) {
    const Json json = object["camera"];
    check_keys(json, "camera");
    Camera camera{.name = name};
    if (object["look_at"]) camera.focus_distance = static_cast<float>(glm::length(to_target(object, node)));
    read_fields(camera_fields, json, camera);
    if (camera.projection == Projection::perspective) {
        if (camera.focal_length) refuse_together(json, "focal_length", {"fov"});
        if (camera.f_stop) refuse_together(json, "f_stop", {"aperture_radius"});
    }
    if (camera.far_clip && *camera.far_clip <= camera.near_clip) json["far_clip"].refuse("must be above near_clip");
    return camera;
}

class ObjectReader {
public:
    ObjectReader(const Json& root, const SourceFile& source, Library& library, Materials& materials, Scene& scene)
        : materials_(materials), scene_(scene), refiner_(root, source),
          models_(source, library, materials, refiner_, scene), lamp_files_(source) {}

    void read(const Json& objects) {
        add_all(objects, std::nullopt);
        if (!keyed_.deformers.empty()) append_rig(scene_, {.rig = std::make_shared<const Rig>(std::move(keyed_))}, {});
        models_.finish();
    }

private:
    void add_all(const Json& objects, std::optional<std::uint32_t> parent) {
        for (std::size_t i = 0; i < objects.size(); ++i) add(objects.element(i), parent);
    }

    void add(const Json& object, std::optional<std::uint32_t> parent) {
        check_object(object);
        const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
        Node node{read_name(object["name"]), parent};
        change_node(object, node, lamp_files_, scene_);
        if (object["shape"]) node.mesh = add_shape(object, node.name);
        if (object["keys"]) read_mesh_keys(object["keys"], index, scene_.meshes[node.mesh.value()], keyed_);
        if (node.camera && !std::exchange(has_camera_, true)) scene_.view = index;
        scene_.nodes.push_back(std::move(node));
        if (object["model"]) models_.place(object, index);
        add_all(object["children"], index);
    }

    /// Equal shapes share their geometry, and with equal materials their mesh.
    std::uint32_t add_shape(const Json& object, const std::string& name) {
        const Json material = object["material"];
        const std::string shape = object["shape"].dump() + Refiner::key_of(object);
        const auto [entry, is_new] = meshes_.try_emplace({shape, material.dump()}, scene_.meshes.size());
        if (!is_new) {
            // IDs follow from names, so the name must not depend on which object comes first.
            Mesh& mesh = scene_.meshes[entry->second];
            if (name >= mesh.name) return entry->second;
            mesh.name = name;
            const auto& own = mesh.parts[0].material;
            if (own && !material.is_text()) scene_.materials[*own].name = name;
            return entry->second;
        }
        auto& geometry = geometries_[shape];
        if (!geometry) geometry = refiner_.shape(object);
        MeshPart part{geometry};
        if (material) part.material = materials_.add(material, {name});
        scene_.meshes.push_back({name, {part}});
        return entry->second;
    }

    Materials& materials_;
    Scene& scene_;
    Refiner refiner_;
    Models models_;
    LampFiles lamp_files_;
    bool has_camera_ = false;
    /// Of the shapes that have "keys".
    Rig keyed_;
    std::map<std::string, std::shared_ptr<const Geometry>> geometries_;
    std::map<std::pair<std::string, std::string>, std::uint32_t> meshes_;
};

} // namespace

void change_node(const Json& object, Node& node, LampFiles& lamp_files, Scene& scene) {
    // Other nodes may share the old lamp or camera.
    if (const Json light = object["light"]; light.is_null()) {
        node.light.reset();
    } else if (light) {
        scene.lights.push_back(read_light(light, node.light ? scene.lights[*node.light].name : node.name, lamp_files));
        node.light = scene.lights.size() - 1;
    }
    if (const Json camera = object["camera"]; camera.is_null()) {
        node.camera.reset();
    } else if (camera) {
        Camera changed = read_camera(object, node, node.camera ? scene.cameras[*node.camera].name : node.name);
        if (node.camera) changed.aspect = scene.cameras[*node.camera].aspect;
        node.camera = scene.cameras.size();
        scene.cameras.push_back(std::move(changed));
    }
    node.transform = read_transform(object, node);
    node.category = read_name(object["class"], node.category);
    node.moves = object["moves"].boolean(node.moves);
    node.hidden = object["hidden"].boolean(node.hidden);
    read_visibility(object["visibility"], node.visibility);
    if (object["attributes"]) node.attributes = read_object_attributes(object["attributes"], node.instances.size());
}

void read_objects(const Json& root, const SourceFile& source, Library& library, Materials& materials, Scene& scene) {
    ObjectReader{root, source, library, materials, scene}.read(root["objects"]);
}

} // namespace angara::engine::scene_file
