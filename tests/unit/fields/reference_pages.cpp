#include "reference_pages.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "angara/subdivision.h"
#include "base/error.h"
#include "base/fields.h"
#include "descriptions.h"
#include "import/scene_file/vocabulary.h"
#include "scene/blender_nodes.h"
#include "scene/fields.h"
#include "scene/node_table.h"
#include "scene/volume_material.h"
#include "shared/aov.h"

namespace angara::engine {
namespace {

using scene_file::Written;

constexpr std::string_view generated_mark =
    "<!-- ./dev docs generates this page with tests/unit/fields/reference_pages.cpp. Do not edit it. -->\n";

/// Removes it from `left`, so that `check_all_taken` finds what has outlived its row.
std::string_view take(Descriptions& left, std::string_view name) {
    const auto entry = left.extract(name);
    if (entry.empty()) fail(ErrorKind::input, "tests/unit/fields/descriptions.h does not describe {}", name);
    return entry.mapped();
}

void check_all_taken(const Descriptions& left) {
    if (left.empty()) return;
    fail(ErrorKind::input, "tests/unit/fields/descriptions.h describes {}, which has no row", left.begin()->first);
}

std::string values_text(const FieldInfo& field) {
    constexpr std::array<std::string_view, 5> units{"", "metres", "degrees", "seconds", "bytes"};
    std::vector<std::string> parts;
    if (field.type.kind == FieldKind::flag) parts.emplace_back("true or false");
    if (field.type.kind == FieldKind::name) parts.emplace_back("a name");
    if (field.type.kind == FieldKind::names) parts.emplace_back("a list of names");
    if (field.type.kind == FieldKind::size) parts.emplace_back("`[width, height]`");
    if (field.type.kind == FieldKind::window) parts.emplace_back("`[x, y, width, height]`");
    if (field.type.kind == FieldKind::pair) parts.emplace_back("`[x, y]`");
    if (field.type.kind == FieldKind::triple) parts.emplace_back(field.range.has_low() ? "`[r, g, b]`" : "`[x, y, z]`");
    for (const std::string_view choice : field.choices) parts.push_back(fmt::format("`{}`", choice));
    if (field.unit != FieldUnit::none) parts.emplace_back(units.at(static_cast<std::size_t>(field.unit)));
    if (field.range.has_low() || field.range.has_high()) parts.push_back(range_text(field.range));
    if (field.range.allows_infinity()) parts.emplace_back("or `\"inf\"`");
    return parts.empty() ? "a number" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string default_text(const Written& value) {
    if (value.is_number()) return fmt::format("{}", value.get<double>());
    if (value.is_string()) return value.get<std::string>().empty() ? "" : fmt::format("`{}`", value.get<std::string>());
    if (value.empty()) return "";
    if (!value.is_array()) return value.dump();
    return fmt::format("`[{}]`", fmt::join(value.get<std::vector<double>>(), ", "));
}

/// `types` are the names of what `used_by` chooses among.
std::string meaning_of(const FieldInfo& field, std::span<const std::string_view> types) {
    std::vector<std::string_view> users;
    for (std::size_t type = 0; type < types.size(); ++type) {
        if (field.is_used_by(type)) users.push_back(types[type]);
    }
    if (users.size() == types.size()) return fmt::format("{}.", field.help);
    return fmt::format("{}. For `{}`.", field.help, fmt::join(users, "`, `"));
}

std::string field_section(std::string_view heading, std::string_view introduction, const std::vector<Row>& rows,
                          std::span<const std::string_view> types = {}) {
    std::string text = fmt::format("\n## {}\n\n{}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                                   heading, introduction);
    for (const auto& [field, usual] : rows) {
        text += fmt::format("| `{}` | {} | {} | {} |\n", field.name, field.name == "type" ? "" : default_text(usual),
                            values_text(field), meaning_of(field, types));
    }
    return text;
}

std::string settings_section() {
    std::string text =
        "\n## Render settings\n\nThe keys of `render`. Each means what its [option](options.md#angara-render)"
        " does.\n\n| Key | Default | Values | Option |\n|---|---|---|---|\n";
    for (const auto& [field, usual] : rows_of(setting_fields)) {
        text += fmt::format("| `{}` | {} | {} | `--{}` |\n", field.name, default_text(usual), values_text(field),
                            field.flag_name());
    }
    return text;
}

std::string value_text(const vec3& value) {
    if (value == vec3{value.x}) return fmt::format("{:.4g}", value.x);
    return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
}

std::string inputs_section() {
    std::string text = "\n## Material inputs\n\nEach is a constant, a [texture](scene-file.md#textures) or a "
                       "[graph](shader-graphs.md). Values outside the range are\nclamped.\n\n"
                       "| Input | Kind | Default | Range and meaning |\n|---|---|---|---|\n";
    Descriptions left = input_descriptions();
    for (const auto& [input, name, kind, value] : material_inputs) {
        std::string_view kind_name = kind == InputKind::color ? "colour" : "direction";
        if (kind == InputKind::scalar) kind_name = "number";
        text += fmt::format("| `{}` | {} | {} | {} |\n", name, kind_name, value_text({value[0], value[1], value[2]}),
                            take(left, name));
    }
    check_all_taken(left);
    return text;
}

std::string operand_text(const MapOperandInfo& operand) {
    const auto with = [&](std::string_view usual) { return fmt::format("`{}` = {}", operand.name, usual); };
    switch (operand.fallback) {
    case Fallback::value: return with(value_text(operand.value));
    case Fallback::none: break;
    case Fallback::uv: return with("UVs");
    case Fallback::position: return with("object position");
    case Fallback::generated: return with("generated coordinates");
    case Fallback::upright_uv: return with("UVs from the bottom left");
    case Fallback::normal: return with("shading normal");
    case Fallback::footprint: return with("footprint");
    }
    return fmt::format("`{}`", operand.name);
}

/// With the node's lists, and the further keys that a scene file may give it.
std::string operands_text(const MapOpInfo& info) {
    std::vector<std::string> parts;
    scene_file::Names keys = scene_file::vocabulary().at(fmt::format("node.{}", info.name));
    std::erase(keys, "node");
    for (const MapOptionInfo& option : info.options) std::erase(keys, option.name);
    for (const MapOperandInfo& operand : info.operands) {
        parts.push_back(operand_text(operand));
        std::erase(keys, operand.name);
    }
    for (const MapListInfo& list : info.lists) {
        parts.push_back(fmt::format("the list `{}`", list.name));
        std::erase(keys, list.name);
    }
    if (!keys.empty())
        parts.push_back(fmt::format("the key{} `{}`", keys.size() > 1 ? "s" : "", fmt::join(keys, "`, `")));
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// The default of each comes first.
std::string options_text(const MapOpInfo& info) {
    std::vector<std::string> parts;
    for (const MapOptionInfo& option : info.options) {
        std::vector<std::string_view> choices = option.choices;
        std::erase(choices, option.choices[option.fallback]);
        parts.push_back(
            fmt::format("`{}`: {}, {}", option.name, option.choices[option.fallback], fmt::join(choices, ", ")));
    }
    return fmt::format("{}", fmt::join(parts, "<br>"));
}

enum class NodeGroup { surfaces, scene, untyped, blender };

NodeGroup group_of(const MapOpInfo& info) {
    if (std::ranges::count(blender_nodes(), info.op, &MapOpInfo::op) > 0) return NodeGroup::blender;
    if (info.type == ValueType::surface) return NodeGroup::surfaces;
    const auto decides_type = [](const MapOptionInfo& option) { return !option.types.empty(); };
    const bool is_typed = info.type != ValueType::any || std::ranges::any_of(info.options, decides_type);
    return is_typed ? NodeGroup::scene : NodeGroup::untyped;
}

std::string node_section(NodeGroup group, std::string_view heading, std::string_view introduction, Descriptions& left) {
    std::string text =
        fmt::format("\n## {}\n\n{}\n\n| Node | Is | Operands | Options |\n|---|---|---|---|\n", heading, introduction);
    for (const MapOpInfo& info : node_table()) {
        if (group_of(info) != group) continue;
        text += fmt::format("| `{}` | {} | {} | {} |\n", info.name, take(left, info.name), operands_text(info),
                            options_text(info));
    }
    return text;
}

struct Aov {
    std::string_view name, channels;
};

std::string aov_section(std::string_view heading, std::string_view introduction, std::initializer_list<Aov> aovs,
                        Descriptions& left) {
    std::string text =
        fmt::format("\n## {}\n\n{}\n\n| `--aov` | Channels | Value |\n|---|---|---|\n", heading, introduction);
    for (const auto& [name, channels] : aovs) {
        text += fmt::format("| `{}` | {} | {} |\n", name, channels.empty() ? "" : fmt::format("`{}`", channels),
                            take(left, name));
    }
    return text;
}

} // namespace

std::string scene_keys_page() {
    std::string page{generated_mark};
    page += "# Scene keys\n\nThe keys of the parts of a [scene file](scene-file.md), which describes the rest. C++ and "
            "Python use the same names.\n";
    page += settings_section();
    page += field_section("Lamps", "The keys of `light`, besides `ies` and `texture`. See [Lights](lights.md).",
                          rows_of(light_fields), light_type_names);
    page += field_section("Cameras", "The keys of `camera`. See [Cameras](lights.md#cameras).", rows_of(camera_fields),
                          projection_names);
    page += inputs_section();
    page += field_section("Materials", "A material's other keys, besides `interior`, `volume` and `surface`.",
                          rows_of(material_fields));
    page += field_section("Media", "The keys of `fog` and of a material's `interior`.", rows_of(medium_fields));
    page += field_section("Volumes", "The keys of a material's `volume`. See [Volumes](geometry.md#volumes).",
                          rows_of(volume_fields));
    page += field_section("Sky", "The keys of `sky`, besides [those that fill it](scene-file.md#sky-and-fog).",
                          rows_of(sky_fields));
    page += field_section("Daylight", "The keys of the sky's `daylight`.", rows_of(daylight_fields));
    page += field_section("Atmosphere", "The keys of the sky's `atmosphere`.", rows_of(atmosphere_fields));
    page += field_section("Subdivision", "`subdivision` is a number of levels, or has these keys.",
                          rows_of(subdivision_fields));
    page += field_section("Pose",
                          "`pose` shows the animations at one moment. Frames that play one replace it, and a turntable "
                          "holds it.",
                          rows_of(pose_fields));
    return page;
}

std::string nodes_page() {
    Descriptions left = node_descriptions();
    std::string page{generated_mark};
    page += "# Nodes\n\nThe nodes of a [shader graph](shader-graphs.md). An operand with a value after it may be left "
            "out. An option's default\nis its first choice. Angles are radians.\n";
    page += node_section(NodeGroup::surfaces, "Surfaces", "These feed a material's `surface`.", left);
    page += node_section(NodeGroup::scene, "Nodes that read the scene", "These have Blender's definitions.", left);
    page += node_section(
        NodeGroup::untyped, "Untyped nodes",
        "These work on each of three components. What is undefined gives 0, and results stop at ±1e18.", left);
    page += node_section(
        NodeGroup::blender, "Blender's nodes",
        "These compute what Cycles does, so a pattern lands in the same place. What is undefined gives 0.", left);
    check_all_taken(left);
    return page;
}

std::string aovs_page() {
    Descriptions left = aov_descriptions();
    std::string page{generated_mark};
    page += "# AOVs\n\nThe layers that `--aov` adds. A channel that starts with a dot has the AOV's name before it.\n"
            "[Compositing](compositing.md) says where they are written.\n";
#define ANGARA_AOV(identifier, name, channels, view) Aov{name, channels},
    page += aov_section("Depth, IDs and motion",
                        "These come from one ray through the middle of the pixel and of the lens, at the frame's own "
                        "time, so they are never\nblended. It passes media and whatever is less than half opaque, and "
                        "stops at glass.",
                        {CENTRE_AOVS(ANGARA_AOV)}, left);
    page +=
        aov_section("Surfaces",
                    "These are means over the picture's first 16 camera samples, and are blurred as it is. A sample "
                    "that meets nothing\ncounts as 0: divide by `opacity` to undo that at a silhouette.",
                    {SURFACE_AOVS(ANGARA_AOV)}, left);
    page += aov_section("From more samples", "These take up to 64 camera samples.", {MANY_RAY_AOVS(ANGARA_AOV)}, left);
    page +=
        aov_section("Light",
                    "These have all of the picture's samples, and `--clamp` scales them with it. The picture is the "
                    "sum of the light groups.\nIt is also `emission` + `background`, plus either `direct` + "
                    "`indirect` or `diffuse` + `specular` + `transmission`.",
                    {LIGHT_AOVS(ANGARA_AOV)}, left);
    page += aov_section("Others", "These describe the render, and not the scene.",
                        {GUIDE_AOVS(ANGARA_AOV) HOST_AOVS(ANGARA_AOV)}, left);
#undef ANGARA_AOV
    check_all_taken(left);
    return page;
}

} // namespace angara::engine
