// An input map is a small graph that feeds a material's input. Every value is a 3-vector; a scalar fills all three.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scene/material.h"

// X(name, parameter, operands...). An operand is {"name"}, which must be given, or {"name", fallback, value}.
// A node NAME is computed by node_NAME in kernels/inputmap/ and in engine/controller/inputmap/evaluate.cpp.
// clang-format off
#define INPUT_MAP_NODES(X)                                                                                             \
    X(constant, value, {})                                                                                             \
    X(texture, texture, {"uv", Fallback::uv})                                                                          \
    X(bump, none, {"height"}, {"scale", Fallback::value, 0.01f}, {"step", Fallback::value, 0.0005f})                   \
    X(uv, uv_set, {})                                                                                                  \
    X(position, space, {})                                                                                             \
    X(normal, none, {})                                                                                                \
    X(checker, none, {"point", Fallback::uv}, {"scale", Fallback::value, 8}, {"a", Fallback::value, 0},                \
      {"b", Fallback::value, 1})                                                                                       \
    X(noise, none, {"point", Fallback::position}, {"scale", Fallback::value, 1}, {"octaves", Fallback::value, 1},      \
      {"roughness", Fallback::value, 0.5f})                                                                            \
    X(add, none, {"a"}, {"b"})                                                                                         \
    X(subtract, none, {"a"}, {"b"})                                                                                    \
    X(multiply, none, {"a"}, {"b"})                                                                                    \
    X(divide, none, {"a"}, {"b"})                                                                                      \
    X(power, none, {"a"}, {"b"})                                                                                       \
    X(modulo, none, {"a"}, {"b"})                                                                                      \
    X(min, none, {"a"}, {"b"})                                                                                         \
    X(max, none, {"a"}, {"b"})                                                                                         \
    X(abs, none, {"a"})                                                                                                \
    X(floor, none, {"a"})                                                                                              \
    X(sin, none, {"a"})                                                                                                \
    X(cos, none, {"a"})                                                                                                \
    X(tan, none, {"a"})                                                                                                \
    X(asin, none, {"a"})                                                                                               \
    X(acos, none, {"a"})                                                                                               \
    X(atan, none, {"a"})                                                                                               \
    X(dot, none, {"a"}, {"b"})                                                                                         \
    X(cross, none, {"a"}, {"b"})                                                                                       \
    X(length, none, {"a"})                                                                                             \
    X(normalize, none, {"a"})                                                                                          \
    X(lerp, none, {"a"}, {"b"}, {"t"})                                                                                 \
    X(select, none, {"a"}, {"b"}, {"t"}, {"threshold", Fallback::value, 0.5f})                                         \
    X(shuffle, shuffle, {"a"}, {"b", Fallback::value, 0})                                                              \
    X(matrix_multiply, matrix, {"a"})                                                                                  \
    X(remap, none, {"a"}, {"from_low", Fallback::value, 0}, {"from_high", Fallback::value, 1},                         \
      {"to_low", Fallback::value, 0}, {"to_high", Fallback::value, 1})
// clang-format on

namespace angara::engine {

enum class MapOp {
#define ANGARA_ENUMERATOR(name, ...) name,
    INPUT_MAP_NODES(ANGARA_ENUMERATOR)
#undef ANGARA_ENUMERATOR
};

/// Which member of a MapNode its operation reads, besides the operands.
enum class MapParameter { none, value, texture, uv_set, space, shuffle, matrix };

/// What stands in for an operand that is left out.
enum class Fallback {
    /// Nothing: the operand must be given.
    none,
    /// MapOperandInfo::value.
    value,
    /// The first UV set; for a texture node, its texture's.
    uv,
    /// The position in object space.
    position,
};

struct MapOperandInfo {
    std::string_view name;
    Fallback fallback = Fallback::none;
    float value = 0;
};

inline constexpr std::size_t max_map_operands = 5;

struct MapOpInfo {
    MapOp op;
    std::string_view name;
    MapParameter parameter;
    /// The first operand_count() have names.
    std::array<MapOperandInfo, max_map_operands> operands;

    constexpr std::size_t operand_count() const {
        std::size_t count = 0;
        while (count < operands.size() && !operands[count].name.empty()) ++count;
        return count;
    }
};

/// In the order of `MapOp`.
inline constexpr std::array map_ops{
#define ANGARA_INFO(name, parameter, ...) MapOpInfo{MapOp::name, #name, MapParameter::parameter, {{__VA_ARGS__}}},
    INPUT_MAP_NODES(ANGARA_INFO)
#undef ANGARA_INFO
};

constexpr const MapOpInfo& info_of(MapOp op) { return map_ops[static_cast<std::size_t>(op)]; }

/// An operand that is left out.
inline constexpr int no_operand = -1;

struct MapNode {
    MapOp op = MapOp::constant;
    /// Indices into InputMap::nodes, in the order of MapOpInfo::operands. A number is a constant node.
    std::array<int, max_map_operands> operands{no_operand, no_operand, no_operand, no_operand, no_operand};
    /// For messages; may be empty.
    std::string name;

    /// MapParameter::value.
    vec3 value{0};
    /// MapParameter::texture. `part` is not TexelPart::bump: a bump node does that.
    Texture texture;
    TexelPart part = TexelPart::rgb;
    /// MapParameter::uv_set: 0 or 1.
    int uv_set = 0;
    /// MapParameter::space.
    MapSpace space = MapSpace::object;
    /// MapParameter::shuffle: where each component comes from. 0 to 2 are those of `a`, 3 to 5 those of `b`.
    std::array<int, 3> shuffle{0, 1, 2};
    /// MapParameter::matrix: applied to (x, y, z, 1). The last row is not used.
    glm::mat4 matrix{1};
};

/// Nodes may come in any order. The scene controller refuses cycles, missing operands and oversized graphs.
struct InputMap {
    std::vector<MapNode> nodes;
    int output = 0;

    /// Appends a node and makes it the output. Returns its index.
    int add(MapNode node) {
        nodes.push_back(std::move(node));
        return output = static_cast<int>(nodes.size()) - 1;
    }

    int add(MapOp op, const std::vector<int>& operands = {}) {
        MapNode node{op};
        for (std::size_t i = 0; i < operands.size(); ++i) node.operands.at(i) = operands[i];
        return add(std::move(node));
    }

    int add_constant(const vec3& value) { return add({.op = MapOp::constant, .value = value}); }
};

} // namespace angara::engine
