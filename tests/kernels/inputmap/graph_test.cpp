// Checking and compiling graphs, and mixing surfaces.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "kernels/inputmap/graph_builder.h"
#include "scene/surface_graph.h"
#include "shared/graph.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;

namespace {

std::uint32_t instruction_count(const GraphProgram& program) { return std::bit_cast<std::uint32_t>(program.rows[0].x); }

std::vector<std::byte> bytes_of(const GraphProgram& program) {
    const auto bytes = std::as_bytes(std::span{program.rows});
    return {bytes.begin(), bytes.end()};
}

/// One of 20 topologies, with random values.
InputMap variation(int topology, std::mt19937& random) {
    constexpr std::array binary{MapOp::add, MapOp::multiply, MapOp::power, MapOp::min, MapOp::cross};
    constexpr std::array unary{MapOp::sin, MapOp::abs, MapOp::noise, MapOp::bump};
    InputMap map;
    const int uv = map.add({.op = MapOp::uv, .uv_set = static_cast<int>(random() % 2)});
    const int mixed =
        map.add(binary.at(topology % 5), {uv, map.add_constant(vec3{static_cast<float>(random() % 1000)})});
    const int shaped = map.add(unary.at(topology / 5), {mixed});
    map.add(MapOp::lerp, {shaped, mixed, map.add_constant(vec3{static_cast<float>(random() % 1000)})});
    return map;
}

/// The same graph with names, an unused node, and its nodes in another order.
InputMap disguised(InputMap map, std::mt19937& random) {
    const int output = map.output;
    map.add(MapOp::tan, {output});
    std::vector<int> place(map.nodes.size());
    std::iota(place.begin(), place.end(), 0);
    std::ranges::shuffle(place, random);
    InputMap moved{map.nodes, place[output]};
    for (std::size_t i = 0; i < place.size(); ++i) {
        MapNode& node = moved.nodes[place[i]] = map.nodes[i];
        node.name = std::to_string(random());
        for (int& operand : node.operands) operand = operand == no_operand ? no_operand : place[operand];
    }
    return moved;
}

InputMap chain(int operations) {
    InputMap map;
    map.add_constant(vec3{1});
    for (int i = 0; i < operations; ++i) map.add(MapOp::max, {map.output, map.output});
    return map;
}

MapNode principled(InputMap& map, const std::map<Input, vec3>& inputs) {
    MapNode node{MapOp::principled, std::vector<int>(material_inputs.size(), no_operand)};
    for (const auto& [input, value] : inputs)
        node.operands.at(static_cast<std::size_t>(input)) = map.add_constant(value);
    return node;
}

Material material_of(InputMap map) {
    Material material;
    set_surface(material, std::make_shared<const InputMap>(std::move(map)), "the surface of \"Floor\"");
    return material;
}

/// Over the random number that chooses among mixed surfaces.
template <typename Function>
vec3 mean_over_choices(const Function& function) {
    constexpr int count = 1000;
    vec3 sum{0};
    GraphPoint point = plain_point();
    for (int i = 0; i < count; ++i) {
        point.random = (static_cast<float>(i) + 0.5f) / count;
        sum += function(point);
    }
    return sum / static_cast<float>(count);
}

vec3 input_at(const Material& material, Input input, const GraphPoint& point) {
    const InputSource source = material.source(input);
    return source.graph ? on_host(*source.graph, point) : source.factor;
}

} // namespace

TEST_CASE("a program depends on neither the names nor the order of a graph's nodes") {
    std::mt19937 random{2};
    for (int topology = 0; topology < 20; ++topology) {
        const InputMap map = variation(topology, random);
        CHECK(bytes_of(program_of(disguised(map, random))) == bytes_of(program_of(map)));
    }
}

TEST_CASE("what the inputs of a material have in common is computed once") {
    InputMap color = on_constants({MapOp::noise}, {}), roughness = color;
    color.add(MapOp::abs, {color.output});
    roughness.add(MapOp::floor, {roughness.output});
    const std::array outputs{GraphOutput{&color}, GraphOutput{&roughness, InputKind::scalar}};
    // The position, the noise, and one for each.
    CHECK(instruction_count(compile_graph(outputs)) == 4);
}

TEST_CASE("of a mix of surfaces, only the one that is chosen is computed") {
    InputMap map;
    const auto reading = [&](const char* name) {
        const int value = map.add({.op = MapOp::attribute, .attribute = name});
        return map.add(MapOp::principled,
                       {map.add(MapOp::add, {value, map.add({.op = MapOp::attribute, .attribute = "both"})})});
    };
    const int pair = map.add(MapOp::mix_surface, {reading("a"), reading("b")});
    map.add(MapOp::mix_surface, {pair, reading("c")});
    const GraphProgram program = program_of(*material_of(map).source(Input::base_color).graph);
    for (const auto& [random, leaf] : {std::pair{0.9f, "a"}, {0.6f, "b"}, {0.1f, "c"}}) {
        std::multiset<std::string> read;
        GraphPoint point = plain_point();
        point.random = random;
        evaluate_graph(program, point,
                       {.attribute = [&](const std::string& name) { return read.insert(name), vec4{1}; }});
        CHECK(read == std::multiset<std::string>{leaf, "both"});
    }
}

