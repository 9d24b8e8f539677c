#include "import/gltf/nodes.h"

#include <algorithm>
#include <charconv>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "import/gltf/accessor.h"

namespace angara::engine::gltf {
namespace {

/// `rotation` is a quaternion, with w last.
dmat4 compose(const dvec3& translation, const glm::dvec4& rotation, const dvec3& scale) {
    const glm::dquat turn = glm::normalize(glm::dquat{rotation.w, rotation.x, rotation.y, rotation.z});
    return glm::scale(glm::translate(dmat4{1}, translation) * glm::mat4_cast(turn), scale);
}

dmat4 read_transform(const Json& node) {
    if (const Json matrix = node["matrix"]) return glm::make_mat4(matrix.reals(16).data());
    return compose(node["translation"].vector<dvec3>(dvec3{0}),
                   node["rotation"].vector<glm::dvec4>(glm::dvec4{0, 0, 0, 1}), node["scale"].vector<dvec3>(dvec3{1}));
}

std::vector<dmat4> read_instances(const tinygltf::Model& model, const Json& attributes) {
    std::size_t count = 0;
    const auto read = [&]<typename Value>(std::string_view name, Value) {
        if (!attributes[name]) return std::vector<Value>{};
        std::vector<Value> values = read_accessor<Value>(model, whole_number(attributes[name]));
        if (count > 0 && values.size() != count) attributes.refuse("they differ in length");
        count = values.size();
        return values;
    };
    auto translations = read("TRANSLATION", vec3{}), scales = read("SCALE", vec3{});
    auto rotations = read("ROTATION", vec4{});
    translations.resize(count, vec3{0});
    rotations.resize(count, {0, 0, 0, 1});
    scales.resize(count, vec3{1});
    std::vector<dmat4> instances(count);
    for (std::size_t i = 0; i < count; ++i) instances[i] = compose(translations[i], rotations[i], scales[i]);
    return instances;
}

struct Visit {
    int node;
    /// Among the visits.
    std::optional<std::uint32_t> parent;
};

/// Depth first, without recursion, since a chain of nodes may be long.
std::vector<Visit> walk(const tinygltf::Model& model, const std::vector<int>& roots) {
    std::vector<Visit> visits, pending;
    std::vector<bool> seen(model.nodes.size());
    const auto push = [&](const std::vector<int>& nodes, std::optional<std::uint32_t> parent) {
        for (std::size_t i = nodes.size(); i-- > 0;) pending.push_back({nodes[i], parent});
    };
    push(roots, std::nullopt);
    while (!pending.empty()) {
        const Visit visit = pending.back();
        pending.pop_back();
        push(item(model.nodes, visit.node, "node").children, visits.size());
        if (seen[visit.node]) fail(ErrorKind::input, "node {} has two parents, or is its own ancestor", visit.node);
        seen[visit.node] = true;
        visits.push_back(visit);
    }
    return visits;
}

std::vector<int> nodes_without_parent(const tinygltf::Model& model) {
    std::set<int> children;
    for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
    std::vector<int> roots;
    for (int i = 0; i < static_cast<int>(model.nodes.size()); ++i) {
        if (!children.contains(i)) roots.push_back(i);
    }
    return roots;
}

Camera read_camera(const tinygltf::Camera& given) {
    Camera camera{given.name};
    double aspect = given.perspective.aspectRatio;
    if (given.type == "orthographic") {
        camera.projection = Projection::orthographic;
        camera.height = static_cast<float>(2 * std::abs(given.orthographic.ymag));
        aspect = std::abs(given.orthographic.xmag / given.orthographic.ymag);
    } else {
        camera.fov = static_cast<float>(given.perspective.yfov);
    }
    if (aspect > 0) camera.aspect = static_cast<float>(aspect);
    return camera;
}

bool is_from_recent_blender(std::string_view generator) {
    constexpr std::string_view prefix = "Khronos glTF Blender I/O v";
    if (!generator.starts_with(prefix)) return false;
    std::pair version{0, 0};
    const char* end = generator.data() + generator.size();
    const char* dot = std::from_chars(generator.data() + prefix.size(), end, version.first).ptr;
    if (dot != end) std::from_chars(dot + 1, end, version.second);
    return version >= std::pair{3, 4};
}

float light_scale(const tinygltf::Model& model, const SourceFile& source) {
    constexpr float watts_per_lumen = 1 / 683.0f;
    const LightUnits units = source.options().light_units;
    if (units == LightUnits::blender) return watts_per_lumen;
    if (units == LightUnits::uniform || model.lights.empty() || !is_from_recent_blender(model.asset.generator))
        return 1;
    source.options().log.print(LogLevel::notice,
                               "{}: dividing its lamps by the 683 that Blender's exporter multiplies them by; "
                               "--light-units uniform keeps them",
                               source.path().string());
    return watts_per_lumen;
}

Light read_light(const Json& json, float scale, SourceFile& source) {
    Light light{json["name"].text("")};
    constexpr std::array types{LightType::point, LightType::spot, LightType::sun};
    light.type = types.at(json["type"].choice({"point", "spot", "directional"}));
    light.emission = json["color"].vector<vec3>(vec3{1}) * json["intensity"].number(1) * scale;
    light.outer_angle = json["spot"]["outerConeAngle"].number(light.outer_angle);
    light.inner_angle = std::min(json["spot"]["innerConeAngle"].number(0), light.outer_angle);
    if (json["range"]) source.ignore("the range of lights");
    return light;
}

} // namespace

std::vector<int> read_nodes(const Document& document, SourceFile& source, Scene& scene) {
    const tinygltf::Model& model = document.model;
    const std::vector<int> roots = model.scenes.empty()
                                       ? nodes_without_parent(model)
                                       : item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    const Json nodes = document.json["nodes"], lights = document.json["extensions"]["KHR_lights_punctual"]["lights"];
    const float scale = light_scale(model, source);
    std::vector<int> indices;
    for (const Visit& visit : walk(model, roots)) {
        const Json json = nodes.element(visit.node), extensions = json["extensions"];
        Node node{model.nodes[visit.node].name, visit.parent, read_transform(json)};
        node.instances = read_instances(model, extensions["EXT_mesh_gpu_instancing"]["attributes"]);
        if (const Json light = extensions["KHR_lights_punctual"]["light"]) {
            node.light = scene.lights.size();
            scene.lights.push_back(read_light(lights.referred_to_by(light), scale, source));
        }
        if (const Json camera = json["camera"]) {
            node.camera = scene.cameras.size();
            scene.cameras.push_back(read_camera(item(model.cameras, whole_number(camera), "camera")));
        }
        scene.nodes.push_back(std::move(node));
        indices.push_back(visit.node);
    }
    return indices;
}

std::vector<dmat4> all_world_transforms(const Document& document) {
    const std::vector<Visit> visits = walk(document.model, nodes_without_parent(document.model));
    const Json nodes = document.json["nodes"];
    std::vector<dmat4> transforms(document.model.nodes.size(), dmat4{1});
    for (const Visit& visit : visits) {
        const dmat4 above = visit.parent ? transforms[visits[*visit.parent].node] : dmat4{1};
        transforms[visit.node] = above * read_transform(nodes.element(visit.node));
    }
    return transforms;
}

} // namespace angara::engine::gltf
