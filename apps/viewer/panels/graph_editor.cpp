#include <algorithm>

#include "scene/input_map.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

using namespace engine;

/// Whether the operand is a colour where the node's result is one.
bool passes_color(MapOp op, std::string_view operand) {
    constexpr std::array mixing{MapOp::checker, MapOp::lerp, MapOp::select, MapOp::min, MapOp::max, MapOp::add};
    return (operand == "a" || operand == "b") && std::ranges::count(mixing, op) > 0;
}

bool value_row(Form& form, const std::string& label, vec3& value, bool is_color) {
    if (is_color && max_component(-value) <= 0) return form.light(label, value);
    if (value != vec3{value.x}) return form.numbers(label, &value.x, 3);
    if (!form.number(label, value.x, {.fine = 0.01f})) return false;
    value = vec3{value.x};
    return true;
}

bool operand_rows(Form& form, InputMap& graph, int index, bool is_color, int depth);

/// An operand that is a node with operands of its own.
bool branch(Form& form, InputMap& graph, const std::string& label, int index, bool is_color, int depth) {
    const MapNode& node = graph.nodes[index];
    const std::string name = node.op == MapOp::texture
                                 ? std::filesystem::path{node.texture.bitmap->name}.filename().string()
                                 : title_of(info_of(node.op).name);
    if (info_of(node.op).operand_count() == 0) {
        form.fact(label, name);
        return false;
    }
    // Deeper ones start folded: a node that is used twice shows twice, which can double with each level.
    const int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_FramePadding |
                      (depth < 2 ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    if (!ImGui::TreeNodeEx(form.row(label).c_str(), flags, "%s", name.c_str())) return false;
    ImGui::TreePush(label.c_str());
    const bool changed = operand_rows(form, graph, index, is_color, depth + 1);
    ImGui::TreePop();
    return changed;
}

bool operand_rows(Form& form, InputMap& graph, int index, bool is_color, int depth) {
    const MapOpInfo& info = info_of(graph.nodes[index].op);
    if (info.op == MapOp::constant) return value_row(form, "Value", graph.nodes[index].value, is_color);
    bool changed = false;
    for (std::size_t slot = 0; slot < info.operand_count(); ++slot) {
        const MapOperandInfo& about = info.operands[slot];
        const std::string label = title_of(about.name);
        const bool takes_color = is_color && passes_color(info.op, about.name);
        const int operand = graph.nodes[index].operands[slot];
        if (operand == no_operand) {
            vec3 value{about.value};
            if (about.fallback != Fallback::value || !value_row(form, label, value, takes_color)) continue;
            graph.nodes[index].operands[slot] = static_cast<int>(graph.nodes.size());
            graph.nodes.push_back({.value = value});
            changed = true;
        } else if (graph.nodes[operand].op == MapOp::constant) {
            changed |= value_row(form, label, graph.nodes[operand].value, takes_color);
        } else {
            changed |= branch(form, graph, label, operand, takes_color, depth);
        }
    }
    return changed;
}

} // namespace

bool graph_rows(Form& form, InputMap& graph, bool is_color) {
    return operand_rows(form, graph, graph.output, is_color, 0);
}

} // namespace angara::viewer