TEST_CASE("a cycle is refused by material, input and node") {
    InputMap map;
    map.add({.op = MapOp::sin, .operands = {1}, .name = "ripple"});
    map.add(GENERATE(MapOp::abs, MapOp::bump), {0});
    CHECK_THROWS_WITH(program_of(map), Contains("material \"Floor\", input roughness") && Contains("cycle") &&
                                           Contains("\"ripple\" (sin)"));
}

TEST_CASE("a graph may have 2,048 operations, which are computed once however often they are used") {
    CHECK(on_host(chain(2048)) == vec3{1});
    CHECK(instruction_count(program_of(chain(2048))) == 2048);
    CHECK_THROWS_WITH(program_of(chain(2049)), Contains("\"Floor\"") && Contains("too large"));
    CHECK_THROWS_WITH(program_of(chain(100000)), Contains("too large"));
}

TEST_CASE("a graph that holds many values at once gets more registers, up to a limit") {
    // The sum of 1 to `count`, where the first term is needed last.
    const auto sum = [](int count) {
        InputMap map;
        std::vector<int> terms{map.add(MapOp::abs, {map.add_constant(vec3{1})})};
        while (std::ssize(terms) < count) terms.push_back(map.add(MapOp::add, {terms.back(), 0}));
        for (int i = count - 2; i >= 0; --i) map.add(MapOp::add, {map.output, terms[i]});
        return map;
    };
    CHECK(program_of(sum(FEW_GRAPH_REGISTERS)).level == GraphLevel::basic_nodes);
    CHECK(program_of(sum(FEW_GRAPH_REGISTERS + 1)).level == GraphLevel::most_registers);
    CHECK(on_host(sum(512)) == vec3{256 * 513});
    CHECK_THROWS_WITH(program_of(sum(513)), Contains("\"Floor\"") && Contains("512 values at once"));
}

TEST_CASE("a colour becomes a number by its luminance, a vector by its mean, and an untyped value by its first part") {
    const auto as_number = [](const InputMap& map) {
        return evaluate_graph(program_of(map, InputKind::scalar), plain_point()).x;
    };
    CHECK(as_number(on_constants({.op = MapOp::image_texture, .texture = small_texture()}, {{0.75f, 0.75f, 0}})) ==
          Approx(0.2126 * 1 + 0.7152 * 10 + 0.0722 * 7));
    CHECK(as_number(on_constants({MapOp::vector_transform}, {{1, 2, 6}})) == Approx(3));
    CHECK(as_number(on_constants({MapOp::abs}, {{1, 2, 6}})) == 1);
}

TEST_CASE("a surface is refused where a value is needed, and the other way round") {
    InputMap map;
    const int clear = map.add({.op = MapOp::transparent, .name = "pane"});
    CHECK_THROWS_WITH(program_of(map), Contains("\"pane\" (transparent) is a surface"));
    map.add(MapOp::mix_surface, {clear, clear, clear});
    CHECK_THROWS_WITH(material_of(map), Contains("\"Floor\"") && Contains("needs a value as its operand \"factor\""));
    map.add(MapOp::add_surface, {clear, map.add({.op = MapOp::noise, .name = "rust"})});
    CHECK_THROWS_WITH(material_of(map), Contains("needs a surface as its operand \"b\", and node \"rust\" (noise)"));
    CHECK_THROWS_WITH(program_of(on_constants({MapOp::sky}, {})), Contains("only for the sky"));
}

