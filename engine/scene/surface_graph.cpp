// Turns a tree of mixed and added surfaces into the inputs of one material.
//
// Each leaf of the tree has a weight. Emission is the weighted sum over the leaves, so rays and light samples find the
// same. For scattering, each hit chooses one leaf with a chance in proportion to its weight, takes that leaf's inputs,
// and is multiplied by the sum of the weights. Transparency that is grey and only mixed becomes the opacity, which
// traversal applies. The rest of it is one more leaf, the tint. So is most of a solid's, since traversal does not
// take a ray into or out of a solid.

#include "scene/surface_graph.h"

#include <algorithm>

#include "base/error.h"
#include "scene/graph_checks.h"

namespace angara::engine {
namespace {

/// Appends arithmetic to a graph, but for what constants make needless. Its values are the indices of nodes.
class Arithmetic {
public:
    explicit Arithmetic(InputMap graph) : graph_(std::move(graph)) {}

    const MapNode& node(int value) const { return graph_.nodes[value]; }
    int constant(const vec3& value) { return graph_.add_constant(value); }
    int constant(float value) { return constant(vec3{value}); }
    int apply(MapOp op, std::vector<int> operands) { return graph_.add(op, std::move(operands)); }

    std::optional<vec3> known(int value) const {
        return node(value).op == MapOp::constant ? std::optional{node(value).value} : std::nullopt;
    }
    bool is(int value, float number) const { return known(value) == vec3{number}; }
    bool same(int a, int b) const { return a == b || (known(a) && known(a) == known(b)); }

    int add(int a, int b) { return is(a, 0) ? b : is(b, 0) ? a : fold(MapOp::add, a, b, std::plus{}); }
    int subtract(int a, int b) { return is(b, 0) ? a : fold(MapOp::subtract, a, b, std::minus{}); }

    int multiply(int a, int b) {
        if (is(a, 0) || is(b, 1)) return a;
        return is(b, 0) || is(a, 1) ? b : fold(MapOp::multiply, a, b, std::multiplies{});
    }

    /// By a number.
    int divide(int a, int b) {
        if (is(a, 0) || is(b, 1)) return a;
        return is(b, 0) ? b : fold(MapOp::divide, a, b, std::divides{});
    }

    int max(int a, int b) {
        return fold(MapOp::max, a, b, [](const vec3& x, const vec3& y) { return glm::max(x, y); });
    }

    int positive(int a) { return max(a, constant(0)); }

    int saturate(int a) {
        return fold(MapOp::min, positive(a), constant(1), [](const vec3& x, const vec3& y) { return glm::min(x, y); });
    }

    int component(int a, int i) {
        if (const auto value = known(a)) return constant((*value)[i]);
        return graph_.add({.op = MapOp::shuffle, .operands = {a}, .shuffle = {i, i, i}});
    }

    /// What an operand of this kind takes from `value`, such that it stays right when it passes through untyped nodes.
    int converted(int value, InputKind kind) {
        const ValueType type = type_of(node(value));
        if (kind == InputKind::vector && is_in_world_space(type)) return apply(MapOp::tangent_normal, {value});
        if (kind != InputKind::scalar || type == ValueType::number) return value;
        const std::optional<vec3> weights = number_weights(type);
        return weights ? apply(MapOp::dot, {value, constant(*weights)}) : component(value, 0);
    }

    /// With only the nodes that `output` depends on.
    std::shared_ptr<const InputMap> graph_of(int output, std::string_view where) {
        graph_.output = output;
        InputMap part;
        std::vector<int> places(graph_.nodes.size());
        for (const int index : check_graph(graph_, GraphRole::input, where)) {
            MapNode copy = node(index);
            for (int& operand : copy.operands) operand = operand == no_operand ? no_operand : places[operand];
            places[index] = part.add(std::move(copy));
        }
        return std::make_shared<const InputMap>(std::move(part));
    }

private:
    template <typename Function>
    int fold(MapOp op, int a, int b, const Function& function) {
        const std::optional<vec3> first = known(a), second = known(b);
        if (!first || !second) return apply(op, {a, b});
        return constant(glm::clamp(function(*first, *second), -max_graph_value, max_graph_value));
    }

    InputMap graph_;
};

enum class Filling { none, clear, medium };

Filling filling_of(const Material& material) {
    if (!material.interior) return Filling::none;
    return material.interior->absorption == Vec3{} && material.interior->scattering == Vec3{} ? Filling::clear
                                                                                              : Filling::medium;
}

/// A surface that scatters.
struct Leaf {
    int weight = 0;
    std::map<Input, int> inputs;
};

class Lowering {
public:
    Lowering(const InputMap& graph, Filling filling, std::string_view where)
        : math_(graph), filling_(filling), where_(where), emission_(math_.constant(0)), clear_(emission_),
          tinted_(emission_) {
        gather(graph.output, math_.constant(1), false);
    }

