#include "scene/validate.h"

#include <cmath>

#include "base/error.h"
#include "base/fields.h"
#include "base/text.h"
#include "image/size_limit.h"
#include "scene/curves.h"
#include "scene/fields.h"
#include "scene/input_map.h"
#include "scene/lamp_emission.h"
#include "scene/named_attributes.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

constexpr float largest = std::numeric_limits<float>::max();

static_assert(member_count<Light>() == 3 + light_fields.size() && member_count<Camera>() == 2 + camera_fields.size() &&
                  member_count<Atmosphere>() == atmosphere_fields.size() &&
                  member_count<Sky>() == 4 + sky_fields.size() && member_count<Daylight>() == daylight_fields.size() &&
                  member_count<Medium>() == medium_fields.size() && member_count<Pose>() == pose_fields.size(),
              "each member needs a row in angara/fields.h");
static_assert(member_count<Material>() == 6 + material_fields.size(),
              "a material's field needs a row in scene/fields.h");

/// Finite also after rounding to float.
bool is_finite(double value) { return std::abs(value) <= largest; }

template <typename Vector>
requires(!std::is_arithmetic_v<Vector>) bool is_finite(const Vector& vector) {
    for (int i = 0; i < Vector::length(); ++i) {
        if (!is_finite(vector[i])) return false;
    }
    return true;
}

/// One item of the scene, and the checks that name it when they fail.
struct Item {
    std::string_view kind, name;
    std::optional<std::size_t> number;

    template <typename... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
        std::string label{kind};
        if (!name.empty()) {
            label += fmt::format(" \"{}\"", name);
        } else if (number) {
            label += fmt::format(" {}", *number);
        }
        fail(ErrorKind::input, "{}: {}", label, fmt::format(format, std::forward<Args>(args)...));
    }

    template <typename Value>
    void finite(std::string_view what, const Value& value) const {
        if (!is_finite(value)) refuse("its {} is not finite", what);
    }

    void positive(std::string_view what, float value) const {
        finite(what, value);
        if (value <= 0) refuse("its {} is {}, and must be above 0", what, value);
    }

    void not_negative(std::string_view what, const vec3& value) const {
        finite(what, value);
        if (max_component(-value) > 0) refuse("its {} is negative", what);
    }

    void index(std::string_view what, std::optional<std::uint32_t> value, std::size_t count) const {
        if (value && *value >= count) refuse("{} index {} is past the scene's {}", what, *value, count);
    }

    /// Names the item in an error of `check`.
    void named_attributes(void (*check)(const NamedAttributes&, std::size_t), const NamedAttributes& attributes,
                          std::size_t count) const {
        try {
            check(attributes, count);
        } catch (const Error& error) {
            refuse("{}", error.what());
        }
    }

    template <typename Value>
    void attribute(std::string_view what, const std::vector<Value>& values, std::size_t vertices) const {
        if (!values.empty() && values.size() != vertices) {
            refuse("it has {} {}s for {} vertices", values.size(), what, vertices);
        }
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!is_finite(values[i])) refuse("the {} of vertex {} is not finite", what, i);
        }
    }
};

/// Compares the floats that are rendered: a file's pi, as a float, is more than 180 degrees.
void validate_number(const Item& item, const FieldInfo& field, double given, const FieldRange& range) {
    const auto rendered = [&](double number) {
        return field.unit == FieldUnit::degrees ? to_radians(number) : static_cast<float>(number);
    };
    const FieldRange limits{range.has_low() ? rendered(range.low) : -largest,
                            range.has_high() ? rendered(range.high) : largest, range.excludes_low, range.excludes_high};
    if (limits.contains(rendered(given))) return;

    const std::string noun = field.noun_or_name();
    const auto value = static_cast<float>(given);
    item.finite(noun, rendered(given));
    if (range.has_low() && range.has_high() && !range.excludes_low && !range.excludes_high)
        item.refuse("its {} is {}, outside {} to {}", noun, value, range.low, range.high);
    if (rendered(given) >= limits.high) {
        item.refuse("its {} must be {}{}", noun, range_text({.high = range.high, .excludes_high = range.excludes_high}),
                    field.unit == FieldUnit::degrees ? " degrees" : "");
    }
    if (range.low == 0 && !range.excludes_low) item.refuse("its {} is negative", noun);
    item.refuse("its {} is {}, and must be {}", noun, value,
                range_text({.low = range.low, .excludes_low = range.excludes_low}));
}

