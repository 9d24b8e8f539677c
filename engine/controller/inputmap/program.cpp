#include "controller/inputmap/program.h"

#include <algorithm>
#include <bit>
#include <map>

#include <glm/matrix.hpp>

#include "scene/graph_checks.h"
#include "shared/graph.h"

namespace angara::engine {
namespace {

template <typename T>
constexpr std::uint32_t rows_of = sizeof(T) / sizeof(vec4);

/// The index of the step that computes it, or OPERAND_CONSTANT plus that of a constant.
using Value = std::uint32_t;
constexpr std::size_t most_values = OPERAND_CONSTANT;

#define ANGARA_COUNT(name) +1
constexpr auto first_further_node = static_cast<MapOp>(0 BASIC_NODES(ANGARA_COUNT));
#undef ANGARA_COUNT

/// An instruction before it has registers.
struct Step {
    MapOp op = MapOp::constant;
    std::vector<Value> operands;
    std::array<std::uint8_t, MAX_NODE_OPTIONS> options{};
    std::uint32_t first_row = 0, row_count = 0;
    gpu::ushort output = NO_OUTPUT;
    /// Whether its three components are known to be equal.
    bool is_number = false;
    /// As in gpu::Instruction.
    std::uint32_t decides = 0, needless_after = 0;

    bool operator<(const Step& other) const {
        const auto key = [](const Step& of) { return std::tie(of.op, of.operands, of.options, of.first_row); };
        return key(*this) < key(other);
    }
};

MapNode with_output(MapOp op, std::string output, int uv_set = 0) {
    return {.op = op, .uv_set = uv_set, .options = {{"output", std::move(output)}}};
}

MapNode fallback_node(const MapNode& user, const MapOperandInfo& operand) {
    switch (operand.fallback) {
    case Fallback::uv: return {.op = MapOp::uv, .uv_set = user.texture.uv_set};
    case Fallback::position: return {MapOp::position};
    case Fallback::generated: return with_output(MapOp::coordinates, "generated");
    case Fallback::upright_uv: return with_output(MapOp::coordinates, "uv", user.texture.uv_set);
    case Fallback::normal: return with_output(MapOp::geometry, "normal");
    case Fallback::footprint: return with_output(MapOp::camera_data, "footprint");
    default: return {.op = MapOp::constant, .value = operand.value};
    }
}

/// Those of its table's row, and then the parameter where that is a choice.
std::array<std::uint8_t, MAX_NODE_OPTIONS> options_of(const MapNode& node) {
    const MapOpInfo& info = info_of(node.op);
    std::array<std::uint8_t, MAX_NODE_OPTIONS> options{};
    std::size_t count = 0;
    const auto add = [&](auto choice) { options.at(count++) = static_cast<std::uint8_t>(choice); };
    for (const MapOptionInfo& option : info.options) add(choice_of(node, option).value());
    static_assert(static_cast<int>(TexelPart::rgb) == 0 && static_cast<int>(TexelPart::a) == 4);
    if (info.parameter == MapParameter::texture) add(node.part);
    if (info.parameter == MapParameter::uv_set) add(node.uv_set);
    if (info.parameter == MapParameter::space) add(node.space);
    if (info.parameter == MapParameter::shuffle) std::ranges::for_each(node.shuffle, add);
    return options;
}

vec4 index_row(std::size_t index) { return {std::bit_cast<float>(static_cast<std::uint32_t>(index)), 0, 0, 0}; }

class Compiler {
public:
    void add(const GraphOutput& output) {
        check_graph(*output.graph, GraphRole::input, output.where);
        nodes_ = &output.graph->nodes;
        where_ = output.where;
        visited_.clear();

        const ValueType type = type_of(nodes_->at(output.graph->output));
        Value value = visit(output.graph->output, constant(vec3{0}));
        if (output.kind == InputKind::scalar) value = as_number(value, type);
        if (output.kind == InputKind::vector && is_in_world_space(type)) value = emit({MapOp::tangent_normal, {value}});
        // The interpreter returns the last step's result, and a step has one output.
        if (value + 1 != steps_.size() || steps_.back().output != NO_OUTPUT)
            steps_.push_back({MapOp::constant, {value}});
        steps_.back().output = outputs_++;
    }

