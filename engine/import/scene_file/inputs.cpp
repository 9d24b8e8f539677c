#include "import/scene_file/inputs.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "import/scene_file/values.h"
#include "import/scene_file/vocabulary.h"
#include "scene/graph_checks.h"

namespace angara::engine::scene_file {
namespace {

/// Where the scene and a placed model have an image of one name, that means the scene's.
std::shared_ptr<const Bitmap> read_texture(const Json& json, InputContext& context) {
    const bool is_of_model = context.model_images && json.is_object() && json["image"].is_text() &&
                             !context.images.names.contains(json["image"].text());
    return read_bitmap(json, context.bitmaps, is_of_model ? *context.model_images : context.images);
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
    texture.decode_first = json["decode_first"].boolean(texture.decode_first);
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
        source.texture->bitmap = read_texture(json["texture"], context);
    }
    source.part = choose<TexelPart>(json["part"], "part", source.part);
    if (source.part == TexelPart::bump && input.input != Input::normal && input.input != Input::clearcoat_normal) {
        json["part"].refuse("only normal and clearcoat_normal take a bump map");
    }
    return {read_triple(json["factor"], source.factor), read_mapping(json, source.texture.value_or(Texture{})),
            source.part, read_triple(json["offset"], source.offset)};
}

/// A point may hold a colour as "#rrggbb".
std::vector<float> read_point(const Json& json) {
    std::vector<float> point;
    for (const Json& element : json.elements()) {
        if (element.is_number()) {
            point.push_back(element.number());
        } else {
            const vec3 color = read_triple(element);
            point.insert(point.end(), {color.r, color.g, color.b});
        }
    }
    return point;
}

void read_options_and_lists(const Json& json, MapNode& node) {
    const MapOpInfo& info = info_of(node.op);
    for (const MapOptionInfo& option : info.options) {
        if (const Json given = json[option.name]) {
            const std::size_t choice = option.is_switch() ? given.boolean() : given.choice(option.choices);
            node.options.emplace(option.name, option.choices[choice]);
        }
    }
    for (const MapListInfo& list : info.lists) {
        const Json given = json[list.name];
        if (!given) continue;
        PointList& points = node.lists[std::string{list.name}];
        for (const Json& point : given.elements()) points.push_back(read_point(point));
    }
}

/// Gathers the nodes of one graph. A named map that it uses twice becomes one node.
class GraphReader {
public:
    GraphReader(const Json& maps, bool is_color, InputContext& context)
        : maps_(maps), is_color_(is_color), context_(context) {}

    InputMap read(const Json& json) {
        graph_.output = add(json, 0);
        const std::vector<bool> feeds_color = feeds_surface_color(graph_);
        for (const int index : without_encoding_) graph_.nodes[index].texture.srgb = is_color_ || feeds_color[index];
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
        if (json.is_object() && !json["node"] && json["texture"])
            json.refuse(R"(in a graph, a texture is a node; add "node": "image_texture")");

        MapNode node{choose_variety<MapOp>(json, "node", "node")};
        const MapOpInfo& info = info_of(node.op);
        for (const MapOperandInfo& about : info.operands) {
            const Json operand = json[about.name];
            if (!operand && about.fallback == Fallback::none) {
                operand.refuse(about.type == ValueType::surface
                                   ? "is missing; give a surface node or a map's name"
                                   : "is missing; give a number, a colour, a node or a map's name");
            }
            node.operands.push_back(operand ? add(operand, depth + 1) : no_operand);
        }
        node.name = name;
        read_parameter(json, info.parameter, node);
        read_options_and_lists(json, node);
        if (info.parameter != MapParameter::texture && info.parameter != MapParameter::image)
            return graph_.add(std::move(node));
        if (!node.texture.bitmap) return graph_.add_constant(vec3{1});
        if (!json["srgb"]) without_encoding_.push_back(static_cast<int>(graph_.nodes.size()));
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
        case MapParameter::attribute: node.attribute = read_name(json["name"]); break;
        case MapParameter::image:
        case MapParameter::texture:
            node.texture = read_mapping(json, {.bitmap = read_texture(json["texture"], context_),
                                               .wrap_v = usual_wrap_v(node.op),
                                               .decode_first = true});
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
    /// The nodes whose textures do not say whether they are sRGB.
    std::vector<int> without_encoding_;
};

/// `json` is a node, a map's name, or an output with maps of its own.
InputMap read_nodes(const Json& json, bool is_color, InputContext& context) {
    if (!json.is_object() || json["node"] || !json["output"])
        return GraphReader{context.maps, is_color, context}.read(json);
    check_keys(json, "graph");
    const Json maps = json["maps"];
    return GraphReader{maps, is_color, context}.read(json["output"]);
}

} // namespace

std::shared_ptr<const Bitmap> read_bitmap(const Json& json, BitmapLoader& bitmaps, const Images& images) {
    if (!json.is_object()) return bitmaps.from_file(read_file_name(json));
    check_keys(json, "image");
    return images.bitmaps[images.names.find(json["image"].text(), json["image"])];
}

InputSource default_texture_source(const InputInfo& input, TexelPart part) {
    // Directions are stored with 0.5 for 0.
    const bool is_direction = input.kind == InputKind::vector && part == TexelPart::rgb;
    return {vec3{is_direction ? 2.0f : 1.0f}, Texture{.srgb = input.kind == InputKind::color, .decode_first = true},
            part, vec3{is_direction ? -1.0f : 0.0f}};
}

InputSource read_input(const Json& json, const InputInfo& input, const InputSource& old, InputContext& context) {
    const bool is_color = input.kind == InputKind::color;
    if (is_triple(json)) {
        if (input.kind == InputKind::scalar) return {vec3{json.number()}};
        return {is_color ? read_color(json) : read_triple(json)};
    }
    if (json.is_object() && !json["node"] && json["output"]) {
        return {.factor = read_triple(json["factor"], vec3{1}),
                .graph = std::make_shared<const InputMap>(read_nodes(json, is_color, context))};
    }
    if (json.is_object() && !json["node"]) return read_texture_input(json, input, old, context);
    InputMap graph = read_nodes(json, is_color, context);
    // A named colour needs no program.
    if (const MapNode& output = graph.nodes[graph.output]; output.op == MapOp::constant) return {output.value};
    return {.graph = std::make_shared<const InputMap>(std::move(graph))};
}

void check_graph_at(const Json& json, const InputMap& graph, GraphRole role) {
    try {
        check_graph(graph, role, "the graph");
    } catch (const Error& error) {
        json.refuse(error.what());
    }
}

std::shared_ptr<const InputMap> read_graph(const Json& json, GraphRole role, InputContext& context) {
    if (json.is_object() && !json["node"] && json["factor"]) json["factor"].refuse("is only for a material's input");
    InputMap graph = read_nodes(json, role == GraphRole::sky, context);
    check_graph_at(json, graph, role);
    return std::make_shared<const InputMap>(std::move(graph));
}

void check_maps(InputContext& context) {
    for (const Json& map : context.maps.members()) GraphReader{context.maps, false, context}.read(map);
}

} // namespace angara::engine::scene_file