TEST_CASE("any tree of surfaces scatters, emits and lets through the weighted sum of its leaves") {
    struct Sums {
        vec3 scattered{0}, emitted{0}, passed{0};
    };
    std::mt19937 random{GENERATE(range(1U, 60U))};
    const auto share = [&] { return static_cast<float>(random() % 5) / 4; };
    InputMap map;
    // Half of the values are not constants, as far as lowering can tell.
    const auto value = [&](const vec3& v) {
        return random() % 2 == 0 ? map.add_constant(v) : map.add(MapOp::abs, {map.add_constant(v)});
    };
    Sums expected;
    const std::function<int(int, float)> grow = [&](int depth, float weight) {
        const vec3 color = random() % 2 == 0 ? vec3{share()} : vec3{share(), share(), share()};
        const float number = share();
        switch (random() % (depth == 0 ? 3 : 7)) {
        case 0: {
            MapNode node = principled(map, {{Input::base_color, color}, {Input::emission, 2.0f * color}});
            node.operands[static_cast<std::size_t>(Input::opacity)] = value(vec3{number});
            expected.scattered += weight * number * color;
            expected.emitted += weight * number * 2.0f * color;
            expected.passed += weight * (1 - number);
            return map.add(std::move(node));
        }
        case 1:
            expected.emitted += weight * number * color;
            return map.add(MapOp::emission, {value(color), value(vec3{number})});
        case 2: expected.passed += weight * color; return map.add(MapOp::transparent, {value(color)});
        case 3: return map.add(MapOp::add_surface, {grow(depth - 1, weight), grow(depth - 1, weight)});
        default:
            return map.add(MapOp::mix_surface, {grow(depth - 1, weight * (1 - number)),
                                                grow(depth - 1, weight * number), value(vec3{number})});
        }
    };
    grow(3, 1);

    const Material material = material_of(map);
    const auto at = [&](Input input, const GraphPoint& point) { return input_at(material, input, point); };
    const auto tint = [&](const GraphPoint& point) { return material.tint ? on_host(*material.tint, point) : vec3{0}; };
    const vec3 opacity = at(Input::opacity, plain_point());
    const vec3 scattered = mean_over_choices([&](const GraphPoint& point) {
        return tint(point) != vec3{0} ? vec3{0} : at(Input::base_color, point) * at(Input::weight, point);
    });
    CHECK(glm::distance(opacity * scattered, expected.scattered) < 0.01f);
    CHECK(glm::distance(opacity * at(Input::emission, plain_point()), expected.emitted) < 1e-5f);
    CHECK(glm::distance(1.0f - opacity + opacity * mean_over_choices(tint), expected.passed) < 0.01f);
}

TEST_CASE("a surface whose inputs are constants needs no graph, and taking it away leaves the defaults") {
    InputMap map;
    const int paint = map.add(principled(map, {{Input::roughness, vec3{0.25f}}}));
    map.add(MapOp::mix_surface, {paint, map.add(MapOp::transparent), map.add_constant(vec3{0.25f})});
    Material material = material_of(map);
    CHECK(material.inputs.size() == 2);
    CHECK(material.source(Input::roughness).factor.x == 0.25f);
    CHECK(material.source(Input::opacity).factor.x == 0.75f);
    CHECK(std::ranges::none_of(material.inputs, [](const auto& input) { return input.second.graph != nullptr; }));
    set_surface(material, nullptr, "");
    CHECK((material.inputs.empty() && material.alpha_mode == AlphaMode::opaque));
}

TEST_CASE("a tree that doubles at each level is refused at once") {
    InputMap map;
    map.add(MapOp::principled);
    for (int i = 0; i < 100; ++i) map.add(MapOp::add_surface, {map.output, map.output});
    CHECK_THROWS_WITH(material_of(map), Contains("more than 64 surfaces"));
}

TEST_CASE("a faulty node is refused, and the message names the fault") {
    const auto refused = [](MapNode node, const std::vector<vec3>& operands, const char* words) {
        CHECK_THROWS_WITH(program_of(on_constants(std::move(node), operands)),
                          Contains("\"Floor\"") && Contains(words));
    };
    refused({MapOp::add}, {vec3{1}}, "node 1 (add) needs its operand \"b\"");
    refused({MapOp::sin}, {vec3{1}, vec3{1}}, "more operands");
    refused({.op = MapOp::sin, .operands = {7}}, {}, "from node 7");
    refused({.op = MapOp::sin, .operands = {-2}}, {}, "from node -2");
    refused({MapOp::sin}, {vec3{NAN}}, "node 0 (constant) has a number");
    refused({.op = MapOp::matrix_multiply, .matrix = glm::mat4{INFINITY}}, {vec3{1}}, "has a number");
    refused({MapOp::texture}, {}, "no image");
    refused({.op = MapOp::texture, .texture = small_texture(), .part = TexelPart::bump}, {}, "bump node");
    refused({.op = MapOp::uv, .uv_set = 2}, {}, "UV set");
    refused({.op = MapOp::shuffle, .shuffle = {0, 1, 6}}, {vec3{1}}, "component");
    refused({.op = MapOp::geometry, .options = {{"output", "up"}}}, {},
            "has no output \"up\"; it has position, normal");
    refused({.op = MapOp::fresnel, .options = {{"output", "up"}}}, {}, "has no option \"output\"");
    refused({.op = MapOp::color_ramp, .lists = {{"stops", {{0, 1}}}}}, {vec3{1}}, "has 2 numbers in one of its stops");
    refused({.op = MapOp::float_curve, .lists = {{"points", {{0, 1, 7}}}}}, {}, "has the handle 7");
    refused({MapOp::attribute}, {}, "name of an attribute");
    CHECK_THROWS_WITH(program_of(InputMap{}), Contains("the output"));

    InputMap nested = on_constants({MapOp::bump}, {vec3{1}});
    nested.add(MapOp::bump, {nested.output});
    CHECK_THROWS_WITH(program_of(nested), Contains("another bump"));
}
