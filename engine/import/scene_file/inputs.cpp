#include "import/scene_file/inputs.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/input_map.h"

namespace angara::engine::scene_file {
namespace {

std::shared_ptr<const Bitmap> read_bitmap(const Json& json, InputContext& context) {
    if (!json.is_object()) return context.bitmaps.from_file(read_file_name(json));
    check_keys(json, "image");
    return context.images.bitmaps[context.images.names.find(json["image"].text(), json["image"])];
}

glm::mat3x2 read_uv_transform(const Json& json, const glm::mat3x2& fallback) {
    const bool has_parts = json["uv_scale"] || json["uv_rotation"] || json["uv_offset"];
    if (const Json rows = json["uv_matrix"]) {
        if (has_parts) rows.refuse("cannot be combined with uv_scale, uv_rotation or uv_offset");
        if (rows.size() != 2) rows.refuse("expected two rows of three numbers");
        const auto u = rows.element(0).vector<vec3>(), v = rows.element(1).vector<vec3>();
        return {u.x, v.x, u.y, v.y, u.z, v.z};
    }
    if (!has_parts) return fallback;
    return uv_transform(read_pair(json["uv_scale"], vec2{1}), glm::radians(json["uv_rotation"].number(0)),
                        read_pair(json["uv_offset"], vec2{0}));
}

/// Changes the keys that `json` gives, but for the bitmap.
Texture read_mapping(const Json& json, Texture texture) {
    texture.srgb = json["srgb"].boolean(texture.srgb);
    texture.uv_set = static_cast<int>(json["uv_set"].integer(0, 1, texture.uv_set));
    texture.transform = read_uv_transform(json, texture.transform);
    const Json wrap = json["wrap"];
    if (wrap.is_array() && wrap.size() != 2) wrap.refuse("expected one mode, or one each for U and V");
    texture.wrap_u = choose<Wrap>(wrap.is_array() ? wrap.element(0) : wrap, "wrap", texture.wrap_u);
    texture.wrap_v = choose<Wrap>(wrap.is_array() ? wrap.element(1) : wrap, "wrap", texture.wrap_v);
    texture.filter = choose<TextureFilter>(json["filter"], "texture_filter", texture.filter);
    return texture;
}

InputSource read_texture_input(const Json& json, const InputInfo& input, InputSource source, InputContext& context) {
    check_keys(json, "texture");
    // A factor alone must not fail once the model's texture has gone missing.
    if (json["texture"] || !(source.texture || json["factor"])) {
        const TexelPart part = choose<TexelPart>(json["part"], "part", default_part(input));
        source = default_texture_source(input, part);
        source.texture->bitmap = read_bitmap(json["texture"], context);
    }
    source.part = choose<TexelPart>(json["part"], "part", source.part);
    if (source.part == TexelPart::bump && input.input != Input::normal && input.input != Input::clearcoat_normal) {
        json["part"].refuse("only normal and clearcoat_normal take a bump map");
    }
    return {read_triple(json["factor"], source.factor), read_mapping(json, source.texture.value_or(Texture{})),
            source.part, read_triple(json["offset"], source.offset)};
}

/// Gathers the nodes of one graph. A named map that it uses twice becomes one node.
class GraphReader {
public:
    GraphReader(const Json& maps, bool is_color, InputContext& context)
        : maps_(maps), is_color_(is_color), context_(context) {}

    InputMap read(const Json& json) {
        graph_.output = add(json, 0);
        return std::move(graph_);
    }

private:
    int add(const Json& json, int depth) {
        constexpr int max_depth = 600;
        constexpr std::size_t max_nodes = 1000000;
        if (depth > max_depth) json.refuse(fmt::format("the graph is more than {} nodes deep", max_depth));
        if (++context_.nodes > max_nodes)
            json.refuse(fmt::format("the file's graphs have more than {} nodes together", max_nodes));
        const std::string name = open_names_.empty() ? "" : open_names_.back();
        if (is_triple(json)) return graph_.add({.op = MapOp::constant, .name = name, .value = read_triple(json)});
        if (json.is_text()) return add_named(json, depth);

        MapNode node{choose_variety<MapOp>(json, "node", "node")};
        const MapOpInfo& info = info_of(node.op);
        for (std::size_t i = 0; i < info.operand_count(); ++i) {
            const Json operand = json[info.operands.at(i).name];
            if (operand) {
                node.operands.at(i) = add(operand, depth + 1);
            } else if (info.operands.at(i).fallback == Fallback::none) {
                operand.refuse("is missing; give a number, a colour, a node or a map's name");
            }
        }
        node.name = name;
        read_parameter(json, info.parameter, node);
        if (info.parameter == MapParameter::texture && !node.texture.bitmap) return graph_.add_constant(vec3{1});
        return graph_.add(std::move(node));
    }

