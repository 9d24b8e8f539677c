#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "import/formats.h"
#include "import/scene_file/objects.h"
#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"

namespace angara::engine {
namespace scene_file {
namespace {

void check_version(const Json& version) {
    if (!version) version.refuse(fmt::format("is missing; a scene file starts with \"version\": {}", format_version));
    if (version.integer(1, std::numeric_limits<int>::max()) > format_version) {
        version.refuse(fmt::format("this release reads versions up to {}; use a newer one", format_version));
    }
}

void read_settings(const Json& json, ImportedScene& imported) {
    check_keys(json, "render");
    RenderSettings& settings = imported.settings;
    if (const Json size = json["size"]) {
        if (size.size() != 2) size.refuse("expected [width, height]");
        settings.width = static_cast<int>(size.element(0).integer(1, RenderSettings::max_size));
        settings.height = static_cast<int>(size.element(1).integer(1, RenderSettings::max_size));
        imported.has_size = true;
    }
    settings.samples = static_cast<int>(json["spp"].integer(1, RenderSettings::max_samples, settings.samples));
    settings.seed = json["seed"].integer(0, std::numeric_limits<std::uint32_t>::max(), settings.seed);
    settings.max_bounces =
        static_cast<int>(json["max_bounces"].integer(0, RenderSettings::max_bounce_limit, settings.max_bounces));
    settings.filter = choose<PixelFilter>(json["filter"], "pixel_filter", settings.filter);
    settings.transparent = json["transparent"].boolean(settings.transparent);
    for (const Json& name : json["aovs"].elements()) settings.aovs.push_back(name.text());
    settings.depth_miss = json["depth_miss"].number(settings.depth_miss);
    if (json["ao_distance"]) settings.ao_distance = read_positive(json["ao_distance"]);
    if (json["time_limit"]) settings.time_limit = read_positive(json["time_limit"]);
    if (json["noise_threshold"]) settings.noise_threshold = read_positive(json["noise_threshold"]);
    if (json["clamp"]) settings.clamp = read_positive(json["clamp"]);
    if (json["exposure"]) imported.exposure = json["exposure"].number();
    if (json["tonemap"])
        imported.tonemap = vocabulary().at("tonemap").at(choose<std::size_t>(json["tonemap"], "tonemap"));
}

Daylight read_daylight(const Json& json) {
    check_keys(json, "daylight");
    Daylight daylight;
    const auto direction = json["sun_direction"].vector<dvec3>(daylight.sun_direction);
    if (direction == dvec3{0}) json["sun_direction"].refuse("must not be zero");
    daylight.sun_direction = glm::normalize(direction);
    daylight.turbidity = read_within(json["turbidity"], 1, 10, daylight.turbidity);
    daylight.ground_albedo = read_color(json["ground_albedo"], daylight.ground_albedo);
    return daylight;
}

Sky read_sky(const Json& json, const SourceFile& source) {
    check_keys(json, "sky");
    Sky sky{read_color(json["color"], vec3{1}) * read_not_negative(json["intensity"], 1)};
    if (const Json map = json["map"]) {
        if (json["daylight"]) map.refuse("cannot be combined with \"daylight\"");
        sky.map = import_sky_map(locate_file(map, source), source.options());
    }
    if (json["daylight"]) sky.daylight = read_daylight(json["daylight"]);
    sky.rotation = glm::radians(json["rotation"].number(0));
    sky.light_group = json["light_group"].text("");
    return sky;
}

Fog read_fog(const Json& json) {
    check_keys(json, "fog");
    Fog fog{read_medium(json)};
    if (const Json corners = json["bounds"]) {
        if (corners.size() != 2) corners.refuse("expected two opposite corners, each [x, y, z]");
        Bounds bounds;
        for (const Json& corner : corners.elements()) bounds.grow(corner.vector<vec3>());
        fog.bounds = bounds;
    }
    return fog;
}

std::uint32_t find_camera(const Json& name, const Scene& scene) {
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

ImportedScene read(const Json& root, SourceFile& source) {
    check_version(root["version"]);
    check_keys(root, "scene");
    ImportedScene imported;
    Scene& scene = imported.scene;
    read_settings(root["render"], imported);
    Materials materials{root, source, scene};
    read_objects(root["objects"], source, materials, scene);
    if (root["sky"]) scene.sky = read_sky(root["sky"], source);
    if (root["fog"]) scene.fog = read_fog(root["fog"]);
    if (const Json camera = root["render"]["camera"]) scene.view = find_camera(camera, scene);
    materials.finish();
    return imported;
}

} // namespace
} // namespace scene_file

ImportedScene read_scene_file(SourceFile& source) {
    const std::string text = read_file(source.path());
    const nlohmann::json root = parse_json(text);
    refuse_repeated_keys(text);
    return scene_file::read(Json{root}, source);
}

} // namespace angara::engine
