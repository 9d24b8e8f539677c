#include "cli/info_formats.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "angara/fields.h"
#include "angara/text.h"
#include "common/console.h"

namespace angara::cli {
namespace {

using Document = nlohmann::ordered_json;

struct IdList {
    std::string_view kind;
    const SharedList<Identity>& identities;
};

std::array<IdList, 4> id_lists(const SceneSummary& info) {
    return {{{"object", info.objects}, {"mesh", info.meshes}, {"material", info.materials}, {"group", info.groups}}};
}

std::string_view projection_of(const CameraSummary& camera) {
    return projection_names.at(static_cast<std::size_t>(camera.projection));
}

std::string format_point(const Point& point) { return fmt::format("{:.6g},{:.6g},{:.6g}", point.x, point.y, point.z); }

std::string format_bounds(const Box& box) {
    const auto [low, high] = box;
    return fmt::format("{} to {}: {:.4g} x {:.4g} x {:.4g} m", format_point(low), format_point(high), high.x - low.x,
                       high.y - low.y, high.z - low.z);
}

std::string describe_parts(const MemorySummary& need) {
    return fmt::format("geometry {}, textures {}, sky {}, film {}, other {}", byte_count_text(need.geometry),
                       byte_count_text(need.textures), byte_count_text(need.sky), byte_count_text(need.film),
                       byte_count_text(need.other));
}

std::string format_camera(const CameraSummary& info) {
    std::string lens{projection_of(info)};
    if (info.projection == Projection::perspective) lens = fmt::format("{:.4g} degrees", info.fov);
    return fmt::format("{}: {}, at {}{}", info.name.empty() ? info.path : info.name, lens, format_point(info.position),
                       info.is_view ? " (default)" : "");
}

/// Rows under headings in a margin.
class Sheet {
public:
    explicit Sheet(bool in_full) : in_full_(in_full) {}

    void add(std::string_view heading, std::string_view row) {
        text_ += fmt::format("{:<13}{}\n", heading, safe_text(row));
    }

    template <typename List, typename Format>
    void add_list(std::string_view heading, const List& items, const Format& format) {
        constexpr std::size_t most = 20;
        const std::size_t shown = in_full_ ? items.size() : std::min(items.size(), most);
        if (shown == 0) add(heading, "none");
        for (std::size_t i = 0; i < shown; ++i) add(i == 0 ? heading : "", format(items[i]));
        if (shown < items.size()) add("", fmt::format("and {} more, which --all lists", items.size() - shown));
    }

    const std::string& text() const { return text_; }

private:
    bool in_full_;
    std::string text_;
};

/// In ASCII, since terminals also obey control characters that JSON need not escape.
std::string json_text(const Document& json) { return json.dump(2, ' ', true, Document::error_handler_t::replace); }

Document point_json(const Point& point) { return {point.x, point.y, point.z}; }

Document camera_json(const CameraSummary& info) {
    Document json{{"name", info.name},
                  {"path", info.path},
                  {"default", info.is_view},
                  {"position", point_json(info.position)},
                  {"projection", projection_of(info)}};
    if (info.projection == Projection::perspective) json["fov"] = info.fov;
    if (info.projection == Projection::orthographic) json["height"] = info.height;
    return json;
}

} // namespace

std::string format_info(const SceneSummary& info, const RenderSettings& settings, bool in_full) {
    Sheet sheet{in_full};
    sheet.add("objects", fmt::format("{}, in {} nodes", info.objects.size(), info.nodes));
    sheet.add("meshes",
              fmt::format("{}, with {} triangles and {} vertices", info.meshes.size(), info.triangles, info.vertices));
    sheet.add("triangles", fmt::format("{} in all objects", info.placed_triangles));
    if (info.volumes > 0) sheet.add("volumes", fmt::format("{}, with {} voxels", info.volumes, info.voxels));
    if (info.strands > 0) sheet.add("strands", std::to_string(info.strands));
    if (info.points > 0) sheet.add("points", std::to_string(info.points));
    sheet.add("materials", std::to_string(info.materials.size()));
    sheet.add("textures", std::to_string(info.textures));
    sheet.add("lamps", std::to_string(info.lamps));
    sheet.add("bounds", info.bounds ? format_bounds(*info.bounds) : "none");
    sheet.add("memory", fmt::format("{} on each device at {}x{}", byte_count_text(info.memory.total()), settings.width,
                                    settings.height));
    sheet.add("", describe_parts(info.memory));

    const auto as_it_is = [](const std::string& text) { return text; };
    sheet.add_list("cameras", info.cameras, format_camera);
    sheet.add_list("variants", info.variants, as_it_is);
    sheet.add_list("animations", info.animations, [](const AnimationDescription& animation) {
        return fmt::format("{}: {:.4g} s{}", animation.name.empty() ? "unnamed" : animation.name, animation.duration,
                           animation.is_default ? " (default)" : "");
    });
    sheet.add_list("unsupported", info.unsupported, as_it_is);
    const auto with_id = [](const Identity& identity) { return fmt::format("{:>8}  {}", identity.id, identity.name); };
    sheet.add_list("material IDs", info.materials, with_id);
    sheet.add_list("object IDs", info.objects, with_id);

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

void print_info_json(const SceneSummary& info, const RenderSettings& settings) {
    const MemorySummary& memory = info.memory;
    const Document none = Document::array();
    Document json{{"counts",
                   {{"nodes", info.nodes},
                    {"objects", info.objects.size()},
                    {"meshes", info.meshes.size()},
                    {"triangles", info.triangles},
                    {"vertices", info.vertices},
                    {"placed_triangles", info.placed_triangles},
                    {"volumes", info.volumes},
                    {"voxels", info.voxels},
                    {"strands", info.strands},
                    {"points", info.points},
                    {"materials", info.materials.size()},
                    {"textures", info.textures},
                    {"lamps", info.lamps},
                    {"cameras", info.cameras.size()}}},
                  {"bounds", nullptr},
                  {"size", {settings.width, settings.height}},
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
    if (info.bounds) json["bounds"] = {{"min", point_json(info.bounds->low)}, {"max", point_json(info.bounds->high)}};
    for (const CameraSummary& camera : info.cameras) json["cameras"].push_back(camera_json(camera));
    for (const AnimationDescription& animation : info.animations) {
        json["animations"].push_back(
            {{"name", animation.name}, {"duration", animation.duration}, {"default", animation.is_default}});
    }
    for (const std::filesystem::path& file : info.files) json["files"].push_back(file.string());

    // All paths together grow with the square of the hierarchy's depth, so the IDs are printed one at a time.
    const std::string head = json_text(json);
    print(head.substr(0, head.size() - 2) + ",\n  \"ids\": {");
    std::string_view comma;
    for (const auto& [kind, identities] : id_lists(info)) {
        print(fmt::format("{}\n    \"{}\": [", std::exchange(comma, ","), kind));
        for (std::size_t i = 0; i < identities.size(); ++i) {
            const auto [name, id, collided] = identities[i];
            print(fmt::format(
                "{}\n      {{\n        \"name\": {},\n        \"id\": {},\n        \"collided\": {}\n      }}",
                i > 0 ? "," : "", json_text(name), id, collided));
        }
        print(identities.size() > 0 ? "\n    ]" : "]");
    }
    print("\n  }\n}\n");
}

} // namespace angara::cli
