#include "scene/graph_checks.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "base/error.h"

namespace angara::engine {
namespace {

constexpr std::string_view out_of_range = "has a number that is not between -1e18 and 1e18";

bool is_in_range(float value) { return std::abs(value) <= max_graph_value; }

template <typename Vector>
bool is_in_range(const Vector& v) {
    for (int i = 0; i < Vector::length(); ++i) {
        if (!is_in_range(v[i])) return false;
    }
    return true;
}

/// Empty if the node's parameter is sound.
std::string_view parameter_fault(const MapNode& node) {
    const auto uv_set_fault = [](int set) { return set == 0 || set == 1 ? "" : "needs UV set 0 or 1"; };
    switch (info_of(node.op).parameter) {
    case MapParameter::value: return is_in_range(node.value) ? "" : out_of_range;
    case MapParameter::uv_set: return uv_set_fault(node.uv_set);
    case MapParameter::texture:
    case MapParameter::image:
        if (!node.texture.bitmap) return "has no image";
        if (node.part == TexelPart::bump) return "cannot make a bump; use it as the height of a bump node";
        return uv_set_fault(node.texture.uv_set);
    case MapParameter::shuffle:
        return std::ranges::all_of(node.shuffle, [](int source) { return source >= 0 && source < 6; })
                   ? ""
                   : "takes a component that is not between 0 and 5";
    case MapParameter::matrix: return is_in_range(node.matrix) ? "" : out_of_range;
    case MapParameter::attribute: return node.attribute.empty() ? "needs the name of an attribute" : "";
    default: return "";
    }
}

std::string option_fault(const MapNode& node) {
    const std::vector<MapOptionInfo>& options = info_of(node.op).options;
    for (const auto& [name, choice] : node.options) {
        const auto option = std::ranges::find(options, name, &MapOptionInfo::name);
        if (option == options.end()) return fmt::format("has no option \"{}\"", name);
        if (!choice_of(node, *option))
            return fmt::format("has no {} \"{}\"; it has {}", name, choice, fmt::join(option->choices, ", "));
    }
    return {};
}

std::string list_fault(const MapNode& node) {
    const std::vector<MapListInfo>& lists = info_of(node.op).lists;
    for (const auto& [name, points] : node.lists) {
        const auto list = std::ranges::find(lists, name, &MapListInfo::name);
        if (list == lists.end()) return fmt::format("has no list \"{}\"", name);
        if (points.empty() || points.size() > max_list_points)
            return fmt::format("has {} {}, and needs from 1 to {}", points.size(), name, max_list_points);
        for (const std::vector<float>& point : points) {
            if (point.size() < list->least || point.size() > list->most) {
                return fmt::format("has {} numbers in one of its {}, and needs {}", point.size(), name,
                                   list->least == list->most ? fmt::format("{}", list->least)
                                                             : fmt::format("from {} to {}", list->least, list->most));
            }
            if (!std::ranges::all_of(point, [](float value) { return is_in_range(value); }))
                return std::string{out_of_range};
            const float handle = list->has_handles && point.size() == list->most ? point.back() : 0;
            if (handle != 0 && handle != 1 && handle != 2)
                return fmt::format("has the handle {} in its list \"{}\", and needs 0, 1 or 2", handle, name);
        }
    }
    return {};
}

class Walk {
public:
    Walk(const InputMap& graph, GraphRole role, std::string_view where)
        : nodes_{graph.nodes}, role_{role}, where_{where}, visits_(graph.nodes.size()) {}

    std::vector<int> from(int output) && {
        if (!holds(output))
            fail(ErrorKind::input, "{}: the output is node {}, and the graph has {} nodes", where_, output,
                 nodes_.size());
        visit(output);
        if (is_surface(output) != (role_ == GraphRole::surface)) {
            refuse(output, is_surface(output)
                               ? "is a surface, and a value is needed here"
                               : "is a value, and a surface is needed here; feed it to a principled node");
        }
        return std::move(order_);
    }

private:
    struct Visit {
        bool is_open = false, is_done = false;
        /// Whether it is a bump, or depends on one.
        bool has_bump = false;
    };

    bool holds(int index) const { return index >= 0 && static_cast<std::size_t>(index) < nodes_.size(); }
    bool is_surface(int index) const { return type_of(nodes_[index]) == ValueType::surface; }

    std::string label(int index) const {
        const MapNode& node = nodes_[index];
        const std::string name = node.name.empty() ? std::to_string(index) : fmt::format("\"{}\"", node.name);
        return fmt::format("{} ({})", name, info_of(node.op).name);
    }

    [[noreturn]] void refuse(int index, std::string_view fault) const {
        fail(ErrorKind::input, "{}: node {} {}", where_, label(index), fault);
    }

    [[gnu::noinline]] void check_alone(int index) {
        const MapNode& node = nodes_[index];
        if (node.op < MapOp{} || node.op >= MapOp::count)
            fail(ErrorKind::input, "{}: node {} is of no known kind", where_, index);
        if (visits_[index].is_open) {
            std::string cycle;
            for (auto on_path = std::ranges::find(path_, index); on_path != path_.end(); ++on_path)
                cycle += label(*on_path) + " -> ";
            refuse(index, "is in a cycle: " + cycle + label(index));
        }
        for (const std::string& fault : {std::string{parameter_fault(node)}, option_fault(node), list_fault(node)}) {
            if (!fault.empty()) refuse(index, fault);
        }
        if (node.op == MapOp::sky && role_ != GraphRole::sky) refuse(index, "is only for the sky's graph");

        const std::vector<MapOperandInfo>& operands = info_of(node.op).operands;
        for (std::size_t i = 0; i < std::max(operands.size(), node.operands.size()); ++i) {
            const int operand = node.operand(i);
            if (operand == no_operand) {
                if (i < operands.size() && operands[i].fallback == Fallback::none)
                    refuse(index, fmt::format("needs its operand \"{}\"", operands[i].name));
            } else if (i >= operands.size()) {
                refuse(index, fmt::format("has more operands than the {} that it takes", operands.size()));
            } else if (!holds(operand)) {
                refuse(index, fmt::format("takes its operand \"{}\" from node {}, and the graph has {} nodes",
                                          operands[i].name, operand, nodes_.size()));
            }
        }
        if (!operands.empty() && ++operations_ > max_graph_operations) {
            refuse(index,
                   fmt::format("makes the graph too large: it may have {} operations; put a part of it in a texture",
                               max_graph_operations));
        }
    }

