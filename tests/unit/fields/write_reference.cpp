// Usage: write_reference --check|--write DOCS
// Rewrites the parts of scene.schema.json, scene-file.md and nodes.md that follow from the tables of fields and nodes,
// or checks that they are up to date. Both check that command-line.md describes every setting's flag.

#include <cstdio>

#include <fmt/ranges.h>

#include "angara/subdivision.h"
#include "base/error.h"
#include "base/fields.h"
#include "base/file.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/vocabulary.h"
#include "scene/blender_nodes.h"
#include "scene/fields.h"
#include "scene/node_table.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

using scene_file::Written;

/// A field that scene files have, with its default as they spell it.
struct Row {
    FieldInfo field;
    Written usual;
};

template <typename Table>
std::vector<Row> rows_of(const Table& table) {
    std::vector<Row> rows;
    for (const auto& field : table) {
        if (field.in_scene_files) rows.push_back({field, scene_file::describe_field(field, field.default_value())});
    }
    return rows;
}

/// Replaces what lies between `start` and the next `end`.
void replace_between(std::string& text, const std::string& start, std::string_view end, std::string_view middle) {
    const std::size_t found = text.find(start);
    if (found == std::string::npos) fail(ErrorKind::input, "a document lacks {}", start);
    const std::size_t first = found + start.size();
    text.replace(first, text.find(end, first) - first, middle);
}

Written reference_to(std::string_view kind) { return {{"$ref", fmt::format("#/$defs/{}", kind)}}; }

Written number_schema(const FieldInfo& field) {
    const FieldRange& range = field.range;
    const auto limit = [](double value) { return Written::parse(fmt::format("{}", value)); };
    Written schema{{"type", field.type.is_whole() ? "integer" : "number"}};
    if (range.has_low()) schema[range.excludes_low ? "exclusiveMinimum" : "minimum"] = limit(range.low);
    if (range.has_high()) schema[range.excludes_high ? "exclusiveMaximum" : "maximum"] = limit(range.high);
    return range.allows_infinity() ? Written{{"anyOf", {schema, {{"const", "inf"}}}}} : schema;
}

Written choice_schema(const FieldInfo& field) {
    for (const auto& [kind, names] : scene_file::vocabulary()) {
        if (std::ranges::equal(names, field.choices)) return reference_to(kind);
    }
    return {{"enum", scene_file::Names{field.choices.begin(), field.choices.end()}}};
}

Written value_schema(const FieldInfo& field) {
    const auto list_of = [&](int count) -> Written {
        return {{"type", "array"}, {"items", number_schema(field)}, {"minItems", count}, {"maxItems", count}};
    };
    switch (field.type.kind) {
    case FieldKind::flag: return {{"type", "boolean"}};
    case FieldKind::choice: return choice_schema(field);
    case FieldKind::name: return {{"type", "string"}};
    case FieldKind::names: return {{"type", "array"}, {"items", {{"type", "string"}}}};
    case FieldKind::size: return list_of(2);
    case FieldKind::window: return list_of(4);
    case FieldKind::pair: return field.range.has_low() ? reference_to("pair") : list_of(2);
    case FieldKind::triple: return reference_to(field.range.has_low() ? "triple" : "vector");
    default: return number_schema(field);
    }
}

Written properties_of(const std::vector<Row>& rows) {
    Written properties = Written::object();
    for (const Row& row : rows) {
        Written& schema = properties[std::string{row.field.name}] = value_schema(row.field);
        if (!row.field.type.is_optional) continue;
        if (schema.contains("type"))
            schema["type"] = {schema["type"], "null"};
        else
            schema = {{"anyOf", {schema, {{"type", "null"}}}}};
    }
    return properties;
}

/// On one line.
std::string spaced(const Written& value) {
    std::string text;
    for (const char letter : value.dump()) {
        text += letter;
        if (letter == ':' || letter == ',') text += ' ';
    }
    return text;
}

/// Keys that have no row stay as they are, as long as the parser takes them.
void update_definition(std::string& schema, const std::string& kind, Written properties) {
    const Written old = Written::parse(schema).at("$defs").at(kind).at("properties");
    std::vector<std::string> lines;
    for (const std::string_view name : scene_file::vocabulary().at(kind)) {
        const std::string key{name};
        const Written& value = properties.contains(key) ? properties[key] : old.at(key);
        lines.push_back(fmt::format("        \"{}\": {}", key, spaced(value)));
    }
    replace_between(schema, fmt::format("\n    \"{}\": {{\n", kind), "\n    }",
                    fmt::format("      \"type\": \"object\", \"additionalProperties\": false,\n"
                                "      \"properties\": {{\n{}\n      }}",
                                fmt::join(lines, ",\n")));
}

