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

Texture read_texture(const Json& json, bool srgb, BitmapLoader& bitmaps) {
    Texture texture{bitmaps.from_file(json["texture"].text()), json["srgb"].boolean(srgb)};
    texture.uv_set = static_cast<int>(json["uv_set"].integer(0, 1, 0));
    texture.transform = uv_transform(read_pair(json["uv_scale"], vec2{1}), glm::radians(json["uv_rotation"].number(0)),
                                     read_pair(json["uv_offset"], vec2{0}));
    texture.wrap_u = texture.wrap_v = choose<Wrap>(json["wrap"], "wrap", Wrap::repeat);
    texture.filter = choose<TextureFilter>(json["filter"], "texture_filter", TextureFilter::linear);
    return texture;
}

InputSource read_texture_input(const Json& json, const InputInfo& input, BitmapLoader& bitmaps) {
    check_keys(json, "texture");
    const auto part =
        choose<TexelPart>(json["part"], "part", input.kind == InputKind::scalar ? TexelPart::r : TexelPart::rgb);
    if (part == TexelPart::bump && input.input != Input::normal && input.input != Input::clearcoat_normal) {
        json["part"].refuse("only normal and clearcoat_normal take a bump map");
    }
    // Directions are stored with 0.5 for 0.
    const bool is_direction = input.kind == InputKind::vector && part == TexelPart::rgb;
    return {read_triple(json["factor"], vec3{is_direction ? 2.0f : 1.0f}),
            read_texture(json, input.kind == InputKind::color, bitmaps), part,
            read_triple(json["offset"], vec3{is_direction ? -1.0f : 0.0f})};
}

/// Gathers the nodes of one graph. A named map that it uses twice becomes one node.
class GraphReader {
public:
    GraphReader(const Json& maps, bool is_color, BitmapLoader& bitmaps)
        : maps_(maps), is_color_(is_color), bitmaps_(bitmaps) {}

    InputMap read(const Json& json) {
        graph_.output = add(json, 0);
        return std::move(graph_);
    }

private:
    int add(const Json& json, int depth) {
        constexpr int max_depth = 256;
        if (depth > max_depth) json.refuse(fmt::format("the graph is more than {} nodes deep", max_depth));
        if (is_triple(json)) return graph_.add_constant(read_triple(json));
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
        if (!open_names_.empty()) node.name = open_names_.back();
        read_parameter(json, info.parameter, node);
        if (info.parameter == MapParameter::texture && !node.texture.bitmap) return graph_.add_constant(vec3{1});
        return graph_.add(std::move(node));
    }

    int add_named(const Json& reference, int depth) {
        const std::string name = reference.text();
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
            node.texture = read_texture(json, is_color_, bitmaps_);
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
    BitmapLoader& bitmaps_;
    InputMap graph_;
    std::map<std::string, int> named_;
    std::vector<std::string> open_names_;
};

} // namespace

InputSource read_input(const Json& json, const InputInfo& input, const Json& maps, BitmapLoader& bitmaps) {
    if (is_triple(json)) {
        if (input.kind == InputKind::scalar) return {vec3{json.number()}};
        return {input.kind == InputKind::color ? read_color(json) : read_triple(json)};
    }
    if (json.is_object() && !json["node"]) return read_texture_input(json, input, bitmaps);
    InputMap graph = GraphReader{maps, input.kind == InputKind::color, bitmaps}.read(json);
    // A named colour needs no program.
    if (const MapNode& output = graph.nodes[graph.output]; output.op == MapOp::constant) return {output.value};
    return {.graph = std::make_shared<const InputMap>(std::move(graph))};
}

void check_maps(const Json& maps, BitmapLoader& bitmaps) {
    for (const Json& map : maps.members()) GraphReader{maps, false, bitmaps}.read(map);
}

} // namespace angara::engine::scene_file
