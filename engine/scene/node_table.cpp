#include "scene/node_table.h"

#include <algorithm>

#include "base/error.h"
#include "scene/blender_nodes.h"

namespace angara::engine {
namespace {

using namespace rows;
using Type = ValueType;
using Table = std::vector<MapOpInfo>;

Table untyped_nodes() {
    const MapOperandInfo a = required("a"), b = required("b"), t = required("t");
    const auto at = [](std::string_view name, Fallback fallback) {
        return MapOperandInfo{name, Type::any, vec3{0}, fallback};
    };
    Table table{
        {.op = MapOp::constant, .parameter = MapParameter::value},
        {.op = MapOp::texture, .operands = {at("uv", Fallback::uv)}, .parameter = MapParameter::texture},
        {.op = MapOp::bump,
         .operands = {required("height"), any("scale", 0.01f), any("step", 0.0005f)},
         .reach = MapReach::height},
        {.op = MapOp::uv, .parameter = MapParameter::uv_set, .reach = MapReach::point},
        {.op = MapOp::position, .parameter = MapParameter::space, .reach = MapReach::point},
        {.op = MapOp::normal, .options = {{"space", {"world", "object"}}}},
        {MapOp::checker, Type::any, {at("point", Fallback::uv), any("scale", 8), any("a", 0), any("b", 1)}},
        {MapOp::noise,
         Type::any,
         {at("point", Fallback::position), any("scale", 1), any("octaves", 1), any("roughness", 0.5f)}},
        {MapOp::lerp, Type::any, {a, b, t}},
        {MapOp::select, Type::any, {a, b, t, any("threshold", 0.5f)}},
        {.op = MapOp::shuffle, .operands = {a, any("b", 0)}, .parameter = MapParameter::shuffle},
        {.op = MapOp::matrix_multiply, .operands = {a}, .parameter = MapParameter::matrix},
        {MapOp::remap, Type::any, {a, any("from_low", 0), any("from_high", 1), any("to_low", 0), any("to_high", 1)}},
        {MapOp::tangent_normal, Type::any, {required("normal", Type::vector)}},
    };
    for (const MapOp op : {MapOp::add, MapOp::subtract, MapOp::multiply, MapOp::divide, MapOp::power, MapOp::modulo,
                           MapOp::min, MapOp::max, MapOp::dot, MapOp::cross})
        table.push_back({op, Type::any, {a, b}});
    for (const MapOp op : {MapOp::abs, MapOp::floor, MapOp::sin, MapOp::cos, MapOp::tan, MapOp::asin, MapOp::acos,
                           MapOp::atan, MapOp::length, MapOp::normalize})
        table.push_back({op, Type::any, {a}});
    return table;
}

/// Those that read the point, the ray, the object or a bitmap.
Table source_nodes() {
    const MapOperandInfo normal = vector("normal", Fallback::normal);
    const std::vector<std::string_view> spaces{"world", "object", "camera"};
    constexpr Type a_number = Type::number, a_color = Type::color, a_vector = Type::vector;
    return {
        {MapOp::random, a_number},
        {.op = MapOp::light_path,
         .options = {outputs({{"camera", a_number},
                              {"shadow", a_number},
                              {"diffuse", a_number},
                              {"glossy", a_number},
                              {"transmission", a_number},
                              {"singular", a_number},
                              {"reflection", a_number},
                              {"length", a_number},
                              {"depth", a_number}})}},
        {MapOp::fresnel, a_number, {number("ior", 1.5f), normal}},
        {.op = MapOp::layer_weight,
         .operands = {number("blend", 0.5f), normal},
         .options = {outputs({{"fresnel", a_number}, {"facing", a_number}})}},
        {.op = MapOp::geometry,
         .options = {outputs({{"position", a_vector},
                              {"normal", a_vector},
                              {"true_normal", a_vector},
                              {"tangent", a_vector},
                              {"incoming", a_vector},
                              {"backfacing", a_number}})},
         .reach = MapReach::point},
        {.op = MapOp::coordinates,
         .options = {outputs({{"generated", a_vector},
                              {"object", a_vector},
                              {"uv", a_vector},
                              {"normal", a_vector},
                              {"reflection", a_vector},
                              {"camera", a_vector},
                              {"window", a_vector}})},
         .parameter = MapParameter::uv_set,
         .reach = MapReach::point},
        {.op = MapOp::attribute,
         .options = {outputs({{"color", a_color}, {"vector", a_vector}, {"factor", a_number}, {"alpha", a_number}})},
         .parameter = MapParameter::attribute,
         .reach = MapReach::point},
        {.op = MapOp::object_info, .options = {outputs({{"random", a_number}, {"location", a_vector}})}},
        {.op = MapOp::camera_data,
         .options = {outputs(
             {{"distance", a_number}, {"depth", a_number}, {"direction", a_vector}, {"footprint", a_number}})},
         .reach = MapReach::point},
        {MapOp::vector_transform,
         a_vector,
         {required("vector", a_vector)},
         {{"type", {"point", "vector", "normal"}, 1}, {"from", spaces}, {"to", spaces, 1}}},
        {.op = MapOp::image_texture,
         .operands = {vector("vector", Fallback::upright_uv), number("blend", 0)},
         .options = {outputs({{"color", a_color}, {"alpha", a_number}}),
                     {"projection", {"flat", "box", "sphere", "tube"}},
                     toggle("clip")},
         .parameter = MapParameter::image},
        {MapOp::environment_texture,
         a_color,
         {vector("vector", Fallback::generated)},
         {{"projection", {"equirectangular", "mirror_ball"}}},
         MapParameter::image},
        {.op = MapOp::bump_map,
         .type = a_vector,
         .operands = {required("height", a_number),
                      number("strength", 1),
                      number("distance", 0.001f),
                      normal,
                      {"step", a_number, vec3{0}, Fallback::footprint}},
         .options = {toggle("invert")},
         .reach = MapReach::height},
        {MapOp::normal_map,
         a_vector,
         {color("color", {0.5f, 0.5f, 1}), number("strength", 1)},
         {{"space", {"tangent", "object", "world"}}}},
        {MapOp::sky, a_color, {vector("vector", Fallback::generated)}},
    };
}

Table surface_nodes() {
    MapOpInfo principled{MapOp::principled, Type::surface};
    for (const auto& [input, name, kind, value] : material_inputs) {
        const Type type = kind == InputKind::scalar  ? Type::number
                          : kind == InputKind::color ? Type::color
                                                     : Type::vector;
        principled.operands.push_back({name, type, {value[0], value[1], value[2]}});
    }
    const MapOperandInfo a = required("a", Type::surface), b = required("b", Type::surface);
    return {principled,
            {MapOp::emission, Type::surface, {color("color", vec3{1}), number("strength", 1)}},
            {MapOp::transparent, Type::surface, {color("color", vec3{1})}},
            {MapOp::mix_surface, Type::surface, {a, b, number("factor", 0.5f)}},
            {MapOp::add_surface, Type::surface, {a, b}}};
}

constexpr std::array names{
#define ANGARA_NAME(name) std::string_view{#name},
    BASIC_NODES(ANGARA_NAME) FURTHER_NODES(ANGARA_NAME) REPLACED_NODES(ANGARA_NAME)
#undef ANGARA_NAME
};

Table make_table() {
    Table table(names.size());
    for (const Table& part : {untyped_nodes(), source_nodes(), blender_nodes(), surface_nodes()}) {
        for (const MapOpInfo& row : part) {
            const auto index = static_cast<std::size_t>(row.op);
            table.at(index) = row;
            table.at(index).name = names.at(index);
        }
    }
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (table[i].name.empty()) fail(ErrorKind::internal, "the table of nodes has no row for {}", names.at(i));
    }
    return table;
}

} // namespace

