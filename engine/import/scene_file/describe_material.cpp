#include "import/scene_file/describe.h"
#include "import/scene_file/fields.h"
#include "import/scene_file/inputs.h"
#include "import/scene_file/vocabulary.h"
#include "scene/fields.h"
#include "scene/graph_checks.h"
#include "scene/volume_material.h"

namespace angara::engine::scene_file {
namespace {

Written describe_mapping(const Texture& texture, TexelPart part) {
    const glm::mat3x2& m = texture.transform;
    const Written wrap_u = name_of(texture.wrap_u, "wrap"), wrap_v = name_of(texture.wrap_v, "wrap");
    return {{"part", name_of(part, "part")},
            {"srgb", texture.srgb},
            {"decode_first", texture.decode_first},
            {"uv_set", texture.uv_set},
            {"uv_matrix", Written::array({describe_components(vec3{m[0].x, m[1].x, m[2].x}),
                                          describe_components(vec3{m[0].y, m[1].y, m[2].y})})},
            {"wrap", wrap_u == wrap_v ? wrap_u : Written::array({wrap_u, wrap_v})},
            {"filter", name_of(texture.filter, "texture_filter")}};
}

Written describe_texture_keys(const InputSource& source, const Texture& texture) {
    Written json = describe_mapping(texture, source.part);
    json["factor"] = describe(source.factor);
    json["offset"] = describe(source.offset);
    return json;
}

void add_options_and_lists(const MapNode& node, Written& json) {
    for (const MapOptionInfo& option : info_of(node.op).options) {
        if (const auto given = node.options.find(option.name); given != node.options.end())
            json[given->first] = option.is_switch() ? Written(given->second == "true") : Written(given->second);
    }
    for (const auto& [name, points] : node.lists) {
        for (const std::vector<float>& point : points) {
            Written numbers = Written::array();
            for (const float number : point) numbers.push_back(describe(number));
            json[name].push_back(std::move(numbers));
        }
    }
}

/// Nests a graph's nodes. Those that are shared, named or very deep become maps.
class GraphWriter {
public:
    GraphWriter(const InputMap& graph, bool is_color, const BitmapNamer& name_texture)
        : graph_(graph), is_color_(is_color), name_texture_(name_texture), uses_(graph.nodes.size()),
          feeds_color_(feeds_surface_color(graph)) {}

    Written write(const vec3& factor) {
        count_uses(graph_.output, 0);
        Written output = operand(graph_.output, "", 0);
        if (maps_.empty() && output.is_object() && factor == vec3{1}) return output;
        Written json{{"output", output}};
        if (!maps_.empty()) json["maps"] = maps_;
        if (factor != vec3{1}) json["factor"] = describe(factor);
        return json;
    }

private:
    void count_uses(int index, int depth) {
        constexpr int max_depth = max_graph_operations + 1;
        if (index < 0 || static_cast<std::size_t>(index) >= uses_.size() || depth > max_depth)
            fail(ErrorKind::input, "a graph is too deep, or lacks its node {}", index);
        if (uses_[index]++ > 0) return;
        for (const int next : graph_.nodes[index].operands) {
            if (next != no_operand) count_uses(next, depth + 1);
        }
    }

    /// The nodes of a map have its name, `outer`.
    Written operand(int index, const std::string& outer, int depth) {
        constexpr int max_nesting = 32;
        const MapNode& node = graph_.nodes[index];
        const bool has_own_name = !node.name.empty() && node.name != outer;
        if (uses_[index] == 1 && !has_own_name && depth < max_nesting) return describe_node(index, depth);
        if (const auto known = names_.find(index); known != names_.end()) return known->second;

        // A text that starts with # would be a colour.
        const std::string stem = node.name.empty() || node.name[0] == '#' ? "node" + node.name : node.name;
        std::string name = stem;
        for (int number = 2; maps_.contains(name); ++number) name = fmt::format("{} {}", stem, number);
        names_[index] = name;
        maps_[name] = nullptr;
        Written described = describe_node(index, 0);
        maps_[name] = std::move(described);
        return name;
    }

