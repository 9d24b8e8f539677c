#include "import/scene_file/settings.h"

#include <array>

#include "angara/fields.h"
#include "import/formats.h"
#include "import/scene_file/addresses.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/inputs.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/graph_checks.h"
#include "scene/studio.h"

namespace angara::engine::scene_file {
namespace {

/// Null takes away what an included file has set.
template <typename Value, typename Read>
void change(std::optional<Value>& value, const Json& json, const Read& read) {
    if (json.is_null()) {
        value.reset();
    } else if (json) {
        value = read(json);
    }
}

vec3 read_background(const Json& json) {
    constexpr std::array<float, 3> greys{1, 128 / 255.0f, 0};
    if (!is_triple(json)) return vec3{greys.at(json.choice({"white", "grey", "black"}))};
    const vec3 color = json.is_text() ? read_srgb(json) : read_color(json);
    if (max_component(color) > 1) json.refuse("its values must be from 0 to 1");
    return color;
}

void read_render(const Json& json, ImportedScene& imported) {
    check_keys(json, "render");
    read_fields(setting_fields, json, imported.settings);
    if (json["size"]) imported.has_size = true;
    if (json["exposure"]) imported.exposure = json["exposure"].number();
    if (json["tonemap"]) imported.tonemap = name_of(choose<std::size_t>(json["tonemap"], "tonemap"), "tonemap");
    change(imported.background, json["background"], read_background);
    if (json["ground"]) imported.shadow_ground = choose<bool>(json["ground"], "ground");
    if (const Json variant = json["variant"]; variant.is_null()) {
        imported.variant.clear();
    } else if (variant) {
        imported.variant = read_variant(variant, imported.scene);
    }
}

Daylight read_daylight(const Json& json) {
    check_keys(json, "daylight");
    Daylight daylight;
    read_fields(daylight_fields, json, daylight);
    if (daylight.sun_direction == Vec3{}) json["sun_direction"].refuse("must not be zero");
    return daylight;
}

Atmosphere read_atmosphere(const Json& json) {
    check_keys(json, "atmosphere");
    Atmosphere atmosphere;
    read_fields(atmosphere_fields, json, atmosphere);
    return atmosphere;
}

Sky read_sky(const Json& json, const SourceFile& source) {
    check_keys(json, "sky");
    const bool is_product = json["studio"].is_text() && json["studio"].choice({"product"}) == 0;
    const bool is_studio = is_product || json["studio"].boolean(false);
    if (is_studio ? json["map"] || json["daylight"] : json["map"] && json["daylight"])
        json.refuse("\"map\", \"daylight\" and \"studio\" cannot be combined");
    if (json["atmosphere"] && (is_studio || json["map"] || json["daylight"]))
        json["atmosphere"].refuse("cannot be combined with \"map\", \"daylight\" or \"studio\"");
    Sky sky = is_studio ? studio_sky(is_product ? Studio::product : Studio::general) : Sky{};
    read_fields(sky_fields, json, sky);
    sky.color = to_public(to_engine(sky.color) * read_not_negative(json["intensity"], 1));
    if (const Json map = json["map"])
        sky.map = handle_of(read_sky_map(source.nested(locate_file(map, source), source.options())));
    if (json["daylight"]) sky.daylight = read_daylight(json["daylight"]);
    if (json["atmosphere"]) sky.atmosphere = read_atmosphere(json["atmosphere"]);
    return sky;
}

/// `root` holds the sky. The images that its graph may name are those of the sky that it replaces.
void read_sky_with_graph(const Json& root, const Json& maps, SourceFile source, Scene& scene) {
    InputContext context{maps, BitmapLoader{source}, Images{Scene{.sky = scene.sky}}};
    scene.sky = read_sky(root["sky"], source);
    scene.sky->graph = detail::Access::wrap<SkyGraph>(read_graph(root["sky"]["graph"], GraphRole::sky, context));
    context.bitmaps.finish(scene);
}

Fog read_fog(const Json& json) {
    check_keys(json, "fog");
    Fog fog{read_medium(json)};
    if (const Json corners = json["bounds"]) {
        if (corners.size() != 2) corners.refuse("expected two opposite corners, each [x, y, z]");
        Bounds bounds;
        for (const Json& corner : corners.elements()) bounds.grow(corner.vector<vec3>());
        fog.bounds = to_public(bounds);
    }
    return fog;
}

Pose read_pose(const Json& json) {
    check_keys(json, "pose");
    Pose pose;
    read_fields(pose_fields, json, pose);
    return pose;
}

/// By its name, or its path.
std::uint32_t find_camera(const Json& name, const Scene& scene) {
    if (name.text().starts_with('/')) {
        const std::uint32_t node = NodeAddresses{scene}.find(name.text(), name);
        if (!scene.nodes[node].camera) name.refuse("that object is no camera");
        return node;
    }
    Names names;
    std::vector<std::uint32_t> nodes;
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.camera) continue;
        names.emplace_back(node.name.empty() ? scene.cameras[*node.camera].name : node.name);
        nodes.push_back(i);
    }
    return nodes[name.choice(names)];
}

} // namespace

std::string read_variant(const Json& name, const Scene& scene) {
    if (scene.variants.empty()) name.refuse("there are no variants of materials; a USD stage's go in import.variants");
    return scene.variants[name.choice({scene.variants.begin(), scene.variants.end()})];
}

void read_settings(const Json& json, const Json& maps, const SourceFile& source, ImportedScene& imported) {
    Scene& scene = imported.scene;
    read_render(json["render"], imported);
    if (json["sky"].is_object() && json["sky"]["graph"]) {
        read_sky_with_graph(json, maps, source, scene);
    } else {
        change(scene.sky, json["sky"], [&](const Json& sky) { return read_sky(sky, source); });
    }
    change(scene.fog, json["fog"], read_fog);
    change(imported.pose, json["pose"], read_pose);
    change(scene.view, json["render"]["camera"], [&](const Json& name) { return find_camera(name, scene); });
}

} // namespace angara::engine::scene_file