MapOptionInfo rows::outputs(std::initializer_list<std::pair<std::string_view, ValueType>> choices) {
    MapOptionInfo option{"output"};
    for (const auto& [name, type] : choices) {
        option.choices.push_back(name);
        option.types.push_back(type);
    }
    return option;
}

std::span<const MapOpInfo> node_table() {
    static const Table table = make_table();
    return table;
}

const MapOpInfo& info_of(MapOp op) { return node_table()[static_cast<std::size_t>(op)]; }

std::optional<std::size_t> choice_of(const MapNode& node, const MapOptionInfo& option) {
    const auto given = node.options.find(option.name);
    if (given == node.options.end()) return option.fallback;
    const auto choice = std::ranges::find(option.choices, given->second);
    if (choice == option.choices.end()) return std::nullopt;
    return choice - option.choices.begin();
}

std::size_t choice_of(const MapNode& node, std::string_view option) {
    return choice_of(node, *std::ranges::find(info_of(node.op).options, option, &MapOptionInfo::name)).value();
}

ValueType type_of(const MapNode& node) {
    const MapOpInfo& info = info_of(node.op);
    for (const MapOptionInfo& option : info.options) {
        if (!option.types.empty()) return option.types.at(choice_of(node, option).value_or(0));
    }
    return info.type;
}

} // namespace angara::engine
