// A graph of nodes. Its output feeds an input of a material, is a material's whole surface, or is the sky.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "angara/material.h"

namespace angara {

/// Kinds and operands have the names of a scene file. Each member after `name` is read by one or two kinds.
struct MapNode {
    /// Such as "constant", "texture", "checker", "noise", "multiply" or "lerp".
    std::string kind = "constant";
    /// Indices into `InputMap::nodes`. An operand that has a default may be left out.
    std::map<std::string, int> operands;
    /// For messages.
    std::string name;

    /// "constant".
    Vec3 value;
    /// "texture", "image_texture" and "environment_texture". Its `factor` and `offset` stay at their defaults: other
    /// nodes do that.
    std::optional<Texture> texture;
    /// "uv" and "coordinates": 0 or 1.
    int uv_set = 0;
    /// "position".
    MapSpace space = MapSpace::object;
    /// "shuffle": where each component comes from. 0 to 2 are those of the operand "a", 3 to 5 those of "b".
    std::array<int, 3> shuffle{0, 1, 2};
    /// "matrix_multiply".
    Transform matrix;
    /// The choices that its kind has, such as {"output", "color"}. A switch is "true" or "false".
    std::map<std::string, std::string> options;
    /// Such as a ramp's stops, each a position and a colour.
    std::map<std::string, std::vector<std::vector<float>>> lists;
    /// "attribute": its name.
    std::string attribute;
};

struct InputMap {
    /// In any order, without cycles.
    std::vector<MapNode> nodes;
    int output = 0;

    /// These append a node, make it the output, and return its index.
    int add(MapNode node) {
        nodes.push_back(std::move(node));
        return output = static_cast<int>(nodes.size()) - 1;
    }
    int add_constant(const Vec3& value) { return add({.value = value}); }
    int add_constant(float value) { return add_constant(Vec3{value, value, value}); }
};

struct MapOperandDescription {
    std::string name;
    bool is_required = false;
    /// Where it is left out and stands for a number. Others stand for the UVs or the position.
    std::optional<float> fallback;
    /// "number", "color", "vector", "surface" or "any".
    std::string type;
};

struct MapOptionDescription {
    std::string name;
    std::vector<std::string> choices;
    std::string fallback;
};

struct MapKindDescription {
    std::string kind;
    std::vector<MapOperandDescription> operands;
    std::vector<MapOptionDescription> options;
    std::vector<std::string> lists;
};

/// What the graph gives on the host at each point, which is its position in every space. Attributes are 0. Throws an
/// input error for a graph that is not valid, or that gives a surface.
std::vector<Vec3> evaluate(const InputMap& map, std::span<const Vec3> points);

/// Every kind of node.
std::vector<MapKindDescription> list_map_kinds();

} // namespace angara