/// A field that this type of light or camera does not use has no upper limit.
template <typename Table, typename Struct, typename Type = int>
void validate_fields(const Item& item, const Table& table, const Struct& part, Type type = {}) {
    for (const Field<Struct>& field : table) {
        const FieldKind kind = field.type.kind;
        if (kind == FieldKind::flag || kind == FieldKind::name) continue;
        const FieldValue value = field.get(part);
        if (const auto* choice = std::get_if<std::string>(&value)) {
            if (std::ranges::count(field.choices, *choice) == 0)
                item.refuse("{} is no {}", *choice, field.noun_or_name());
            continue;
        }
        FieldRange range = field.range;
        if (!field.is_used_by(type)) range = {.low = range.low, .excludes_low = range.excludes_low};
        if (const auto* number = std::get_if<double>(&value)) validate_number(item, field, *number, range);
        if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
            for (const double number : *numbers) validate_number(item, field, number, range);
        }
    }
}

void validate_geometry(const Item& item, const Geometry& geometry) {
    const std::size_t vertices = geometry.positions.size();
    for (const uvec3& triangle : geometry.triangles) {
        const std::uint32_t highest = glm::max(triangle.x, glm::max(triangle.y, triangle.z));
        if (highest >= vertices) item.refuse("index {} is past its {} vertices", highest, vertices);
    }
    try {
        check_round(geometry);
    } catch (const Error& error) {
        item.refuse("{}", error.what());
    }
    item.attribute("normal", geometry.normals, vertices);
    item.attribute("tangent", geometry.tangents, vertices);
    for (const auto& uvs : geometry.uvs) item.attribute("UV", uvs, vertices);
    item.attribute("colour", geometry.colors, vertices);
    item.named_attributes(check_vertex_attributes, geometry.attributes, vertices);
}

void validate_meshes(const Scene& scene, std::unordered_set<const Geometry*> checked) {
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        const Item item{"mesh", scene.meshes[i].name, i};
        for (const MeshPart& part : scene.meshes[i].parts) {
            if (!part.geometry) item.refuse("a part has no geometry");
            item.index("material", part.material, scene.materials.size());
            for (const VariantMaterial& choice : part.variants) {
                item.index("variant", choice.variant, scene.variants.size());
                item.index("material", choice.material, scene.materials.size());
            }
            if (checked.insert(part.geometry.get()).second) validate_geometry(item, *part.geometry);
        }
    }
}

void validate_bitmap(const Item& item, const Bitmap& bitmap) {
    check_image_size(fmt::format("bitmap \"{}\"", bitmap.name), bitmap.width, bitmap.height);
    if (bitmap.channels < 1 || bitmap.channels > 4) {
        item.refuse("bitmap \"{}\" has {} channels, outside 1 to 4", bitmap.name, bitmap.channels);
    }
    const std::size_t size = sample_size(bitmap.type) * bitmap.width * bitmap.height * bitmap.channels;
    if (bitmap.samples.size() != size) {
        item.refuse("bitmap \"{}\" has {} bytes, and its size calls for {}", bitmap.name, bitmap.samples.size(), size);
    }
}

/// For a lamp or the sky.
void validate_map(const Item& item, const Bitmap& map) {
    if (!map.tiles.empty()) item.refuse("bitmap \"{}\" is a set of UDIM tiles, which only materials take", map.name);
    validate_bitmap(item, map);
}

void validate_texture(const Item& item, std::string_view input, const Texture& texture) {
    if (!texture.bitmap) item.refuse("the texture of its {} has no bitmap", input);
    validate_bitmap(item, *texture.bitmap);
    if (texture.uv_set != 0 && texture.uv_set != 1) {
        item.refuse("the texture of its {} uses UV set {}, and only 0 and 1 exist", input, texture.uv_set);
    }
    item.finite("texture transform", texture.transform);
}

/// The scene controller checks how its nodes are linked.
void validate_graph(const Item& item, std::string_view input, const InputMap& graph) {
    for (const MapNode& node : graph.nodes) {
        if (node.op == MapOp::texture || node.texture.bitmap) validate_texture(item, input, node.texture);
    }
}

void validate_source(const Item& item, std::string_view input, const InputSource& source) {
    item.finite(input, source.factor);
    item.finite(input, source.offset);
    if (source.texture) validate_texture(item, input, *source.texture);
    if (source.graph) validate_graph(item, input, *source.graph);
}

void validate_material(const Item& item, const Material& material) {
    for (const auto& [input, source] : material.inputs) {
        const auto index = static_cast<std::size_t>(input);
        if (index >= material_inputs.size()) item.refuse("there is no input {}", index);
        validate_source(item, material_inputs[index].name, source);
    }
    validate_fields(item, material_fields, material);
    if (material.interior) validate_fields(item, medium_fields, *material.interior);
    if (!material.volume) return;
    validate_fields(item, volume_fields, material.volume->values);
    for (const auto& [input, graph] : material.volume->graphs) validate_graph(item, input, *graph);
}

