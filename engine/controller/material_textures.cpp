#include "controller/material_textures.h"

#include "scene/node_table.h"

namespace angara::engine {
namespace {

/// Rays and light samples must agree on these, and the host's tables of lights with both.
bool needs_exact_texels(const Material& material, Input input) {
    return input == Input::opacity || input == Input::emission || (material.unlit && input == Input::base_color);
}

bool has_option(const MapNode& node, std::string_view name, std::string_view choice) {
    const MapOptionInfo& option = *std::ranges::find(info_of(node.op).options, name, &MapOptionInfo::name);
    const std::optional<std::size_t> chosen = choice_of(node, option);
    return chosen && option.choices[*chosen] == choice;
}

/// Follows a texture's coordinates back to the mesh's UVs, through nodes that scale, turn and shift them by constants.
/// The graph may not have been checked yet.
class UvTracer {
public:
    explicit UvTracer(const InputMap& graph) : graph_(graph) {}

    TextureUse trace(const MapNode& reader) const {
        const bool is_flat = reader.op == MapOp::texture ||
                             (reader.op == MapOp::image_texture && has_option(reader, "projection", "flat"));
        if (!is_flat) return {false};
        TextureUse use{false, reader.texture.uv_set, 1};
        if (reader.operand(0) == no_operand) return use;

        constexpr int longest_chain = 16;
        const MapNode* node = operand(reader, 0);
        for (int i = 0; i < longest_chain && node != nullptr && use.stretch > 0; ++i, node = operand(*node, 0)) {
            if (node->op == MapOp::uv || (node->op == MapOp::coordinates && has_option(*node, "output", "uv"))) {
                use.uv_set = node->uv_set;
                return use;
            }
            use.stretch *= stretch_of(*node);
            use.is_remapped = true;
        }
        return {false};
    }

private:
    const MapNode* operand(const MapNode& node, std::size_t i) const {
        const auto index = static_cast<std::size_t>(node.operand(i));
        return index < graph_.nodes.size() ? &graph_.nodes[index] : nullptr;
    }

    std::optional<vec3> constant(const MapNode& node, std::size_t i) const {
        const MapNode* given = operand(node, i);
        if (given == nullptr) return info_of(node.op).operands.at(i).value;
        return given->op == MapOp::constant ? std::optional{given->value} : std::nullopt;
    }

    /// The least, for its first operand's x and y. 0 where that is not known.
    float stretch_of(const MapNode& node) const {
        const auto least = [](const vec3& scale) { return std::min(std::abs(scale.x), std::abs(scale.y)); };
        if (node.op == MapOp::add || node.op == MapOp::subtract) return constant(node, 1) ? 1 : 0;
        if (node.op == MapOp::multiply) return least(constant(node, 1).value_or(vec3{0}));
        if (node.op != MapOp::mapping || has_option(node, "type", "normal")) return 0;
        const std::optional<vec3> angles = constant(node, 2), scale = constant(node, 3);
        if (!constant(node, 1) || !angles || vec2{*angles} != vec2{0} || !scale || least(*scale) == 0) return 0;
        return least(has_option(node, "type", "texture") ? 1.0f / *scale : *scale);
    }

    const InputMap& graph_;
};

template <typename Visit>
void for_each_reader(const Material& material, const Visit& visit) {
    const auto visit_graph = [&](const InputMap& graph, bool is_exact) {
        for (const MapNode& node : graph.nodes) {
            if (!node.texture.bitmap) continue;
            TextureUse use = UvTracer{graph}.trace(node);
            use.is_exact = is_exact;
            visit(node.texture, use);
        }
    };
    if (material.tint) visit_graph(*material.tint, true);
    for (const auto& [input, source] : material.inputs) {
        if (source.graph) visit_graph(*source.graph, needs_exact_texels(material, input));
    }
}

} // namespace

TextureUse use_of(const Material& material, Input input) {
    const InputSource& source = material.inputs.at(input);
    return {needs_exact_texels(material, input), source.texture.value().uv_set, 1, false, source.part};
}

TextureUse use_in_graphs(const Material& material, const Texture& texture) {
    std::optional<TextureUse> all;
    for_each_reader(material, [&](const Texture& read, const TextureUse& use) {
        if (read != texture) return;
        if (!all) all = use;
        all->is_exact |= use.is_exact;
        all->stretch = all->uv_set == use.uv_set ? std::min(all->stretch, use.stretch) : 0;
        all->is_remapped |= use.is_remapped;
    });
    return all.value_or(TextureUse{});
}

std::vector<std::pair<Texture, TextureUse>> textures_with_uses(const Material& material) {
    std::vector<std::pair<Texture, TextureUse>> all;
    for (const auto& [input, source] : material.inputs) {
        if (source.texture && !source.graph) all.emplace_back(*source.texture, use_of(material, input));
    }
    for_each_reader(material, [&](const Texture& texture, const TextureUse& use) { all.emplace_back(texture, use); });
    return all;
}

} // namespace angara::engine
