// The public InputMap.

#include "angara/input_map.h"

#include "controller/inputmap/evaluate.h"
#include "import/json.h"
#include "library/materials.h"
#include "scene/bitmap_choice.h"
#include "scene/graph_checks.h"

namespace angara {

using namespace detail;

namespace {

/// `what` is "kind of node" or "operand".
template <typename Infos>
std::size_t position_of(const Infos& infos, const std::string& name, std::string_view what) {
    std::vector<std::string_view> names;
    for (const auto& info : infos) {
        if (info.name == name) return names.size();
        names.push_back(info.name);
    }
    refuse("an input map has no {} \"{}\"; {}", what, name, engine::suggest(name, names));
}

engine::MapNode engine_node(const MapNode& given) {
    const engine::MapOpInfo& info = engine::node_table()[position_of(engine::node_table(), given.kind, "kind of node")];
    engine::MapNode node{.op = info.op,
                         .name = given.name,
                         .value = to_engine(given.value),
                         .uv_set = given.uv_set,
                         .space = checked_enum<MapSpace>("space", given.space, MapSpace::world),
                         .shuffle = given.shuffle,
                         .matrix = to_engine(given.matrix),
                         .attribute = given.attribute,
                         .options = {given.options.begin(), given.options.end()},
                         .lists = {given.lists.begin(), given.lists.end()}};
    node.operands.assign(info.operands.size(), engine::no_operand);
    for (const auto& [name, index] : given.operands)
        node.operands.at(position_of(info.operands, name, "operand of a " + given.kind + " node named")) = index;
    if (const std::optional<Texture>& texture = given.texture) {
        if (texture->factor != Vec3{1, 1, 1} || texture->offset)
            refuse("the texture of an input map's node takes no factor or offset; use a multiply or an add node");
        node.part = checked(texture->part.value_or(TexelPart::rgb));
        if (info.parameter == engine::MapParameter::image && node.part != TexelPart::rgb)
            refuse("the texture of an {} node takes no part", given.kind);
        node.texture = to_engine(*texture, false);
        if (node.op == engine::MapOp::environment_texture && node.texture.wrap_v == Wrap::repeat)
            node.texture.wrap_v = engine::usual_wrap_v(node.op);
    }
    return node;
}

engine::InputMap engine_graph(const InputMap& map, engine::GraphRole role, bool is_color, std::string_view where) {
    engine::InputMap graph{.output = map.output};
    for (const MapNode& node : map.nodes) graph.nodes.push_back(engine_node(node));
    const std::vector<bool> feeds_color = feeds_surface_color(graph);
    for (std::size_t i = 0; i < map.nodes.size(); ++i) {
        if (const std::optional<Texture>& texture = map.nodes[i].texture)
            graph.nodes[i].texture.srgb = texture->srgb.value_or(is_color || feeds_color[i]);
    }
    check_graph(graph, role, where);
    choose_bitmaps(graph, is_color);
    return graph;
}

} // namespace

engine::InputMap detail::to_engine(const InputMap& map, const engine::InputInfo& input) {
    return engine_graph(map, engine::GraphRole::input, input.kind == InputKind::color,
                        fmt::format("a material's {}", input.name));
}

engine::InputMap detail::to_engine_surface(const InputMap& map) {
    return engine_graph(map, engine::GraphRole::surface, false, "a material's surface");
}

SkyGraph::SkyGraph(const InputMap& map)
    : state_(
          std::make_shared<const engine::InputMap>(engine_graph(map, engine::GraphRole::sky, true, "a sky's graph"))) {}

InputMap SkyGraph::input_map() const { return to_public(Access::state(*this)); }

InputMap detail::to_public(const engine::InputMap& map) {
    InputMap graph{.output = map.output};
    for (const engine::MapNode& own : map.nodes) {
        const engine::MapOpInfo& info = info_of(own.op);
        MapNode node{.kind = std::string{info.name},
                     .name = own.name,
                     .value = to_public(own.value),
                     .uv_set = own.uv_set,
                     .space = own.space,
                     .shuffle = own.shuffle,
                     .matrix = to_public(engine::dmat4{own.matrix}),
                     .options = {own.options.begin(), own.options.end()},
                     .lists = {own.lists.begin(), own.lists.end()},
                     .attribute = own.attribute};
        for (std::size_t i = 0; i < info.operands.size(); ++i) {
            if (own.operand(i) != engine::no_operand) node.operands.emplace(info.operands[i].name, own.operand(i));
        }
        if (own.texture.bitmap) node.texture = to_public(own.texture, own.part);
        graph.nodes.push_back(std::move(node));
    }
    return graph;
}

std::vector<Vec3> evaluate(const InputMap& map, std::span<const Vec3> points) {
    constexpr const char* where = "the graph";
    const engine::InputMap graph = engine_graph(map, engine::GraphRole::input, true, where);
    const engine::GraphProgram program =
        engine::compile_graph(std::array{engine::GraphOutput{&graph, InputKind::color, where}});
    std::vector<Vec3> values;
    values.reserve(points.size());
    engine::GraphPoint point = engine::plain_point();
    for (const Vec3& position : points) {
        point.position = point.object_position = to_engine(position);
        values.push_back(to_public(evaluate_graph(program, point)));
    }
    return values;
}

std::vector<MapKindDescription> list_map_kinds() {
    constexpr std::array type_names{"any", "number", "color", "vector", "surface"};
    std::vector<MapKindDescription> kinds;
    for (const engine::MapOpInfo& info : engine::node_table()) {
        MapKindDescription& kind = kinds.emplace_back(MapKindDescription{std::string{info.name}});
        for (const auto& [name, type, value, fallback] : info.operands) {
            const bool is_number = fallback == engine::Fallback::value && value == engine::vec3{value.x};
            kind.operands.push_back({std::string{name}, fallback == engine::Fallback::none,
                                     is_number ? std::optional{value.x} : std::nullopt,
                                     type_names.at(static_cast<std::size_t>(type))});
        }
        for (const engine::MapOptionInfo& option : info.options) {
            kind.options.push_back({std::string{option.name},
                                    {option.choices.begin(), option.choices.end()},
                                    std::string{option.choices.at(option.fallback)}});
        }
        for (const engine::MapListInfo& list : info.lists) kind.lists.emplace_back(list.name);
    }
    return kinds;
}

} // namespace angara
