#include "session/info.h"

#include <algorithm>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "base/printable.h"
#include "base/text.h"
#include "controller/compiled_scene.h"
#include "controller/scene_controller.h"
#include "import/scene_file/addresses.h"
#include "import/scene_file/vocabulary.h"
#include "render/renderer.h"
#include "scene/paths.h"

namespace angara::engine {
namespace {

using Document = nlohmann::ordered_json;

std::vector<CameraInfo> list_cameras(const Scene& scene) {
    std::vector<CameraInfo> cameras;
    if (scene.cameras.empty()) return cameras;
    const std::vector<std::string> paths = node_paths(scene);
    const std::vector<dmat4> transforms = world_transforms(scene);
    for (std::uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.camera) continue;
        const Camera& camera = scene.cameras[*node.camera];
        cameras.push_back(
            {node.name.empty() ? camera.name : node.name, paths[i], camera, dvec3{transforms[i][3]}, scene.view == i});
    }
    return cameras;
}

/// The default material has the index after the others.
struct Uses {
    std::vector<bool> meshes, materials;
};

Uses count_things(const Scene& scene, SceneInfo& info) {
    std::vector<std::uint64_t> placements(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh) placements[*node.mesh] += std::max<std::size_t>(node.instances.size(), 1);
        if (node.light) ++info.lamps;
    }
    Uses uses{{placements.begin(), placements.end()}, std::vector<bool>(scene.materials.size() + 1)};
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        if (placements[i] == 0) continue;
        for (const MeshPart& part : scene.meshes[i].parts) {
            info.triangles += part.geometry->triangles.size();
            info.vertices += part.geometry->positions.size();
            info.placed_triangles += placements[i] * part.geometry->triangles.size();
            uses.materials[part.material.value_or(scene.materials.size())] = true;
        }
    }
    info.nodes = scene.nodes.size();
    info.textures = scene_file::Images{scene}.bitmaps.size();
    return uses;
}

/// The first `count`, by name.
std::vector<Identity> sorted(std::vector<Identity> identities, std::size_t count) {
    identities.resize(count);
    std::ranges::sort(identities, {}, &Identity::name);
    return identities;
}

void list_identities(const CompiledScene& compiled, const Uses& uses, SceneInfo& info) {
    info.objects = compiled.objects;
    info.groups = sorted(compiled.groups, compiled.groups.size());
    // The unused materials come last.
    info.materials = sorted(compiled.materials, std::count(uses.materials.begin(), uses.materials.end(), true));
    for (std::size_t i = 0; i < uses.meshes.size(); ++i) {
        if (uses.meshes[i]) info.meshes.push_back(compiled.meshes[i]);
    }
    std::ranges::sort(info.meshes, {}, &Identity::name);
}

struct IdList {
    std::string_view kind;
    const std::vector<Identity>& identities;
};

std::array<IdList, 4> id_lists(const SceneInfo& info) {
    return {{{"object", info.objects}, {"mesh", info.meshes}, {"material", info.materials}, {"group", info.groups}}};
}

std::string_view projection_of(const Camera& camera) { return scene_file::name_of(camera.projection, "projection"); }

std::string format_point(const dvec3& point) { return fmt::format("{:.6g},{:.6g},{:.6g}", point.x, point.y, point.z); }

std::string format_camera(const CameraInfo& info) {
    const Camera& camera = info.camera;
    std::string lens{projection_of(camera)};
    if (camera.projection == Projection::perspective) lens = fmt::format("{:.4g} degrees", glm::degrees(camera.fov));
    return fmt::format("{}: {}, at {}{}", info.name.empty() ? info.path : info.name, lens, format_point(info.position),
                       info.is_view ? " (default)" : "");
}

/// Rows under headings in a margin.
class Sheet {
public:
    explicit Sheet(bool in_full) : in_full_(in_full) {}

    void add(std::string_view heading, std::string_view row) {
        text_ += fmt::format("{:<13}{}\n", heading, printable(row));
    }

    template <typename Item, typename Format>
    void add_list(std::string_view heading, const std::vector<Item>& items, const Format& format) {
        constexpr std::size_t most = 20;
        const std::size_t shown = in_full_ ? items.size() : std::min(items.size(), most);
        if (items.empty()) add(heading, "none");
        for (std::size_t i = 0; i < shown; ++i) add(i == 0 ? heading : "", format(items[i]));
        if (shown < items.size()) add("", fmt::format("and {} more, which --all lists", items.size() - shown));
    }

    const std::string& text() const { return text_; }

private:
    bool in_full_;
    std::string text_;
};

Document point_json(const dvec3& point) { return {point.x, point.y, point.z}; }

Document camera_json(const CameraInfo& info) {
    const Camera& camera = info.camera;
    Document json{{"name", info.name},
                  {"path", info.path},
                  {"default", info.is_view},
                  {"position", point_json(info.position)},
                  {"projection", projection_of(camera)}};
    if (camera.projection == Projection::perspective) json["fov"] = glm::degrees(camera.fov);
    if (camera.projection == Projection::orthographic) json["height"] = camera.height;
    return json;
}

} // namespace

