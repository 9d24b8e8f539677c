// A graph of nodes. Its output feeds an input of a material, is a material's whole surface, or is the sky.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "scene/material.h"
#include "shared/nodes/kinds.h"

/// These never run: `set_surface` and `compile_sky_programs` put others in their place.
#define REPLACED_NODES(X) X(principled) X(emission) X(transparent) X(mix_surface) X(add_surface) X(sky)

namespace angara::engine {

/// The kinds of node, which node_table.h describes.
enum class MapOp {
#define ANGARA_ENUMERATOR(name) name,
    BASIC_NODES(ANGARA_ENUMERATOR) FURTHER_NODES(ANGARA_ENUMERATOR) REPLACED_NODES(ANGARA_ENUMERATOR)
#undef ANGARA_ENUMERATOR
        count
};

/// An operand that is left out.
inline constexpr int no_operand = -1;

/// Such as a ramp's stops, each a position and a colour.
using PointList = std::vector<std::vector<float>>;

struct MapNode {
    MapOp op = MapOp::constant;
    /// Indices into InputMap::nodes, in the order of MapOpInfo::operands; those past the end are left out. A number is
    /// a constant node.
    std::vector<int> operands;
    /// For messages; may be empty.
    std::string name;

    /// MapParameter::value.
    vec3 value{0};
    /// MapParameter::texture and image. `part` is for the first, and is not TexelPart::bump: a bump node does that.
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
    /// MapParameter::attribute: its name.
    std::string attribute;

    /// By the names in MapOpInfo. One that is absent has its default.
    std::map<std::string, std::string, std::less<>> options;
    std::map<std::string, PointList, std::less<>> lists;

    int operand(std::size_t i) const { return i < operands.size() ? operands[i] : no_operand; }
};

/// Nodes may come in any order. `check_graph` says what is refused.
struct InputMap {
    std::vector<MapNode> nodes;
    int output = 0;

    /// Appends a node and makes it the output. Returns its index.
    int add(MapNode node) {
        nodes.push_back(std::move(node));
        return output = static_cast<int>(nodes.size()) - 1;
    }

    int add(MapOp op, std::vector<int> operands = {}) { return add(MapNode{op, std::move(operands)}); }
    int add_constant(const vec3& value) { return add({.op = MapOp::constant, .value = value}); }

    /// What a source without a graph gives: its constant, or its texture with the factor and the offset.
    int add_source(const InputSource& source) {
        if (!source.texture) return add_constant(source.factor);
        const int texel = add({.op = MapOp::texture, .texture = *source.texture, .part = source.part});
        const int scaled = add(MapOp::multiply, {texel, add_constant(source.factor)});
        return add(MapOp::add, {scaled, add_constant(source.offset)});
    }
};

} // namespace angara::engine