    [[gnu::noinline]] void check_link(int index, std::size_t i) {
        const MapOpInfo& info = info_of(nodes_[index].op);
        const int operand = nodes_[index].operands[i];
        const bool wants_surface = info.operands[i].type == ValueType::surface;
        if (is_surface(operand) != wants_surface) {
            refuse(index, fmt::format("needs a {} as its operand \"{}\", and node {} is a {}",
                                      wants_surface ? "surface" : "value", info.operands[i].name, label(operand),
                                      wants_surface ? "value" : "surface"));
        }
        if (info.reach == MapReach::height && i == 0 && visits_[operand].has_bump)
            refuse(index, "has another bump in its height; add the heights instead");
        visits_[index].has_bump |= visits_[operand].has_bump || info.reach == MapReach::height;
    }

    /// The limit on operations bounds the recursion, and the checks stay out of its frames.
    void visit(int index) {
        if (visits_[index].is_done) return;
        check_alone(index);
        visits_[index].is_open = true;
        path_.push_back(index);
        const std::vector<int>& operands = nodes_[index].operands;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            if (operands[i] == no_operand) continue;
            visit(operands[i]);
            check_link(index, i);
        }
        path_.pop_back();
        visits_[index].is_done = true;
        order_.push_back(index);
    }

    const std::vector<MapNode>& nodes_;
    GraphRole role_;
    std::string_view where_;
    std::vector<Visit> visits_;
    /// From the output to the node in hand.
    std::vector<int> path_;
    std::vector<int> order_;
    int operations_ = 0;
};

} // namespace

std::vector<int> check_graph(const InputMap& graph, GraphRole role, std::string_view where) {
    return Walk{graph, role, where}.from(graph.output);
}

bool reads_ray_kind(const InputMap& graph) {
    return std::ranges::any_of(graph.nodes, [](const MapNode& node) { return node.op == MapOp::light_path; });
}

bool reads_ray_depth(const InputMap& graph) {
    return std::ranges::any_of(graph.nodes, [](const MapNode& node) {
        const auto output = node.options.find("output");
        return node.op == MapOp::light_path && output != node.options.end() && output->second == "depth";
    });
}

bool is_switch_by_ray_kind(const InputMap& graph) {
    const auto is_any_of = [](const auto& value, const auto&... choices) { return ((value == choices) || ...); };
    const auto chosen = [](const MapNode& node) {
        const MapOptionInfo& option = info_of(node.op).options.front();
        return option.choices.at(choice_of(node, option).value_or(0));
    };
    return reads_ray_kind(graph) && std::ranges::all_of(graph.nodes, [&](const MapNode& node) {
               if (node.op == MapOp::constant) return node.value == glm::floor(node.value);
               if (node.op == MapOp::light_path) return !is_any_of(chosen(node), "length", "depth");
               if (node.op == MapOp::math) {
                   return node.operand(0) != no_operand && node.operand(1) != no_operand &&
                          is_any_of(chosen(node), "add", "subtract", "multiply", "minimum", "maximum");
               }
               return is_any_of(node.op, MapOp::add, MapOp::subtract, MapOp::multiply, MapOp::min, MapOp::max,
                                MapOp::shuffle);
           });
}

std::vector<bool> feeds_surface_color(const InputMap& graph) {
    std::vector<int> open;
    for (const MapNode& node : graph.nodes) {
        const MapOpInfo& info = info_of(node.op);
        for (std::size_t i = 0; info.type == ValueType::surface && i < info.operands.size(); ++i) {
            if (info.operands[i].type == ValueType::color) open.push_back(node.operand(i));
        }
    }
    std::vector<bool> feeds(graph.nodes.size());
    while (!open.empty()) {
        const auto index = static_cast<std::size_t>(open.back());
        open.pop_back();
        if (index >= feeds.size() || feeds[index]) continue;
        feeds[index] = true;
        // What a normal is made of is no colour, even where the normal then weighs colours.
        const MapNode& node = graph.nodes[index];
        if (node.op != MapOp::normal_map && info_of(node.op).reach != MapReach::height)
            open.insert(open.end(), node.operands.begin(), node.operands.end());
    }
    return feeds;
}

std::optional<vec3> number_weights(ValueType type) {
    if (type == ValueType::color) return vec3{0.2126f, 0.7152f, 0.0722f};
    if (type == ValueType::vector) return vec3{1.0f / 3};
    return std::nullopt;
}

int add_converted_output(InputMap& graph, InputKind kind) {
    const int output = graph.output;
    const std::optional<vec3> weights = number_weights(type_of(graph.nodes.at(output)));
    return kind == InputKind::scalar && weights ? graph.add(MapOp::dot, {output, graph.add_constant(*weights)})
                                                : output;
}

} // namespace angara::engine