    Written describe_node(int index, int depth) {
        const MapNode& node = graph_.nodes[index];
        const MapOpInfo& info = info_of(node.op);
        Written json{{"node", info.name}};
        switch (info.parameter) {
        case MapParameter::none: break;
        case MapParameter::value: return describe(node.value);
        case MapParameter::uv_set: json["uv_set"] = node.uv_set; break;
        case MapParameter::space: json["space"] = name_of(node.space, "space"); break;
        case MapParameter::shuffle: json["components"] = node.shuffle; break;
        case MapParameter::matrix:
            for (int i = 0; i < 3; ++i) json["matrix"].push_back(describe_components(glm::transpose(node.matrix)[i]));
            break;
        case MapParameter::attribute: json["name"] = node.attribute; break;
        case MapParameter::image:
        case MapParameter::texture: {
            const Texture usual{
                .srgb = is_color_ || feeds_color_[index], .wrap_v = usual_wrap_v(node.op), .decode_first = true};
            json["texture"] = name_texture_(*node.texture.bitmap);
            json.update(
                changed_members(describe_mapping(usual, TexelPart::rgb), describe_mapping(node.texture, node.part)));
            break;
        }
        }
        add_options_and_lists(node, json);
        for (std::size_t i = 0; i < info.operands.size(); ++i) {
            if (node.operand(i) != no_operand)
                json[std::string{info.operands[i].name}] = operand(node.operand(i), node.name, depth + 1);
        }
        return json;
    }

    const InputMap& graph_;
    bool is_color_;
    const BitmapNamer& name_texture_;
    std::vector<int> uses_;
    std::vector<bool> feeds_color_;
    std::map<int, std::string> names_;
    Written maps_ = Written::object();
};

/// Null for an input that the material lacks, or that follows from its surface.
Written describe_input(const Material& material, const InputInfo& input, const BitmapNamer& name_texture) {
    if (material.surface || !material.inputs.contains(input.input)) return nullptr;
    const InputSource source = material.source(input.input);
    if (source.graph)
        return GraphWriter{*source.graph, input.kind == InputKind::color, name_texture}.write(source.factor);
    if (!source.texture) return input.kind == InputKind::scalar ? describe(source.factor.x) : describe(source.factor);

    InputSource usual = default_texture_source(input, source.part);
    usual.part = default_part(input);
    Written json{{"texture", name_texture(*source.texture->bitmap)}};
    json.update(changed_members(describe_texture_keys(usual, usual.texture.value()),
                                describe_texture_keys(source, *source.texture)));
    return json;
}

Written describe_volume(const VolumeMaterial& volume, const BitmapNamer& name_texture) {
    Written json = changed_members(describe_fields(volume_fields, PrincipledVolume{}),
                                   describe_fields(volume_fields, volume.values));
    for (const auto& [input, graph] : volume.graphs)
        json[input] = GraphWriter{*graph, volume_input(input).kind == InputKind::color, name_texture}.write(vec3{1});
    return json;
}

Written describe_material(const Material& material, const BitmapNamer& name_texture) {
    Written json = Written::object();
    for (const InputInfo& input : material_inputs)
        json[std::string{input.name}] = describe_input(material, input, name_texture);
    json.update(describe_fields(material_fields, material));
    json["surface"] = material.surface ? GraphWriter{*material.surface, false, name_texture}.write(vec3{1}) : Written{};
    json["interior"] = material.interior ? describe(*material.interior) : Written{};
    json["volume"] = material.volume ? describe_volume(*material.volume, name_texture) : Written{};
    return json;
}

} // namespace

Written describe(const SkyGraph& graph, const BitmapNamer& name_texture) {
    return GraphWriter{detail::Access::state(graph), true, name_texture}.write(vec3{1});
}

Written describe_changes(const Material& old, const Material& material, const BitmapNamer& name_texture) {
    const Written before = describe_material(old, name_texture), after = describe_material(material, name_texture);
    Written changes = changed_members(before, after);
    for (const InputInfo& input : material_inputs) {
        const std::string key{input.name};
        const InputSource from = old.source(input.input), to = material.source(input.input);
        // A surface takes the old inputs away by itself.
        if (material.surface) changes.erase(key);
        if (!changes.contains(key) || from.graph || to.graph || !from.texture || !to.texture) continue;
        if (before[key]["texture"] != after[key]["texture"]) continue;
        changes[key] =
            changed_members(describe_texture_keys(from, *from.texture), describe_texture_keys(to, *to.texture));
    }
    // Either alone may change it.
    if (changes.contains("opacity") || changes.contains("surface")) changes["alpha_mode"] = after["alpha_mode"];
    return changes;
}

} // namespace angara::engine::scene_file
