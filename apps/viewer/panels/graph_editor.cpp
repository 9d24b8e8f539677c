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

bool value_row(Form& form, const std::string& label, vec3& value, Meaning meaning) {
    if (meaning != Meaning::number && max_component(-value) <= 0) {
        const bool is_color = meaning == Meaning::color && max_component(value) <= 1;
        return is_color ? form.color(label, value) : form.light(label, value);
    }
    if (value != vec3{value.x}) return form.numbers(label, &value.x, 3);
    if (!form.number(label, value.x, {.fine = 0.01f})) return false;
    value = vec3{value.x};
    return true;
}

bool operand_rows(Form& form, InputMap& graph, int index, Meaning meaning, int depth);

/// An operand that is a node with operands of its own.
bool branch(Form& form, InputMap& graph, const std::string& label, int index, Meaning meaning, int depth) {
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
    const bool changed = operand_rows(form, graph, index, meaning, depth + 1);
    ImGui::TreePop();
    return changed;
}

bool operand_rows(Form& form, InputMap& graph, int index, Meaning meaning, int depth) {
    const MapOpInfo& info = info_of(graph.nodes[index].op);
    if (info.op == MapOp::constant) return value_row(form, "Value", graph.nodes[index].value, meaning);
    bool changed = false;
    for (std::size_t slot = 0; slot < info.operand_count(); ++slot) {
        const MapOperandInfo& about = info.operands[slot];
        const std::string label = title_of(about.name);
        const Meaning passed = passes_color(info.op, about.name) ? meaning : Meaning::number;
        const int operand = graph.nodes[index].operands[slot];
        if (operand == no_operand) {
            vec3 value{about.value};
            if (about.fallback != Fallback::value || !value_row(form, label, value, passed)) continue;
            graph.nodes[index].operands[slot] = static_cast<int>(graph.nodes.size());
            graph.nodes.push_back({.value = value});
            changed = true;
        } else if (graph.nodes[operand].op == MapOp::constant) {
            changed |= value_row(form, label, graph.nodes[operand].value, passed);
        } else {
            changed |= branch(form, graph, label, operand, passed, depth);
        }
    }
    return changed;
}

} // namespace

bool graph_rows(Form& form, InputMap& graph, Meaning meaning) {
    return operand_rows(form, graph, graph.output, meaning, 0);
}

} // namespace angara::viewer