    GraphProgram finish() && {
        mark_needless_steps();
        const auto instruction_count = static_cast<std::uint32_t>(steps_.size());
        gpu::GraphHeader header{instruction_count};
        header.constants = rows_of<gpu::GraphHeader> + instruction_count * rows_of<gpu::Instruction>;
        header.tables = header.constants + static_cast<std::uint32_t>(constants_.size());
        append(header);
        append_instructions();
        program_.rows.insert(program_.rows.end(), constants_.begin(), constants_.end());
        program_.rows.insert(program_.rows.end(), tables_.begin(), tables_.end());
        for (std::uint32_t& row : program_.texture_rows) row += header.tables;
        for (std::uint32_t& row : program_.attribute_rows) row += header.tables;
        return std::move(program_);
    }

private:
    /// A node's value where a bump has moved the point by `shift`.
    Value visit(int index, Value shift) {
        if (const auto known = visited_.find({index, shift}); known != visited_.end()) return known->second;
        const Value value = compute((*nodes_)[index], shift);
        return visited_[{index, shift}] = value;
    }

    Value compute(const MapNode& node, Value shift) {
        if (node.op == MapOp::constant) return constant(node.value);
        if (node.op == MapOp::select) return select(node, shift);
        const MapOpInfo& info = info_of(node.op);
        Step step{.op = node.op, .is_number = type_of(node) == ValueType::number};
        for (std::size_t i = 0; i < info.operands.size(); ++i) step.operands.push_back(operand(node, i, shift));
        if (info.reach == MapReach::point) step.operands.push_back(shift);
        if (info.reach == MapReach::height) {
            const Value length = step.operands.back();
            step.operands.push_back(operand(node, 0, along(length, 0, node.op)));
            step.operands.push_back(operand(node, 0, along(length, 1, node.op)));
        }
        add_parameters(node, step);
        return emit(std::move(step));
    }

    /// Where one number decides, it is computed first, so that the side that is not taken can be skipped.
    Value select(const MapNode& node, Value shift) {
        Value t = operand(node, 2, shift), threshold = operand(node, 3, shift);
        const auto varies = [&](std::size_t i) { return (*nodes_)[node.operand(i)].op != MapOp::constant; };
        if (is_number(t) && is_number(threshold) && (varies(0) || varies(1))) {
            t = emit({MapOp::select, {constant(vec3{0}), constant(vec3{1}), t, threshold}});
            threshold = constant(vec3{0.5f});
            if (steps_[t].decides == 0 && conditions_ < MAX_GRAPH_CONDITIONS)
                steps_[t].decides = 1U << 2 * conditions_++;
        }
        return emit({MapOp::select, {operand(node, 0, shift), operand(node, 1, shift), t, threshold}});
    }

    bool is_number(Value value) const {
        if (value < OPERAND_CONSTANT) return steps_[value].is_number;
        const vec3 components = constants_[value - OPERAND_CONSTANT];
        return components == vec3{components.x};
    }

    bool gives_number(const Step& step) const {
        if (step.op == MapOp::shuffle) return step.options[0] == step.options[1] && step.options[0] == step.options[2];
        if (step.op == MapOp::dot || step.op == MapOp::length || step.op == MapOp::noise) return true;
        const bool is_by_component = (step.op >= MapOp::add && step.op <= MapOp::atan) || step.op == MapOp::lerp ||
                                     step.op == MapOp::select || step.op == MapOp::remap;
        return is_by_component && std::ranges::all_of(step.operands, [&](Value operand) { return is_number(operand); });
    }

    /// An outcome makes a step needless if it does so for each use of the step.
    void mark_needless_steps() {
        const Value half = constant(vec3{0.5f});
        for (Step& step : steps_) step.needless_after = step.output == NO_OUTPUT ? ~0U : 0;
        for (std::size_t place = steps_.size(); place-- > 0;) {
            const Step& step = steps_[place];
            const bool branches =
                step.op == MapOp::select && step.operands[2] < OPERAND_CONSTANT && step.operands[3] == half;
            const std::uint32_t is_true = branches ? steps_[step.operands[2]].decides : 0;
            for (std::size_t i = 0; i < step.operands.size(); ++i) {
                const std::uint32_t passed_over = i == 0 ? is_true : i == 1 ? is_true << 1 : 0;
                if (step.operands[i] < OPERAND_CONSTANT)
                    steps_[step.operands[i]].needless_after &= step.needless_after | passed_over;
            }
        }
    }