    int add_named(const Json& reference, int depth) {
        const std::string name = read_name(reference);
        if (const auto known = named_.find(name); known != named_.end()) return known->second;
        if (const auto open = std::find(open_names_.begin(), open_names_.end(), name); open != open_names_.end()) {
            reference.refuse(
                fmt::format("the maps form a cycle: {} -> {}", fmt::join(open, open_names_.end(), " -> "), name));
        }
        open_names_.push_back(name);
        const int index = add(maps_.named_by(reference), depth + 1);
        open_names_.pop_back();
        return named_[name] = index;
    }

    void read_parameter(const Json& json, MapParameter parameter, MapNode& node) {
        switch (parameter) {
        case MapParameter::none: break;
        case MapParameter::value: node.value = read_triple(json["value"]); break;
        case MapParameter::uv_set: node.uv_set = static_cast<int>(json["uv_set"].integer(0, 1, 0)); break;
        case MapParameter::space: node.space = choose<MapSpace>(json["space"], "space", MapSpace::object); break;
        case MapParameter::matrix: node.matrix = read_matrix(json["matrix"]); break;
        case MapParameter::texture:
            node.texture = read_mapping(json, {read_bitmap(json["texture"], context_), is_color_});
            node.part = choose<TexelPart>(json["part"], "part", TexelPart::rgb);
            if (node.part == TexelPart::bump) json["part"].refuse("in a graph, feed the texture to a bump node");
            break;
        case MapParameter::shuffle:
            if (json["components"].size() != 3) json["components"].refuse("expected a list of 3 numbers from 0 to 5");
            for (int i = 0; i < 3; ++i)
                node.shuffle.at(i) = static_cast<int>(json["components"].element(i).integer(0, 5));
            break;
        }
    }

    const Json& maps_;
    bool is_color_;
    InputContext& context_;
    InputMap graph_;
    std::map<std::string, int> named_;
    std::vector<std::string> open_names_;
};

} // namespace

InputSource default_texture_source(const InputInfo& input, TexelPart part) {
    // Directions are stored with 0.5 for 0.
    const bool is_direction = input.kind == InputKind::vector && part == TexelPart::rgb;
    return {vec3{is_direction ? 2.0f : 1.0f}, Texture{nullptr, input.kind == InputKind::color}, part,
            vec3{is_direction ? -1.0f : 0.0f}};
}

InputSource read_input(const Json& json, const InputInfo& input, const InputSource& old, InputContext& context) {
    const bool is_color = input.kind == InputKind::color;
    if (is_triple(json)) {
        if (input.kind == InputKind::scalar) return {vec3{json.number()}};
        return {is_color ? read_color(json) : read_triple(json)};
    }
    if (json.is_object() && json["output"]) {
        check_keys(json, "graph");
        const Json maps = json["maps"];
        return {.factor = read_triple(json["factor"], vec3{1}),
                .graph = std::make_shared<const InputMap>(GraphReader{maps, is_color, context}.read(json["output"]))};
    }
    if (json.is_object() && !json["node"]) return read_texture_input(json, input, old, context);
    InputMap graph = GraphReader{context.maps, is_color, context}.read(json);
    // A named colour needs no program.
    if (const MapNode& output = graph.nodes[graph.output]; output.op == MapOp::constant) return {output.value};
    return {.graph = std::make_shared<const InputMap>(std::move(graph))};
}

void check_maps(InputContext& context) {
    for (const Json& map : context.maps.members()) GraphReader{context.maps, false, context}.read(map);
}

} // namespace angara::engine::scene_file