    void fill(Material& material) {
        const bool tints = !math_.is(tinted_, 0);
        const int opacity = math_.subtract(math_.constant(1), clear_);
        if (tints) add_tint_leaf();
        if (leaves_.empty()) add_black_leaf();

        int total = math_.constant(0);
        std::vector<int> starts;
        starts.reserve(leaves_.size());
        for (const Leaf& leaf : leaves_) {
            starts.push_back(total);
            total = math_.add(total, leaf.weight);
        }
        // It is never 0, and never passes the total, so a leaf without weight is never chosen.
        const int place = math_.multiply(math_.subtract(math_.constant(1), math_.apply(MapOp::random, {})), total);

        for (const InputInfo& input : material_inputs) {
            if (const std::optional<int> value = chosen(input, place, starts)) feed(material, input.input, *value);
        }
        if (!math_.is(emission_, 0)) feed(material, Input::emission, math_.divide(emission_, opacity));
        if (!math_.is(opacity, 1)) feed(material, Input::opacity, opacity);
        const int weight = math_.divide(total, opacity);
        if ((tints || !weights_add_up_) && !math_.is(weight, 1)) feed(material, Input::weight, weight);
        // A solid that is all transparent has no surface, by its inputs alone.
        const bool only_bounds =
            filling_ != Filling::none && leaves_.size() == 1 && math_.is(tinted_, 1) && math_.is(emission_, 0);
        if (tints && !only_bounds) {
            const int color = math_.multiply(leaves_.back().inputs.at(Input::base_color), weight);
            const int tint = math_.apply(MapOp::select, {math_.constant(0), color, place, starts.back()});
            material.tint = math_.graph_of(tint, where_);
        }
        keep_values_of_glass(material);
        if (material.inputs.contains(Input::opacity)) material.alpha_mode = AlphaMode::blend;
    }

private:
    /// `is_added` below an add_surface.
    void gather(int index, int weight, bool is_added) {
        if (math_.is(weight, 0)) return;
        if (++visits_ >= 2 * max_mixed_surfaces)
            fail(ErrorKind::input, "{}: it mixes more than {} surfaces", where_, max_mixed_surfaces);
        const MapNode node = math_.node(index);
        if (node.op == MapOp::mix_surface) {
            const int factor = math_.saturate(operand(node, 2, InputKind::scalar));
            gather(node.operands[0], math_.multiply(weight, math_.subtract(math_.constant(1), factor)), is_added);
            gather(node.operands[1], math_.multiply(weight, factor), is_added);
        } else if (node.op == MapOp::add_surface) {
            weights_add_up_ = false;
            for (const int side : {0, 1}) gather(node.operands[side], weight, true);
        } else if (node.op == MapOp::emission) {
            weights_add_up_ = false;
            emit(weight, math_.multiply(operand(node, 0, InputKind::color), operand(node, 1, InputKind::scalar)));
        } else if (node.op == MapOp::transparent) {
            let_through(weight, math_.positive(operand(node, 0, InputKind::color)), is_added);
        } else {
            add_principled(node, weight, is_added);
        }
    }

    int operand(const MapNode& node, std::size_t i, InputKind kind) {
        const int given = node.operand(i);
        return given == no_operand ? math_.constant(info_of(node.op).operands[i].value) : math_.converted(given, kind);
    }

    void emit(int weight, int radiance) {
        emission_ = math_.add(emission_, math_.multiply(weight, math_.positive(radiance)));
    }

    void let_through(int weight, int color, bool is_added) {
        if (math_.is(weight, 0)) return;
        const std::optional<vec3> value = math_.known(color);
        const bool is_grey = value && *value == vec3{value->x} && value->x <= 1;
        int& sum = is_grey && !is_added && suits_traversal(math_.multiply(weight, color)) ? clear_ : tinted_;
        sum = math_.add(sum, math_.multiply(weight, color));
        weights_add_up_ &= math_.is(color, 1);
    }

    /// A clear solid may be wholly transparent to some kinds of ray, which are then never inside it.
    bool suits_traversal(int transparency) {
        const std::shared_ptr<const InputMap> graph = math_.graph_of(transparency, where_);
        if (filling_ == Filling::none) return !reads_ray_depth(*graph);
        return filling_ == Filling::clear && is_switch_by_ray_kind(*graph);
    }