/// `texture` holds the schema of a texture's keys.
Written node_schema(const MapOpInfo& info, const Written& texture) {
    const Written parameters{{"value", reference_to("triple")},
                             {"space", reference_to("space")},
                             {"name", {{"type", "string"}}},
                             {"matrix", reference_to("matrix")},
                             {"components", Written::parse(R"({"type": "array", "minItems": 3, "maxItems": 3,
                                 "items": {"type": "integer", "minimum": 0, "maximum": 5}})")}};
    Written required = Written::array(), properties{{"node", {{"const", info.name}}}};
    for (const MapOperandInfo& operand : info.operands) {
        properties[std::string{operand.name}] = reference_to("operand");
        if (operand.fallback == Fallback::none) required.push_back(operand.name);
    }
    for (const MapOptionInfo& option : info.options) {
        properties[std::string{option.name}] =
            option.is_switch() ? Written{{"type", "boolean"}} : Written{{"enum", option.choices}};
    }
    for (const MapListInfo& list : info.lists)
        properties[std::string{list.name}] = {{"type", "array"}, {"items", {{"type", "array"}}}, {"minItems", 1}};
    for (const std::string_view name : scene_file::vocabulary().at(fmt::format("node.{}", info.name))) {
        const std::string key{name};
        if (properties.contains(key)) continue;
        properties[key] = parameters.contains(key) ? parameters[key] : texture.at(key);
        if (key == "texture" || (parameters.contains(key) && key != "space")) required.push_back(key);
    }
    return {{"type", "object"}, {"additionalProperties", false}, {"required", required}, {"properties", properties}};
}

/// They end the schema.
void update_nodes(std::string& schema) {
    const Written texture = Written::parse(schema).at("$defs").at("texture").at("properties");
    std::vector<std::string> kinds, definitions;
    for (const MapOpInfo& info : node_table()) {
        kinds.push_back(spaced(reference_to(fmt::format("node.{}", info.name))));
        definitions.push_back(fmt::format("    \"node.{}\": {}", info.name, spaced(node_schema(info, texture))));
    }
    replace_between(schema, "\n    \"node\": {\n", "\n  }\n}",
                    fmt::format(R"(      "type": "object", "required": ["node"], "properties": {{"node": {}}},)"
                                "\n      \"anyOf\": [\n        {}\n      ]\n    }},\n    \"node_type\": {},\n{}",
                                spaced(reference_to("node_type")), fmt::join(kinds, ",\n        "),
                                spaced({{"enum", scene_file::vocabulary().at("node_type")}}),
                                fmt::join(definitions, ",\n")));
}

std::string updated_schema(std::string schema) {
    update_definition(schema, "render", properties_of(rows_of(setting_fields)));
    update_definition(schema, "camera", properties_of(rows_of(camera_fields)));

    update_definition(schema, "pose", properties_of(rows_of(pose_fields)));
    update_definition(schema, "subdivision", properties_of(rows_of(subdivision_fields)));
    update_definition(schema, "daylight", properties_of(rows_of(daylight_fields)));
    update_definition(schema, "atmosphere", properties_of(rows_of(atmosphere_fields)));
    update_definition(schema, "sky", properties_of(rows_of(sky_fields)));
    for (const char* kind : {"medium", "fog"}) update_definition(schema, kind, properties_of(rows_of(medium_fields)));

    Written light = properties_of(rows_of(light_fields));
    light["ies"] = light["texture"] = {{"type", "string"}};
    for (const std::string_view type : light_type_names) {
        light["type"] = {{"const", type}};
        update_definition(schema, fmt::format("light.{}", type), light);
    }

    Written material = properties_of(rows_of(material_fields));
    for (const InputInfo& input : material_inputs)
        material[std::string{input.name}] = reference_to(input.kind == InputKind::scalar ? "scalar_input" : "input");
    material["surface"] = {{"anyOf", {reference_to("whole_graph"), {{"type", "null"}}}}};
    update_definition(schema, "material", material);

    Written volume = properties_of(rows_of(volume_fields));
    for (const FieldInfo& field : volume_fields) {
        if (takes_graph(field))
            volume[std::string{field.name}] =
                reference_to(field.type.kind == FieldKind::number ? "scalar_input" : "input");
    }
    update_definition(schema, "volume", volume);
    update_nodes(schema);
    return schema;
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
    if (field.type.kind == FieldKind::triple) parts.emplace_back("`[r, g, b]`");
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

template <typename LastColumn>
void update_table(std::string& page, std::string_view name, const std::vector<Row>& rows, std::string_view heading,
                  const LastColumn& last_column) {
    std::string table = fmt::format("| Key | Default | Values | {} |\n|---|---|---|---|", heading);
    for (const auto& [field, usual] : rows) {
        table += fmt::format("\n| `{}` | {} | {} | {} |", field.name, field.name == "type" ? "" : default_text(usual),
                             values_text(field), last_column(field));
    }
    replace_between(page, fmt::format("<!-- ./dev docs writes the table of {} -->\n\n", name), "\n\n", table);
}

std::string updated_manual(std::string page) {
    const auto among = [](std::span<const std::string_view> types) {
        return [types](const FieldInfo& field) { return meaning_of(field, types); };
    };
    update_table(page, "settings", rows_of(setting_fields), "Option",
                 [](const FieldInfo& field) { return fmt::format("`--{}`", field.flag_name()); });
    update_table(page, "lamps", rows_of(light_fields), "Meaning", among(light_type_names));
    update_table(page, "the atmosphere", rows_of(atmosphere_fields), "Meaning", among({}));
    update_table(page, "cameras", rows_of(camera_fields), "Meaning", among(projection_names));
    update_table(page, "materials", rows_of(material_fields), "Meaning", among({}));
    update_table(page, "a volume", rows_of(volume_fields), "Meaning", among({}));
    update_table(page, "the pose", rows_of(pose_fields), "Meaning", among({}));
    update_table(page, "a subdivision", rows_of(subdivision_fields), "Meaning", among({}));
    return page;
}

std::string operands_text(const MapOpInfo& info) {
    std::vector<std::string> parts;
    for (const auto& [name, type, value, fallback] : info.operands) {
        std::string usual = fmt::format("{:.4g}", value.x);
        if (value != vec3{value.x}) usual = fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
        parts.push_back(fmt::format("`{}` = {}", name, fallback == Fallback::generated ? "generated" : usual));
    }
    for (const MapListInfo& list : info.lists) parts.push_back(fmt::format("the list `{}`", list.name));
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

/// Each node's row keeps its first two columns.
std::string updated_node_page(std::string page) {
    for (const MapOpInfo& row : blender_nodes()) {
        const std::string start = fmt::format("\n| `{}` |", info_of(row.op).name);
        const std::size_t found = page.find(start);
        if (found == std::string::npos) fail(ErrorKind::input, "nodes.md has no row for {}", info_of(row.op).name);
        replace_between(page, page.substr(found, page.find('|', found + start.size()) + 1 - found), "\n",
                        fmt::format(" {} | {} |", operands_text(row), options_text(row)));
    }
    return page;
}

void update(const std::filesystem::path& file, std::string (*updated)(std::string), bool writes) {
    const std::string old = read_file(file), text = updated(old);
    if (text == old) return;
    if (!writes) fail(ErrorKind::input, "{} differs from the field tables; run ./dev docs", file.string());
    write_file_atomically(file, text);
}

void run(const std::filesystem::path& docs, bool writes) {
    update(docs / "scene.schema.json", updated_schema, writes);
    update(docs / "scene-file.md", updated_manual, writes);
    update(docs / "nodes.md", updated_node_page, writes);
    const std::string page = read_file(docs / "command-line.md");
    for (const FieldInfo& field : setting_fields) {
        const std::string flag = "`--" + field.flag_name();
        if (page.find(flag + ' ') == std::string::npos && page.find(flag + '`') == std::string::npos)
            fail(ErrorKind::input, "command-line.md does not describe {}`", flag);
    }
}

} // namespace
} // namespace angara::engine

int main(int argc, char** argv) {
    try {
        const std::vector<std::string_view> arguments{argv + 1, argv + argc};
        if (arguments.size() != 2 || (arguments[0] != "--check" && arguments[0] != "--write"))
            throw std::invalid_argument{"expected --check or --write, and the folder docs"};
        angara::engine::run(arguments[1], arguments[0] == "--write");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