    Value operand(const MapNode& node, std::size_t i, Value shift) {
        const MapOperandInfo& info = info_of(node.op).operands[i];
        const int index = node.operand(i);
        if (index == no_operand) return compute_fallback(node, info, shift);
        const Value value = visit(index, shift);
        return info.type == ValueType::number ? as_number(value, type_of((*nodes_)[index])) : value;
    }

    // This and the next keep what is large out of the recursion's frames.
    [[gnu::noinline]] Value compute_fallback(const MapNode& user, const MapOperandInfo& operand, Value shift) {
        return compute(fallback_node(user, operand), shift);
    }

    [[gnu::noinline]] void add_parameters(const MapNode& node, Step& step) {
        const MapOpInfo& info = info_of(node.op);
        step.options = options_of(node);
        if (info.tabulate != nullptr) {
            set_rows(step, info.tabulate(node));
        } else if (info.parameter == MapParameter::matrix) {
            const glm::mat4 rows = glm::transpose(node.matrix);
            set_rows(step, {rows[0], rows[1], rows[2]});
        } else if (info.parameter == MapParameter::texture || info.parameter == MapParameter::image) {
            step.first_row =
                row_for(node.texture, program_.textures, program_.texture_rows, rows_of<gpu::TextureRecord>);
        } else if (info.parameter == MapParameter::attribute) {
            step.first_row = row_for(node.attribute, program_.attributes, program_.attribute_rows, 1);
        } else if (node.op == MapOp::coordinates && choice_of(node, "output") == 0) {
            step.first_row = row_for(std::string{"generated"}, program_.attributes, program_.attribute_rows, 1);
        }
    }

    void set_rows(Step& step, const std::vector<vec4>& rows) {
        const std::string bytes{reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(vec4)};
        const auto [entry, is_new] = table_places_.try_emplace(bytes, tables_.size());
        if (is_new) tables_.insert(tables_.end(), rows.begin(), rows.end());
        step.first_row = entry->second;
        step.row_count = static_cast<std::uint32_t>(rows.size());
    }

    template <typename Item>
    std::uint32_t row_for(const Item& item, std::vector<Item>& items, std::vector<std::uint32_t>& rows,
                          std::size_t room) {
        const std::size_t index = std::ranges::find(items, item) - items.begin();
        if (index == items.size()) {
            items.push_back(item);
            rows.push_back(static_cast<std::uint32_t>(tables_.size()));
            tables_.insert(tables_.end(), room, index_row(index));
        }
        return rows[index];
    }

    /// The number `length` on one axis; see `point_shift` and `attribute_shift`.
    Value along(Value length, int axis, MapOp bump) {
        const Value zero = constant(vec3{0});
        if (bump == MapOp::bump_map) {
            const Value direction =
                emit({MapOp::geometry, {zero}, {static_cast<std::uint8_t>(GEOMETRY_BUMP_AXES + axis)}});
            return emit({MapOp::multiply, {direction, length}});
        }
        Step step{MapOp::shuffle, {length, zero}, {3, 3, 3}};
        step.options.at(axis) = 0;
        return emit(std::move(step));
    }

    Value as_number(Value value, ValueType type) {
        const std::optional<vec3> weights = number_weights(type);
        return weights ? emit({MapOp::dot, {value, constant(*weights)}}) : value;
    }

    Value constant(const vec3& value) {
        const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(value);
        const auto [entry, is_new] = constant_places_.try_emplace(bits, constants_.size());
        if (is_new) constants_.emplace_back(value, 0);
        check_size(constants_.size());
        return OPERAND_CONSTANT + entry->second;
    }

    /// A step that was emitted before is not repeated.
    Value emit(Step step) {
        step.is_number |= gives_number(step);
        const auto [entry, is_new] = step_places_.try_emplace(step, steps_.size());
        if (is_new) steps_.push_back(std::move(step));
        check_size(steps_.size());
        return entry->second;
    }

