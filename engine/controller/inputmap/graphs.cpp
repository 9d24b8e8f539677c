#include "controller/inputmap/graphs.h"

#include <bit>
#include <map>

#include <glm/matrix.hpp>

#include "controller/inputmap/steps.h"

namespace angara::engine {
namespace {

/// The body of a graph's function, and the values that it reads. Graphs of one topology have the same text.
class GraphWriter {
public:
    GraphWriter(const Steps& steps, TextureTable& textures) : textures_{textures} {
        const std::string output = write(steps, {"v", "point", "    "});
        text_ += fmt::format("    return {};\n", output);
    }

    const std::string& text() const { return text_; }
    const std::vector<gpu::uint4>& parameters() const { return parameters_; }

private:
    struct Scope {
        /// A step's variable is this and its index.
        std::string_view prefix;
        std::string_view point, indent;
    };

    /// Returns the variable that holds the output.
    std::string write(const Steps& steps, const Scope& scope) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const MapNode& node = steps[i].node;
            const MapOpInfo& info = info_of(node.op);
            std::string arguments;
            const auto add = [&](const std::string& argument) {
                arguments += (arguments.empty() ? "" : ", ") + argument;
            };
            if (needs_context(info))
                add(fmt::format("node_context(scene, {}, parameters + {})", scope.point, parameters_.size()));
            pack_parameter(node);
            if (node.op == MapOp::bump) add(write_taps(steps[i], i));
            for (const int operand : node.operands) {
                if (operand != no_operand) add(fmt::format("{}{}", scope.prefix, operand));
            }
            const std::string call = fmt::format("node_{}({})", info.name, arguments);
            text_ += fmt::format("{}const float3 {}{} = {};\n", scope.indent, scope.prefix, i,
                                 node.op == MapOp::constant ? call : "limit_value(" + call + ")");
        }
        return fmt::format("{}{}", scope.prefix, steps.size() - 1);
    }

    /// A loop, so that the height's code appears once. Returns the variable that holds the three heights.
    std::string write_taps(const Step& bump, std::size_t index) {
        std::string heights = fmt::format("heights{}", index);
        text_ += fmt::format("    float3 {} = 0.0f;\n"
                             "#pragma unroll 1\n"
                             "    for (uint tap = 0; tap < 3; ++tap) {{\n"
                             "        const GraphPoint moved = bump_tap(point, tap, v{}.x);\n",
                             heights, bump.node.operands[2]);
        const std::string height = write(bump.height, {"h", "&moved", "        "});
        text_ += fmt::format("        {0} = (float3)({0}.yz, {1}.x);\n    }}\n", heights, height);
        return heights;
    }

    template <typename T>
    void push(const T& value) {
        const auto units = std::bit_cast<std::array<gpu::uint4, sizeof(T) / Arena::unit>>(value);
        parameters_.insert(parameters_.end(), units.begin(), units.end());
    }

    void pack_parameter(const MapNode& node) {
        using Words = std::array<int, 4>;
        switch (info_of(node.op).parameter) {
        case MapParameter::none: break;
        case MapParameter::value: push(pack(node.value)); break;
        case MapParameter::uv_set: push(Words{node.uv_set}); break;
        case MapParameter::space: push(Words{node.space == MapSpace::world ? 1 : 0}); break;
        case MapParameter::shuffle: push(Words{node.shuffle[0], node.shuffle[1], node.shuffle[2]}); break;
        case MapParameter::matrix: push(glm::mat3x4{glm::transpose(node.matrix)}); break;
        case MapParameter::texture:
            static_assert(static_cast<int>(TexelPart::rgb) == 0 && static_cast<int>(TexelPart::a) == 4);
            push(Words{static_cast<int>(node.part)});
            push(textures_.add(node.texture));
            break;
        }
    }

    TextureTable& textures_;
    std::string text_;
    std::vector<gpu::uint4> parameters_;
};

/// From the text of each topology to its number. The map's order is the canonical one.
using Topologies = std::map<std::string, std::uint32_t>;

std::string program_text(const Topologies& topologies) {
    std::string text = "// Generated: one function for each topology of input map.\n#include \"inputmap/nodes.cl\"\n",
                cases;
    for (const auto& [body, number] : topologies) {
        text += fmt::format("\nINLINE float3 graph_{}(const Scene* scene, __global const uint4* parameters, "
                            "const GraphPoint* point) {{\n{}}}\n",
                            number, body);
        cases += fmt::format("    case {0}: return graph_{0}(scene, parameters, point);\n", number);
    }
    return text +
           fmt::format(
               "\nINLINE float3 evaluate_graph(const Scene* scene, uint topology, __global const uint4* parameters,\n"
               "                             const GraphPoint* point) {{\n"
               "    switch (topology) {{\n{}    }}\n    return 0.0f;\n}}\n",
               cases);
}

} // namespace

CompiledGraphs compile_graphs(std::span<const NamedGraph> graphs, Arena& arena, TextureTable& textures) {
    CompiledGraphs compiled;
    if (graphs.empty()) return compiled;

    Topologies topologies;
    std::vector<Topologies::const_iterator> topology_of;
    for (const NamedGraph& graph : graphs) {
        const GraphWriter writer{canonical_steps(graph), textures};
        topology_of.emplace_back(topologies.try_emplace(writer.text()).first);
        compiled.calls.push_back({.parameters = arena.append(writer.parameters())});
    }
    std::uint32_t number = 0;
    for (auto& topology : topologies) topology.second = number++;
    for (std::size_t i = 0; i < graphs.size(); ++i) compiled.calls[i].topology = topology_of[i]->second;
    compiled.source = program_text(topologies);
    return compiled;
}

} // namespace angara::engine
