#include "controller/inputmap/steps.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace angara::engine {
namespace {

template <typename Vector>
bool is_in_range(const Vector& v) {
    for (int i = 0; i < Vector::length(); ++i) {
        if (!(std::abs(v[i]) <= max_graph_value)) return false;
    }
    return true;
}

/// Empty if the node's parameter is sound.
std::string_view parameter_fault(const MapNode& node) {
    constexpr std::string_view out_of_range = "has a number that is not between -1e18 and 1e18";
    const auto uv_set_fault = [](int set) { return set == 0 || set == 1 ? "" : "needs UV set 0 or 1"; };
    switch (info_of(node.op).parameter) {
    case MapParameter::value: return is_in_range(node.value) ? "" : out_of_range;
    case MapParameter::uv_set: return uv_set_fault(node.uv_set);
    case MapParameter::texture:
        if (!node.texture.bitmap) return "has no image";
        if (node.part == TexelPart::bump) return "cannot make a bump; use it as the height of a bump node";
        return uv_set_fault(node.texture.uv_set);
    case MapParameter::shuffle:
        return std::ranges::all_of(node.shuffle, [](int source) { return source >= 0 && source < 6; })
                   ? ""
                   : "takes a component that is not between 0 and 5";
    case MapParameter::matrix:
        for (int column = 0; column < 4; ++column) {
            if (!is_in_range(node.matrix[column])) return out_of_range;
        }
        return "";
    default: return "";
    }
}

MapNode fallback_node(const MapNode& user, const MapOperandInfo& operand) {
    if (operand.fallback == Fallback::position) return {MapOp::position};
    if (operand.fallback == Fallback::uv)
        return {.op = MapOp::uv, .uv_set = user.op == MapOp::texture ? user.texture.uv_set : 0};
    return {.op = MapOp::constant, .value = vec3{operand.value}};
}

class Walk {
public:
    explicit Walk(const NamedGraph& graph) : nodes_{graph.graph->nodes}, where_{graph.where} {}

    Steps steps_to(int output, bool is_height) {
        Scope scope{.is_height = is_height};
        visit(output, scope);
        return std::move(scope.steps);
    }

    bool holds(int index) const { return index >= 0 && static_cast<std::size_t>(index) < nodes_.size(); }

private:
    /// The graph itself, or one bump's height.
    struct Scope {
        Steps steps;
        std::map<int, int> step_of_node;
        bool is_height = false;

        int add(Step step) {
            steps.push_back(std::move(step));
            return static_cast<int>(steps.size()) - 1;
        }
    };

    std::string label(int index) const {
        const MapNode& node = nodes_[index];
        const std::string name = node.name.empty() ? std::to_string(index) : fmt::format("\"{}\"", node.name);
        return fmt::format("{} ({})", name, info_of(node.op).name);
    }

    [[noreturn]] void refuse(int index, std::string_view fault) const {
        fail(ErrorKind::input, "{}: node {} {}", where_, label(index), fault);
    }

    void check(int index, const Scope& scope) {
        const MapNode& node = nodes_[index];
        if (static_cast<std::size_t>(node.op) >= map_ops.size())
            fail(ErrorKind::input, "{}: node {} is of no known kind", where_, index);
        if (auto on_path = std::ranges::find(path_, index); on_path != path_.end()) {
            std::string cycle;
            for (; on_path != path_.end(); ++on_path) cycle += label(*on_path) + " -> ";
            refuse(index, "is in a cycle: " + cycle + label(index));
        }
        if (const std::string_view fault = parameter_fault(node); !fault.empty()) refuse(index, fault);
        if (node.op == MapOp::bump && scope.is_height)
            refuse(index, "feeds the height of another bump; add the heights instead");

        const MapOpInfo& info = info_of(node.op);
        for (std::size_t i = 0; i < max_map_operands; ++i) {
            const int operand = node.operands[i];
            const std::string_view name = info.operands[i].name;
            if (operand == no_operand) {
                if (!name.empty() && info.operands[i].fallback == Fallback::none)
                    refuse(index, fmt::format("needs its operand \"{}\"", name));
            } else if (name.empty()) {
                refuse(index, fmt::format("has more operands than the {} that it takes", info.operand_count()));
            } else if (!holds(operand)) {
                refuse(index, fmt::format("takes its operand \"{}\" from node {}, and the graph has {} nodes", name,
                                          operand, nodes_.size()));
            }
        }
        if (info.operand_count() > 0 && ++operations_ > max_graph_operations) {
            refuse(index,
                   fmt::format("makes the graph too large: it may have {} operations; put a part of it in a texture",
                               max_graph_operations));
        }
    }

    /// Returns the node's step. The limit on operations bounds the recursion.
    int visit(int index, Scope& scope) {
        if (const auto done = scope.step_of_node.find(index); done != scope.step_of_node.end()) return done->second;
        check(index, scope);
        const MapNode& node = nodes_[index];
        const MapOpInfo& info = info_of(node.op);
        Step step{node};
        if (info.operand_count() == 0) return scope.add(std::move(step));

        path_.push_back(index);
        for (std::size_t i = 0; i < info.operand_count(); ++i) {
            int& operand = step.node.operands[i];
            if (node.op == MapOp::bump && i == 0) {
                step.height = steps_to(std::exchange(operand, no_operand), true);
            } else {
                operand =
                    operand == no_operand ? scope.add({fallback_node(node, info.operands[i])}) : visit(operand, scope);
            }
        }
        path_.pop_back();
        return scope.step_of_node[index] = scope.add(std::move(step));
    }

    const std::vector<MapNode>& nodes_;
    std::string_view where_;
    /// From the output to the node in hand.
    std::vector<int> path_;
    int operations_ = 0;
};

} // namespace

Steps canonical_steps(const NamedGraph& graph) {
    Walk walk{graph};
    if (!walk.holds(graph.graph->output)) {
        fail(ErrorKind::input, "{}: the output is node {}, and the graph has {} nodes", graph.where,
             graph.graph->output, graph.graph->nodes.size());
    }
    return walk.steps_to(graph.graph->output, false);
}

} // namespace angara::engine
