// One row for each kind of node. Scene files, their schema, the API, the checks and the compiler all follow from it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "scene/input_map.h"

namespace angara::engine {

/// All but a surface are 3-vectors, and a number fills all three components.
enum class ValueType {
    /// Is used as it is, and its first component where a number is wanted.
    any,
    number,
    /// Its luminance is used where a number is wanted.
    color,
    /// The mean of its components is.
    vector,
    surface,
};

/// What stands in for an operand that is left out.
enum class Fallback {
    /// MapOperandInfo::value.
    value,
    /// Nothing: the operand must be given.
    none,
    /// The first UV set; for a texture node, its texture's.
    uv,
    /// The position in object space.
    position,
    /// These outputs of `coordinates`.
    generated,
    upright_uv,
    /// The shading normal in world space, on the ray's side.
    normal,
    /// This output of `camera_data`.
    footprint,
};

struct MapOperandInfo {
    std::string_view name;
    ValueType type = ValueType::any;
    vec3 value{0};
    Fallback fallback = Fallback::value;
};

/// A choice that does not vary over a surface.
struct MapOptionInfo {
    std::string_view name;
    std::vector<std::string_view> choices;
    std::size_t fallback = 0;
    /// For an option that decides the result's type: one for each choice.
    std::vector<ValueType> types;

    /// Whether files give it as true or false.
    bool is_switch() const { return choices.front() == "false"; }
};

struct MapListInfo {
    std::string_view name;
    /// The least and the most numbers in each of its points.
    std::size_t least = 0, most = 0;
    /// Whether a point with the most numbers ends in the kind of a curve's handle: 0, 1 or 2.
    bool has_handles = false;
};

/// Which member of a MapNode its operation reads, besides operands, options and lists.
enum class MapParameter { none, value, texture, image, uv_set, space, shuffle, matrix, attribute };

/// What the compiler adds after a node's operands; see kernels/shared/nodes/node.h.
enum class MapReach {
    nothing,
    /// For `point_shift`.
    point,
    /// For `height_rise`. The height is its first operand, and its last is the step.
    height,
};

struct MapOpInfo {
    MapOp op;
    /// Unless an option decides it.
    ValueType type = ValueType::any;
    std::vector<MapOperandInfo> operands;
    std::vector<MapOptionInfo> options;
    MapParameter parameter = MapParameter::none;
    MapReach reach = MapReach::nothing;
    std::vector<MapListInfo> lists;
    /// Makes the rows that its function reads, from a node whose lists have passed `check_graph`.
    std::vector<vec4> (*tabulate)(const MapNode&) = nullptr;
    /// `node_table` fills it in.
    std::string_view name;
};

/// In the order of `MapOp`.
std::span<const MapOpInfo> node_table();
const MapOpInfo& info_of(MapOp op);

/// Which choice a node has made. Nothing where its text is none of them.
std::optional<std::size_t> choice_of(const MapNode& node, const MapOptionInfo& option);
/// The same for a node that has passed `check_graph`, by the option's name.
std::size_t choice_of(const MapNode& node, std::string_view option);

ValueType type_of(const MapNode& node);

/// The top of an environment's image does not go on at its bottom.
inline Wrap usual_wrap_v(MapOp op) { return op == MapOp::environment_texture ? Wrap::clamp : Wrap::repeat; }

// For writing rows.
namespace rows {

inline MapOperandInfo required(std::string_view name, ValueType type = ValueType::any) {
    return {name, type, vec3{0}, Fallback::none};
}
inline MapOperandInfo any(std::string_view name, float value) { return {name, ValueType::any, vec3{value}}; }
inline MapOperandInfo number(std::string_view name, float value) { return {name, ValueType::number, vec3{value}}; }
inline MapOperandInfo color(std::string_view name, const vec3& value) { return {name, ValueType::color, value}; }
inline MapOperandInfo vector(std::string_view name, const vec3& value) { return {name, ValueType::vector, value}; }
inline MapOperandInfo vector(std::string_view name, Fallback fallback) {
    return {name, ValueType::vector, vec3{0}, fallback};
}

inline MapOptionInfo toggle(std::string_view name, bool fallback = false) {
    return {name, {"false", "true"}, fallback ? 1U : 0U};
}

/// The option "output".
MapOptionInfo outputs(std::initializer_list<std::pair<std::string_view, ValueType>> choices);

} // namespace rows

} // namespace angara::engine
