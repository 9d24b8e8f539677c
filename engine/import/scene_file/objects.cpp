#include "import/scene_file/objects.h"

#include <glm/ext/matrix_transform.hpp>

#include "import/orientation.h"
#include "import/scene_file/models.h"
#include "import/scene_file/shape.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"

namespace angara::engine::scene_file {
namespace {

void refuse_together(const Json& object, std::string_view key, const Names& others) {
    for (const std::string_view other : others) {
        if (object[key] && object[other]) object[other].refuse(fmt::format("cannot be combined with \"{}\"", key));
    }
}

void check_object(const Json& object) {
    check_keys(object, "object");
    refuse_together(object, "matrix", {"position", "rotation", "scale", "look_at"});
    refuse_together(object, "look_at", {"rotation"});
    refuse_together(object, "shape", {"model", "light", "camera"});
    refuse_together(object, "model", {"light", "camera"});
    refuse_together(object, "light", {"camera"});
    if (object["up"] && !object["look_at"]) object["up"].refuse("needs \"look_at\"");
    if (object["materials"] && !object["model"]) object["materials"].refuse("needs a \"model\"");
    if (object["material"] && !object["model"] && !object["shape"])
        object["material"].refuse("needs a \"shape\" or a \"model\"");
}

dmat4 turn(const dvec3& degrees) {
    dmat4 matrix{1};
    for (const int axis : {2, 1, 0}) matrix = glm::rotate(matrix, glm::radians(degrees[axis]), glm::dmat3{1}[axis]);
    return matrix;
}

/// Turns the object's front to -Z, which is where that of a camera or lamp is already.
dmat4 front_to_minus_z(const Json& object) {
    if (object["camera"] || object["light"]) return dmat4{1};
    const std::string shape = object["shape"]["type"].text("");
    return turn({shape == "plane" || shape == "disc" ? 90 : 0, 180, 0});
}

dvec3 to_target(const Json& object) {
    const dvec3 offset = object["look_at"].vector<dvec3>() - object["position"].vector<dvec3>(dvec3{0});
    if (offset == dvec3{0}) object["look_at"].refuse("is the object's own position");
    return offset;
}

dmat4 read_transform(const Json& object) {
    if (object["matrix"]) return read_matrix(object["matrix"]);
    const auto position = object["position"].vector<dvec3>(dvec3{0});
    const dmat4 placed =
        object["look_at"]
            ? facing(position, to_target(object), object["up"].vector<dvec3>(dvec3{0, 1, 0})) * front_to_minus_z(object)
            : glm::translate(dmat4{1}, position) * turn(object["rotation"].vector<dvec3>(dvec3{0}));
    return glm::scale(placed, dvec3{read_triple(object["scale"], vec3{1})});
}

Light read_light(const Json& json, const std::string& name) {
    Light light{name, choose_variety<LightType>(json, "type", "light")};
    light.emission = read_color(json["color"], vec3{1}) * read_not_negative(json["intensity"], 1);
    const bool needs_radius = light.type == LightType::disc || light.type == LightType::sphere;
    light.radius = needs_radius ? read_positive(json["radius"], 0.5f) : read_not_negative(json["radius"], 0);
    light.size = read_size(json["size"]);
    light.outer_angle = read_angle(json["outer_angle"], light.outer_angle);
    light.inner_angle = read_angle(json["inner_angle"], 0);
    if (light.inner_angle > light.outer_angle) json["inner_angle"].refuse("must not exceed outer_angle");
    light.angle = read_angle(json["angle"], 0);
    light.visible = json["visible"].boolean(false);
    light.light_group = json["light_group"].text("");
    return light;
}

Camera read_camera(const Json& object, const std::string& name) {
    const Json json = object["camera"];
    check_keys(json, "camera");
    Camera camera{name, choose<Projection>(json["projection"], "projection", Projection::perspective)};
    if (const Json fov = json["fov"]) camera.fov = glm::radians(read_within(fov, 0.001f, 179, 0));
    camera.height = read_positive(json["height"], camera.height);
    camera.aperture_radius = read_not_negative(json["aperture_radius"], 0);
    const double target_distance = object["look_at"] ? glm::length(to_target(object)) : 1;
    camera.focus_distance = read_positive(json["focus_distance"], static_cast<float>(target_distance));
    camera.shift = json["shift"].vector<vec2>(vec2{0});
    return camera;
}

class ObjectReader {
public:
    ObjectReader(SourceFile& source, Materials& materials, Scene& scene)
        : materials_(materials), scene_(scene), models_(source, materials, scene) {}

    void add(const Json& object, std::optional<std::uint32_t> parent) {
        check_object(object);
        const auto index = static_cast<std::uint32_t>(scene_.nodes.size());
        Node node{object["name"].text(""), parent, read_transform(object)};
        if (object["shape"]) node.mesh = add_shape(object, node.name);
        if (object["light"]) {
            node.light = scene_.lights.size();
            scene_.lights.push_back(read_light(object["light"], node.name));
        }
        if (object["camera"]) {
            node.camera = scene_.cameras.size();
            scene_.cameras.push_back(read_camera(object, node.name));
            if (!scene_.view) scene_.view = index;
        }
        scene_.nodes.push_back(std::move(node));
        if (object["model"]) models_.place(object, index);
        for (const Json& child : object["children"].elements()) add(child, index);
    }

private:
    /// Equal shapes share their geometry, and with equal materials their mesh.
    std::uint32_t add_shape(const Json& object, const std::string& name) {
        const Json shape = object["shape"], material = object["material"];
        const auto [entry, is_new] = meshes_.try_emplace({shape.dump(), material.dump()}, scene_.meshes.size());
        if (!is_new) {
            // IDs follow from names, so the name must not depend on which object comes first.
            Mesh& mesh = scene_.meshes[entry->second];
            if (name >= mesh.name) return entry->second;
            mesh.name = name;
            const auto& own = mesh.parts[0].material;
            if (own && !material.is_text()) scene_.materials[*own].name = name;
            return entry->second;
        }
        auto& geometry = geometries_[shape.dump()];
        if (!geometry) geometry = std::make_shared<Geometry>(read_shape(shape));
        MeshPart part{geometry};
        if (material) part.material = materials_.add(material, {name});
        scene_.meshes.push_back({name, {part}});
        return entry->second;
    }

    Materials& materials_;
    Scene& scene_;
    Models models_;
    std::map<std::string, std::shared_ptr<const Geometry>> geometries_;
    std::map<std::pair<std::string, std::string>, std::uint32_t> meshes_;
};

} // namespace

void read_objects(const Json& objects, SourceFile& source, Materials& materials, Scene& scene) {
    ObjectReader reader{source, materials, scene};
    for (const Json& object : objects.elements()) reader.add(object, std::nullopt);
}

} // namespace angara::engine::scene_file