void validate_light(const Item& item, const Light& light) {
    item.not_negative("emission", emission_of(light));
    validate_fields(item, light_fields, light, light.type);
    item.finite("emission", peak_emission(light));
    if (light.texture) validate_map(item, *texture_of(light));
    if (to_radians(light.inner_angle) > to_radians(light.outer_angle))
        item.refuse("its inner angle is above its outer angle");
}

void validate_camera(const Item& item, const Camera& camera) {
    validate_fields(item, camera_fields, camera, camera.projection);
    if (camera.aspect) item.positive("aspect ratio", *camera.aspect);
    if (camera.longitudes.x == camera.longitudes.y || camera.latitudes.x == camera.latitudes.y)
        item.refuse("its two longitudes must differ, and so must its two latitudes");
    if (camera.far_clip && *camera.far_clip <= camera.near_clip) {
        item.refuse("its far clipping distance, {}, must be above the near one, {}", *camera.far_clip,
                    camera.near_clip);
    }
}

/// Each node and each instance is named by its whole path, which grows with the depth of the hierarchy.
void validate_paths(const Scene& scene) {
    constexpr std::size_t limit = std::size_t{1} << 30, separator_and_index = 4;
    std::vector<std::size_t> lengths;
    lengths.reserve(scene.nodes.size());
    std::size_t total = 0;
    for (const Node& node : scene.nodes) {
        lengths.push_back((node.parent ? lengths[*node.parent] : 0) + node.name.size() + separator_and_index);
        total += lengths.back() * (1 + node.instances.size());
        if (total <= limit) continue;
        fail(ErrorKind::input,
             "the paths of its nodes and instances are past the limit of {} in all; flatten the hierarchy or shorten "
             "the names",
             format_bytes(limit));
    }
}

void validate_nodes(const Scene& scene) {
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const Item item{"node", node.name, i};
        if (node.parent && *node.parent >= i) item.refuse("its parent, node {}, must come before it", *node.parent);
        item.index("mesh", node.mesh, scene.meshes.size());
        item.index("light", node.light, scene.lights.size());
        item.index("camera", node.camera, scene.cameras.size());
        item.named_attributes(check_object_attributes, node.attributes, node.instances.size());
    }
    validate_paths(scene);
    const std::vector<dmat4> transforms = world_transforms(scene);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Item item{"node", scene.nodes[i].name, i};
        item.finite("transform", transforms[i]);
        for (const dmat4& instance : scene.nodes[i].instances) item.finite("instance", transforms[i] * instance);
    }

    const Item view{"the view"};
    view.index("node", scene.view, scene.nodes.size());
    if (scene.view && !scene.nodes[*scene.view].camera) view.refuse("node {} has no camera", *scene.view);
}

void validate_sky(const Sky& sky) {
    const Item item{"the sky"};
    validate_fields(item, sky_fields, sky);
    if (sky.map) validate_map(item, *map_of(sky));
    if (sky.graph) validate_graph(item, "graph", *graph_of(sky));
    if (sky.atmosphere) validate_fields(item, atmosphere_fields, *sky.atmosphere);
    if (!sky.daylight) return;
    validate_fields(item, daylight_fields, *sky.daylight);
    item.positive("sun direction's length", glm::length(to_engine(sky.daylight->sun_direction)));
}

void validate_fog(const Fog& fog) {
    const Item item{"the fog"};
    validate_fields(item, medium_fields, fog.medium);
    if (fog.bounds) item.not_negative("box's size", to_engine(*fog.bounds).size());
}

template <typename Value>
void validate_each(std::string_view kind, const std::vector<Value>& values, void (*check)(const Item&, const Value&)) {
    for (std::size_t i = 0; i < values.size(); ++i) check({kind, values[i].name, i}, values[i]);
}

} // namespace

void validate(const Scene& scene) { validate(scene, {}); }

void validate(const Scene& scene, std::unordered_set<const Geometry*> valid) {
    validate_nodes(scene);
    validate_meshes(scene, std::move(valid));
    validate_material({"the default material"}, scene.default_material);
    validate_each("material", scene.materials, validate_material);
    validate_each("light", scene.lights, validate_light);
    validate_each("camera", scene.cameras, validate_camera);
    if (scene.sky) validate_sky(*scene.sky);
    if (scene.fog) validate_fog(*scene.fog);
}

} // namespace angara::engine
