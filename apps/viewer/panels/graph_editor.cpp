#include <algorithm>

#include "angara/input_map.h"
#include "viewer/panels/editors.h"

namespace angara::viewer {
namespace {

const std::vector<MapOperandDescription>& operands_of(const MapNode& node) {
    static const std::vector<MapKindDescription> kinds = list_map_kinds();
    return std::ranges::find(kinds, node.kind, &MapKindDescription::kind)->operands;
}

/// Whether the operand is a colour where the node's result is one.
bool passes_color(std::string_view kind, std::string_view operand) {
    constexpr std::array mixing{"checker", "lerp", "select", "min", "max", "add"};
    return (operand == "a" || operand == "b") && std::ranges::count(mixing, kind) > 0;
}

bool value_row(Form& form, const std::string& label, Vec3& value, Meaning meaning) {
    if (meaning != Meaning::number && min_component(value) >= 0) {
        const bool is_color = meaning == Meaning::color && max_component(value) <= 1;
        return is_color ? form.color(label, value) : form.light(label, value);
    }
    if (value != grey(value.x)) return form.vector(label, value);
    if (!form.number(label, value.x, {.fine = 0.01f})) return false;
    value = grey(value.x);
    return true;
}

bool operand_rows(Form& form, InputMap& graph, int index, Meaning meaning, int depth);

/// An operand that is a node with operands of its own.
bool branch(Form& form, InputMap& graph, const std::string& label, int index, Meaning meaning, int depth) {
    const MapNode& node = graph.nodes[index];
    const std::string name =
        node.texture ? std::filesystem::path{node.texture->bitmap.name()}.filename().string() : title_of(node.kind);
    if (operands_of(node).empty()) {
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
    const std::string kind = graph.nodes[index].kind;
    if (kind == "constant") return value_row(form, "Value", graph.nodes[index].value, meaning);
    bool changed = false;
    for (const MapOperandDescription& about : operands_of(graph.nodes[index])) {
        const std::string label = title_of(about.name);
        const Meaning passed = about.type == "color"            ? Meaning::color
                               : passes_color(kind, about.name) ? meaning
                                                                : Meaning::number;
        if (!graph.nodes[index].operands.contains(about.name)) {
            Vec3 value = grey(about.fallback.value_or(0));
            if (!about.fallback || !value_row(form, label, value, passed)) continue;
            graph.nodes[index].operands[about.name] = static_cast<int>(graph.nodes.size());
            graph.nodes.push_back({.value = value});
            changed = true;
        } else if (const int operand = graph.nodes[index].operands.at(about.name);
                   graph.nodes[operand].kind == "constant") {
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