    void check_size(std::size_t values) const {
        if (values >= most_values) fail(ErrorKind::input, "{}: the graph is too large; it has many bumps", where_);
    }

    template <typename Record>
    void append(const Record& record) {
        const auto rows = std::bit_cast<std::array<vec4, rows_of<Record>>>(record);
        program_.rows.insert(program_.rows.end(), rows.begin(), rows.end());
    }

    /// Each result takes the lowest register that is free, and keeps it until its last use.
    void append_instructions() {
        std::vector<std::size_t> last_use(steps_.size());
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            for (const Value operand : steps_[i].operands) {
                if (operand < OPERAND_CONSTANT) last_use[operand] = i;
            }
        }
        std::vector<std::size_t> held_until;
        std::vector<gpu::ushort> registers;
        for (const Step& step : steps_) {
            const std::size_t now = registers.size();
            const std::size_t free =
                std::ranges::find_if(held_until, [&](std::size_t until) { return until <= now; }) - held_until.begin();
            if (free == MOST_GRAPH_REGISTERS)
                fail(ErrorKind::input, "{}: the graph needs more than {} values at once", where_, MOST_GRAPH_REGISTERS);
            held_until.resize(std::max(held_until.size(), free + 1));
            held_until[free] = last_use[now];
            registers.push_back(static_cast<gpu::ushort>(free));
            append(instruction_for(step, registers));
            if (step.op >= first_further_node) program_.level = GraphLevel::all_nodes;
        }
        if (held_until.size() > FEW_GRAPH_REGISTERS) program_.level = GraphLevel::most_registers;
    }

    /// `registers` ends with its own.
    static gpu::Instruction instruction_for(const Step& step, const std::vector<gpu::ushort>& registers) {
        gpu::Instruction instruction{static_cast<gpu::ushort>(step.op), static_cast<gpu::ushort>(step.operands.size()),
                                     registers.back(), step.output};
        std::memcpy(instruction.options, step.options.data(), sizeof instruction.options);
        instruction.first_row = step.first_row;
        instruction.row_count = step.row_count;
        instruction.decides = step.decides;
        instruction.needless_after = step.needless_after;
        if (step.operands.size() > MAX_NODE_OPERANDS) fail(ErrorKind::internal, "a node has too many operands");
        std::ranges::transform(step.operands, std::begin(instruction.operands), [&](Value operand) {
            return operand < OPERAND_CONSTANT ? registers[operand] : static_cast<gpu::ushort>(operand);
        });
        return instruction;
    }

    GraphProgram program_;
    std::vector<Step> steps_;
    std::vector<vec4> constants_, tables_;
    std::map<Step, Value> step_places_;
    std::map<std::array<std::uint32_t, 3>, Value> constant_places_;
    std::map<std::string, std::uint32_t> table_places_;
    gpu::ushort outputs_ = 0;
    std::uint32_t conditions_ = 0;

    // Of the output in hand.
    const std::vector<MapNode>* nodes_ = nullptr;
    std::string where_;
    std::map<std::pair<int, Value>, Value> visited_;
};

} // namespace

GraphProgram compile_graph(std::span<const GraphOutput> outputs) {
    Compiler compiler;
    for (const GraphOutput& output : outputs) compiler.add(output);
    return std::move(compiler).finish();
}

std::uint32_t store_graph(const GraphProgram& program, Arena& arena, TextureTable& textures,
                          const std::vector<std::string>& attribute_names, std::span<const TextureUse> uses) {
    const std::uint32_t offset = arena.append(program.rows);
    for (std::size_t i = 0; i < program.textures.size(); ++i) {
        const gpu::TextureRecord record =
            textures.add(program.textures[i], uses.empty() ? TextureUse{} : uses[i], arena);
        *arena.at<gpu::TextureRecord>(offset + program.texture_rows[i]) = record;
    }
    for (std::size_t i = 0; i < program.attributes.size(); ++i) {
        const auto index = std::ranges::lower_bound(attribute_names, program.attributes[i]) - attribute_names.begin();
        *arena.at<std::uint32_t>(offset + program.attribute_rows[i]) = static_cast<std::uint32_t>(index);
    }
    return offset;
}

} // namespace angara::engine
