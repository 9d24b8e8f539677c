// The public InputMap.

#include "angara/input_map.h"

#include "controller/inputmap/steps.h"
#include "import/json.h"
#include "library/materials.h"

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

auto operands_of(const engine::MapOpInfo& info) { return std::span{info.operands}.first(info.operand_count()); }

engine::MapNode engine_node(const MapNode& given, bool is_color) {
    const engine::MapOpInfo& info = engine::map_ops.at(position_of(engine::map_ops, given.kind, "kind of node"));
    engine::MapNode node{.op = info.op,
                         .name = given.name,
                         .value = to_engine(given.value),
                         .uv_set = given.uv_set,
                         .space = checked_enum<MapSpace>("space", given.space, MapSpace::world),
                         .shuffle = given.shuffle,
                         .matrix = to_engine(given.matrix)};
    for (const auto& [name, index] : given.operands)
        node.operands.at(position_of(operands_of(info), name, "operand of a " + given.kind + " node named")) = index;
    if (const std::optional<Texture>& texture = given.texture) {
        if (texture->factor != Vec3{1, 1, 1} || texture->offset)
            refuse("the texture of an input map's node takes no factor or offset; use a multiply or an add node");
        node.part = checked(texture->part.value_or(TexelPart::rgb));
        node.texture = to_engine(*texture, is_color);
    }
    return node;
}

} // namespace

engine::InputMap detail::to_engine(const InputMap& map, const engine::InputInfo& input) {
    engine::InputMap graph{.output = map.output};
    for (const MapNode& node : map.nodes) graph.nodes.push_back(engine_node(node, input.kind == InputKind::color));
    engine::canonical_steps({&graph, fmt::format("a material's {}", input.name)});
    return graph;
}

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
                     .matrix = to_public(engine::dmat4{own.matrix})};
        for (std::size_t i = 0; i < info.operand_count(); ++i) {
            if (own.operands.at(i) != engine::no_operand)
                node.operands.emplace(info.operands.at(i).name, own.operands.at(i));
        }
        if (own.texture.bitmap) node.texture = to_public(own.texture, own.part);
        graph.nodes.push_back(std::move(node));
    }
    return graph;
}

std::vector<MapKindDescription> list_map_kinds() {
    std::vector<MapKindDescription> kinds;
    for (const engine::MapOpInfo& info : engine::map_ops) {
        kinds.push_back({std::string{info.name}});
        for (const auto& [name, fallback, value] : operands_of(info)) {
            kinds.back().operands.push_back(
                {std::string{name}, fallback == engine::Fallback::none,
                 fallback == engine::Fallback::value ? std::optional{value} : std::nullopt});
        }
    }
    return kinds;
}

} // namespace angara