    void add_principled(const MapNode& node, int weight, bool is_added) {
        const auto input = [&](Input which) {
            const auto i = static_cast<std::size_t>(which);
            return operand(node, i, material_inputs.at(i).kind);
        };
        const int opacity = math_.saturate(input(Input::opacity)), one = math_.constant(1);
        let_through(math_.multiply(weight, math_.subtract(one, opacity)), one, is_added);
        weight = math_.multiply(weight, opacity);
        emit(weight, input(Input::emission));

        const int gain = math_.positive(input(Input::weight));
        weights_add_up_ &= math_.is(gain, 1);
        Leaf leaf{math_.multiply(weight, gain)};
        for (const InputInfo& info : material_inputs) {
            const bool is_summed =
                info.input == Input::opacity || info.input == Input::emission || info.input == Input::weight;
            if (!is_summed && node.operand(static_cast<std::size_t>(info.input)) != no_operand)
                leaf.inputs[info.input] = input(info.input);
        }
        if (!math_.is(leaf.weight, 0)) leaves_.push_back(std::move(leaf));
    }

    /// Its inputs are those of clear glass, for whatever looks at inputs and not at the tint.
    void add_tint_leaf() {
        const auto channel = [&](int i) { return math_.component(tinted_, i); };
        const int weight = math_.max(channel(0), math_.max(channel(1), channel(2)));
        leaves_.push_back({weight,
                           {{Input::base_color, math_.divide(tinted_, weight)},
                            {Input::transmission, math_.constant(1)},
                            {Input::roughness, math_.constant(0)},
                            {Input::ior, math_.constant(1)}}});
    }

    /// A solid has one index and one dispersion. Where those vary with the leaf, their factors hold the values of the
    /// first leaf that transmits.
    void keep_values_of_glass(Material& material) const {
        const auto glass = std::ranges::find_if(leaves_, [&](const Leaf& leaf) {
            return leaf.inputs.contains(Input::transmission) && !math_.is(leaf.inputs.at(Input::transmission), 0);
        });
        for (const Input input : {Input::ior, Input::dispersion}) {
            if (!material.source(input).graph) continue;
            const bool is_given = glass != leaves_.end() && glass->inputs.contains(input);
            material.inputs[input].factor = (is_given ? math_.known(glass->inputs.at(input)) : std::nullopt)
                                                .value_or(Material{}.source(input).factor);
        }
    }

    void add_black_leaf() {
        const int zero = math_.constant(0);
        leaves_.push_back({math_.constant(1), {{Input::base_color, zero}, {Input::specular, zero}}});
        weights_add_up_ = true;
    }

    /// The input of the leaf that `place` falls in. Nothing where no leaf has it.
    std::optional<int> chosen(const InputInfo& input, int place, const std::vector<int>& starts) {
        const auto has_input = [&](const Leaf& leaf) { return leaf.inputs.contains(input.input); };
        if (std::ranges::none_of(leaves_, has_input)) return std::nullopt;
        const int usual = math_.constant({input.fallback[0], input.fallback[1], input.fallback[2]});
        const auto value_of = [&](const Leaf& leaf) { return has_input(leaf) ? leaf.inputs.at(input.input) : usual; };
        int value = value_of(leaves_[0]);
        for (std::size_t i = 1; i < leaves_.size(); ++i) {
            if (!math_.same(value_of(leaves_[i]), value_of(leaves_[i - 1])))
                value = math_.apply(MapOp::select, {value, value_of(leaves_[i]), place, starts[i]});
        }
        return value;
    }

    void feed(Material& material, Input input, int value) {
        if (const std::optional<vec3> constant = math_.known(value)) {
            material.set(input, *constant);
        } else {
            material.inputs[input] = {.graph = math_.graph_of(value, where_)};
        }
    }

    Arithmetic math_;
    Filling filling_;
    std::string_view where_;
    std::vector<Leaf> leaves_;
    /// Sums over the leaves. Traversal applies the clear transparency, which takes its share from the other leaves.
    int emission_, clear_, tinted_;
    /// Whether the leaves and the transparency together are known to weigh 1.
    bool weights_add_up_ = true;
    int visits_ = 0;
};

} // namespace

void set_surface(Material& material, std::shared_ptr<const InputMap> graph, std::string_view where) {
    if (!graph && !material.surface) return;
    Material changed = material;
    changed.inputs.clear();
    changed.tint = nullptr;
    changed.alpha_mode = AlphaMode::opaque;
    if (graph) {
        check_graph(*graph, GraphRole::surface, where);
        Lowering{*graph, filling_of(material), where}.fill(changed);
    }
    changed.surface = std::move(graph);
    material = std::move(changed);
}

void set_interior(Material& material, const std::optional<Medium>& medium) {
    const Filling before = filling_of(material);
    material.interior = medium;
    if (!material.surface || filling_of(material) == before) return;
    const bool is_mask = material.alpha_mode == AlphaMode::mask;
    set_surface(material, material.surface, "a material's surface");
    if (is_mask) material.alpha_mode = AlphaMode::mask;
}

} // namespace angara::engine
