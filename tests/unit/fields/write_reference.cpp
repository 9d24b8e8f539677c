// Usage: write_reference --check|--write DOCS
// Rewrites the generated pages of the manual, and the parts of scene.schema.json that follow from the tables of fields
// and nodes; or checks that they are up to date.

#include <cstdio>

#include <fmt/ranges.h>

#include "angara/subdivision.h"
#include "base/error.h"
#include "base/fields.h"
#include "base/file.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/vocabulary.h"
#include "reference_pages.h"
#include "scene/fields.h"
#include "scene/node_table.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

using scene_file::Written;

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

/// A new type of lamp gets its definition after that of the type before it.
void update_lights(std::string& schema) {
    Written light = properties_of(rows_of(light_fields));
    light["ies"] = light["texture"] = {{"type", "string"}};
    std::string kinds, previous = "light_type";
    for (std::size_t i = 0; i < light_type_names.size(); ++i) {
        const std::string kind = fmt::format("light.{}", light_type_names.at(i));
        kinds += fmt::format("{}{}", i == 0 ? "" : i % 3 == 0 ? ",\n        " : ", ", spaced(reference_to(kind)));
        if (!Written::parse(schema).at("$defs").contains(kind)) {
            const std::size_t end = schema.find("\n    },\n", schema.find(fmt::format("\n    \"{}\":", previous)));
            schema.insert(end, fmt::format("\n    }},\n    \"{}\": {{\n      \"properties\": {{}}", kind));
        }
        light["type"] = {{"const", light_type_names.at(i)}};
        update_definition(schema, kind, light);
        previous = kind;
    }
    replace_between(schema, "light_type\"}},\n      \"anyOf\": [\n        ", "\n      ]", kinds);
    replace_between(schema, "\n    \"light_type\": ", ",\n", spaced({{"enum", light_type_names}}));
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

    update_lights(schema);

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

void update(const std::filesystem::path& file, const std::string& text, bool writes) {
    if (std::filesystem::exists(file) && read_file(file) == text) return;
    if (!writes) fail(ErrorKind::input, "{} differs from the tables; run ./dev docs", file.string());
    write_file_atomically(file, text);
}

void run(const std::filesystem::path& docs, bool writes) {
    const std::filesystem::path schema = docs / "scene.schema.json";
    update(schema, updated_schema(read_file(schema)), writes);
    update(docs / "reference/scene-keys.md", scene_keys_page(), writes);
    update(docs / "reference/nodes.md", nodes_page(), writes);
    update(docs / "reference/aovs.md", aovs_page(), writes);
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