SceneInfo inspect_scene(const std::filesystem::path& path, const ImportOptions& options, const Overrides& overrides) {
    Shot shot = load_unaimed_shot(path, options, overrides);
    validate(shot.settings);
    SceneInfo info;
    const Uses uses = count_things(shot.scene, info);
    info.bounds = scene_bounds(shot.scene);
    info.cameras = list_cameras(shot.scene);
    info.variants = shot.scene.variants;
    info.animations = list_animations(shot.scene);
    info.size = {shot.settings.width, shot.settings.height};
    info.files = std::move(shot.files);
    info.unsupported = std::move(shot.ignored);

    aim_camera(shot.scene, {}, aspect_of(shot.settings));
    const auto compiled = SceneController{options.log}.compile(shot.scene);
    list_identities(*compiled, uses, info);
    info.memory = memory_need(*compiled, shot.settings);
    return info;
}

std::string format_info(const SceneInfo& info, bool in_full) {
    Sheet sheet{in_full};
    sheet.add("objects", fmt::format("{}, in {} nodes", info.objects.size(), info.nodes));
    sheet.add("meshes",
              fmt::format("{}, with {} triangles and {} vertices", info.meshes.size(), info.triangles, info.vertices));
    sheet.add("triangles", fmt::format("{} in all objects", info.placed_triangles));
    sheet.add("materials", std::to_string(info.materials.size()));
    sheet.add("textures", std::to_string(info.textures));
    sheet.add("lamps", std::to_string(info.lamps));
    const vec3 size = info.bounds.size();
    sheet.add("bounds", info.bounds.empty()
                            ? "none"
                            : fmt::format("{} to {}: {:.4g} x {:.4g} x {:.4g} m", format_point(info.bounds.low),
                                          format_point(info.bounds.high), size.x, size.y, size.z));
    sheet.add("memory",
              fmt::format("{} on each device at {}x{}", format_bytes(info.memory.total()), info.size.x, info.size.y));
    sheet.add("", describe_parts(info.memory));

    const auto as_it_is = [](const std::string& text) { return text; };
    sheet.add_list("cameras", info.cameras, format_camera);
    sheet.add_list("variants", info.variants, as_it_is);
    sheet.add_list("animations", info.animations, [](const AnimationInfo& animation) {
        return fmt::format("{}: {:.4g} s{}", animation.name.empty() ? "unnamed" : animation.name, animation.duration,
                           animation.is_default ? " (default)" : "");
    });
    sheet.add_list("unsupported", info.unsupported, as_it_is);
    sheet.add_list("object IDs", info.objects,
                   [](const Identity& object) { return fmt::format("{:>8}  {}", object.id, object.name); });

    std::vector<std::string> collisions;
    for (const IdList& list : id_lists(info)) {
        for (const Identity& identity : list.identities) {
            if (identity.collided)
                collisions.push_back(
                    fmt::format("{} {} was hashed again, to {}", list.kind, identity.name, identity.id));
        }
    }
    sheet.add_list("collisions", collisions, as_it_is);
    return sheet.text();
}

std::string info_json(const SceneInfo& info) {
    const MemoryNeed& memory = info.memory;
    const Document none = Document::array();
    Document json{{"counts",
                   {{"nodes", info.nodes},
                    {"objects", info.objects.size()},
                    {"meshes", info.meshes.size()},
                    {"triangles", info.triangles},
                    {"vertices", info.vertices},
                    {"placed_triangles", info.placed_triangles},
                    {"materials", info.materials.size()},
                    {"textures", info.textures},
                    {"lamps", info.lamps},
                    {"cameras", info.cameras.size()}}},
                  {"bounds", nullptr},
                  {"size", {info.size.x, info.size.y}},
                  {"memory",
                   {{"total", memory.total()},
                    {"geometry", memory.geometry},
                    {"textures", memory.textures},
                    {"sky", memory.sky},
                    {"film", memory.film},
                    {"other", memory.other}}},
                  {"cameras", none},
                  {"variants", info.variants},
                  {"animations", none},
                  {"unsupported", info.unsupported},
                  {"files", none}};
    if (!info.bounds.empty())
        json["bounds"] = {{"min", point_json(info.bounds.low)}, {"max", point_json(info.bounds.high)}};
    for (const CameraInfo& camera : info.cameras) json["cameras"].push_back(camera_json(camera));
    for (const AnimationInfo& animation : info.animations) {
        json["animations"].push_back(
            {{"name", animation.name}, {"duration", animation.duration}, {"default", animation.is_default}});
    }
    for (const std::filesystem::path& file : info.files) json["files"].push_back(file.string());
    for (const IdList& list : id_lists(info)) {
        Document& ids = json["ids"][std::string{list.kind}] = none;
        for (const Identity& identity : list.identities)
            ids.push_back({{"name", identity.name}, {"id", identity.id}, {"collided", identity.collided}});
    }
    // In ASCII, since terminals also obey control characters that JSON need not escape.
    return json.dump(2, ' ', true, Document::error_handler_t::replace) + '\n';
}

} // namespace angara::engine
