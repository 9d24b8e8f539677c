#include "import/gltf/nodes.h"

#include <algorithm>
#include <charconv>
#include <set>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "import/gltf/accessor.h"
#include "import/gltf/custom_attributes.h"

namespace angara::engine::gltf {
namespace {

/// Nothing where the node has none, or the identity, which some exporters write beside the parts.
std::optional<dmat4> read_matrix(const Json& json) {
    if (!json) return std::nullopt;
    dmat4 matrix = glm::make_mat4(json.reals(16).data());
    for (int c = 0; c < 4; ++c) {
        if (c < 3 && std::abs(matrix[c][3]) > 1e-4)
            json.refuse("its last row is not 0 0 0 1; write it column by column");
        matrix[c][3] = c < 3 ? 0 : 1;
    }
    return matrix == dmat4{1} ? std::nullopt : std::optional{matrix};
}

/// Nothing for a node that is not instanced.
std::optional<std::vector<dmat4>> read_instances(const Document& document, const Json& attributes, SourceFile& source) {
    std::optional<std::size_t> count;
    for (const Json& reference : attributes.members()) {
        const std::size_t length = whole_number(document.item("accessors", reference)["count"]);
        if (count && length != *count) attributes.refuse("they differ in length");
        count = length;
        if (reference.key().starts_with("_COLOR")) source.ignore("the colours of instances");
    }
    if (!count) return std::nullopt;
    document.reserve(*count, sizeof(dmat4));
    const auto read = [&]<typename Value>(std::string_view name, const Value& fallback) {
        return attributes[name] ? read_accessor<Value>(document, attributes[name])
                                : std::vector<Value>(*count, fallback);
    };
    const auto translations = read("TRANSLATION", vec3{0}), scales = read("SCALE", vec3{1});
    const auto rotations = read("ROTATION", vec4{0, 0, 0, 1});
    std::vector<dmat4> instances(*count);
    for (std::size_t i = 0; i < *count; ++i) instances[i] = NodePose{translations[i], rotations[i], scales[i]}.matrix();
    return instances;
}

NamedAttributes read_instance_attributes(const Document& document, const Json& accessors, const SourceFile& source) {
    const auto read = [&]<typename Value>(const std::string& name, Value) {
        return read_accessor<Value>(document, accessors[name]);
    };
    std::vector<std::string> warnings;
    NamedAttributes attributes = read_custom_attributes(document, accessors, read, warnings);
    for (const std::string& warning : warnings) source.warn(warning);
    return attributes;
}

/// Empty where `extras` names none.
std::string read_category(const Json& extras) {
    if (!extras.is_object()) return "";
    for (const char* key : {"class", "category", "label"}) {
        if (extras[key].is_text()) return extras[key].text();
        if (extras[key].is_number()) return extras[key].dump();
    }
    return "";
}

Camera read_camera(const Json& json) {
    Camera camera{.name = name_of(json)};
    float aspect = 0;
    if (json["type"].choice({"perspective", "orthographic"}) == 0) {
        camera.fov = to_degrees(json["perspective"]["yfov"].number());
        aspect = json["perspective"]["aspectRatio"].number(0);
    } else {
        camera.projection = Projection::orthographic;
        camera.height = 2 * std::abs(json["orthographic"]["ymag"].number());
        aspect = 2 * std::abs(json["orthographic"]["xmag"].number(0)) / camera.height;
    }
    if (aspect > 0) camera.aspect = aspect;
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

float light_scale(const Json& generator, const Json& lights, const SourceFile& source) {
    constexpr float watts_per_lumen = 1 / 683.0f;
    const LightUnits units = source.options().light_units;
    if (units == LightUnits::blender) return watts_per_lumen;
    if (units == LightUnits::uniform || lights.size() == 0 || !is_from_recent_blender(generator.text(""))) return 1;
    source.options().log.print(LogLevel::notice,
                               "{}: dividing its lamps by the 683 that Blender's exporter multiplies them by; "
                               "--light-units uniform keeps them",
                               source.path().string());
    return watts_per_lumen;
}

Light read_light(const Json& json, float scale, SourceFile& source) {
    Light light{.name = name_of(json)};
    constexpr std::array types{LightType::point, LightType::spot, LightType::sun};
    light.type = types.at(json["type"].choice({"point", "spot", "directional"}));
    set_emission(light, json["color"].vector<vec3>(vec3{1}) * json["intensity"].number(1) * scale);
    light.outer_angle = to_degrees(json["spot"]["outerConeAngle"].number(to_radians(light.outer_angle)));
    light.inner_angle = std::min(to_degrees(json["spot"]["innerConeAngle"].number(0)), light.outer_angle);
    if (json["range"]) source.ignore("the range of lights");
    return light;
}

class NodeReader {
public:
    NodeReader(const Document& document, const std::set<std::size_t>& switched, SourceFile& source, Scene& scene)
        : document_(document), switched_(switched), source_(source), scene_(scene), nodes_(document["nodes"]),
          lights_(document["extensions"]["KHR_lights_punctual"]["lights"]), parents_(nodes_.size()) {}

    NodeTable read() {
        table_.light_scale = light_scale(document_["asset"]["generator"], lights_, source_);
        for (std::size_t i = 0; i < parents_.size(); ++i) {
            for (const std::size_t child : indices(nodes_.element(i)["children"])) parents_[child] = i;
        }
        walk(roots());
        // Without scenes every node is shown, and one that no root leads to hangs from a cycle.
        for (std::size_t i = 0; i < parents_.size() && document_["scenes"].size() == 0; ++i) add_with_ancestors(i);

        std::set<std::size_t> skins;
        for (const std::uint32_t node : table_.with_mesh) {
            const Json skin = table_.json[node]["skin"];
            if (!has_index(skin) || !skins.insert(whole_number(skin)).second) continue;
            for (const std::size_t joint : indices(document_.item("skins", skin)["joints"])) add_with_ancestors(joint);
        }
        return std::move(table_);
    }

private:
    std::vector<std::size_t> indices(const Json& list) const {
        std::vector<std::size_t> values;
        for (const Json& reference : list.elements()) {
            nodes_.referred_to_by(reference);
            values.push_back(whole_number(reference));
        }
        return values;
    }

    std::vector<std::size_t> roots() const {
        const Json scenes = document_["scenes"], chosen = document_["scene"];
        if (scenes.size() > 1) {
            source_.options().log.print(LogLevel::notice, "{}: rendering its {} scene, one of {}",
                                        source_.path().string(), has_index(chosen) ? "default" : "first",
                                        scenes.size());
        }
        if (scenes.size() > 0)
            return indices((has_index(chosen) ? scenes.referred_to_by(chosen) : scenes.element(0))["nodes"]);
        std::vector<std::size_t> orphans;
        for (std::size_t i = 0; i < parents_.size(); ++i) {
            if (!parents_[i]) orphans.push_back(i);
        }
        return orphans;
    }

    [[noreturn]] static void refuse_ancestry(std::size_t index) {
        fail(ErrorKind::input, "node {} has two parents, or is its own ancestor", index);
    }

    /// With its name and transform alone.
    std::uint32_t add(std::size_t index, std::optional<std::uint32_t> parent) {
        const auto place = static_cast<std::uint32_t>(scene_.nodes.size());
        if (!table_.in_scene.try_emplace(index, place).second) refuse_ancestry(index);
        const Json& json = table_.json.emplace_back(nodes_.element(index));
        const std::optional<dmat4> matrix = read_matrix(json["matrix"]);
        scene_.nodes.push_back({name_of(json), parent, matrix ? *matrix : read_placement(json).matrix()});
        return place;
    }

    void add_with_ancestors(std::size_t index) {
        std::vector<std::size_t> missing;
        std::optional<std::size_t> above = index;
        for (; above && !table_.in_scene.contains(*above); above = parents_[*above]) {
            if (missing.size() > parents_.size()) refuse_ancestry(*above);
            missing.push_back(*above);
        }
        std::optional<std::uint32_t> parent;
        if (above) parent = table_.in_scene.at(*above);
        for (; !missing.empty(); missing.pop_back()) parent = add(missing.back(), parent);
    }

    void add_contents(std::uint32_t place, bool is_visible) {
        const Json& json = table_.json[place];
        const Json extensions = json["extensions"];
        Node& node = scene_.nodes[place];
        node.category = read_category(json["extras"]);
        if (const Json camera = json["camera"]; has_index(camera)) {
            node.camera = scene_.cameras.size();
            scene_.cameras.push_back(read_camera(document_.item("cameras", camera)));
            document_.reserve(1, scene_.cameras.back().name.size());
        }
        if (!is_visible) return;
        if (const Json light = extensions["KHR_lights_punctual"]["light"]; has_index(light)) {
            node.light = scene_.lights.size();
            scene_.lights.push_back(read_light(lights_.referred_to_by(light), table_.light_scale, source_));
            document_.reserve(1, scene_.lights.back().name.size());
        }
        if (!has_index(json["mesh"])) return;
        if (node.category.empty()) node.category = read_category(document_.item("meshes", json["mesh"])["extras"]);
        document_.reserve(1, node.category.size());
        const Json accessors = extensions["EXT_mesh_gpu_instancing"]["attributes"];
        if (auto instances = read_instances(document_, accessors, source_)) {
            if (instances->empty()) return;
            node.instances = std::move(*instances);
            node.attributes = read_instance_attributes(document_, accessors, source_);
        }
        table_.with_mesh.push_back(place);
    }

    /// Depth first, without recursion, since a chain of nodes may be long.
    void walk(const std::vector<std::size_t>& roots) {
        struct Visit {
            std::size_t index;
            std::optional<std::uint32_t> parent;
            bool is_visible;
        };
        std::vector<Visit> pending;
        const auto push = [&](const std::vector<std::size_t>& nodes, std::optional<std::uint32_t> parent,
                              bool is_visible) {
            for (std::size_t i = nodes.size(); i-- > 0;) pending.push_back({nodes[i], parent, is_visible});
        };
        push(roots, std::nullopt, true);
        while (!pending.empty()) {
            const Visit visit = pending.back();
            pending.pop_back();
            const std::uint32_t place = add(visit.index, visit.parent);
            const Json& json = table_.json[place];
            const bool is_on = json["extensions"]["KHR_node_visibility"]["visible"].boolean(true);
            const bool is_switched = switched_.contains(visit.index);
            const bool is_visible = visit.is_visible && (is_on || is_switched);
            scene_.nodes[place].switched_off = !is_on && is_switched;
            add_contents(place, is_visible);
            push(indices(json["children"]), place, is_visible);
        }
    }

    const Document& document_;
    const std::set<std::size_t>& switched_;
    SourceFile& source_;
    Scene& scene_;
    Json nodes_, lights_;
    /// By the file's index.
    std::vector<std::optional<std::size_t>> parents_;
    NodeTable table_;
};

} // namespace

NodeTable read_nodes(const Document& document, const std::set<std::size_t>& switched, SourceFile& source,
                     Scene& scene) {
    return NodeReader{document, switched, source, scene}.read();
}

NodePose read_placement(const Json& node) {
    const std::optional<dmat4> matrix = read_matrix(node["matrix"]);
    if (!matrix) {
        return {node["translation"].vector<dvec3>(dvec3{0}),
                node["rotation"].vector<glm::dvec4>(glm::dvec4{0, 0, 0, 1}), node["scale"].vector<dvec3>(dvec3{1})};
    }
    glm::dmat3 axes{*matrix};
    dvec3 scale{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    if (glm::determinant(axes) < 0) scale.x = -scale.x;
    for (int c = 0; c < 3; ++c) axes[c] = scale[c] == 0 ? glm::dmat3{1}[c] : axes[c] / scale[c];
    const glm::dquat turn = glm::quat_cast(axes);
    return {dvec3{(*matrix)[3]}, {turn.x, turn.y, turn.z, turn.w}, scale};
}

} // namespace angara::engine::gltf
