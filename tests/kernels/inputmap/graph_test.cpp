// Checking, canonical source and baking.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "kernels/inputmap/graph_builder.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;
using Catch::Contains;

namespace {

CompiledGraphs compile(const std::vector<InputMap>& maps) {
    std::vector<NamedGraph> graphs;
    graphs.reserve(maps.size());
    for (const InputMap& map : maps) graphs.push_back(named(map));
    Arena arena;
    TextureTable textures;
    return compile_graphs(graphs, arena, textures);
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

std::array<Bounds, 2> uv_bounds() { return {Bounds{{-1, 0, 0}, {1, 0.5f, 0}}, Bounds{{2, 3, 0}, {2.25f, 3.25f, 0}}}; }

} // namespace

TEST_CASE("1,000 graphs of 20 topologies give the same source as 20, in any order") {
    std::mt19937 random{1};
    std::vector<InputMap> few, many;
    std::vector<int> kinds(1000);
    for (int i = 0; i < 1000; ++i) kinds[i] = i % 20;
    for (int i = 0; i < 20; ++i) few.push_back(variation(kinds[i], random));
    std::ranges::shuffle(kinds, random);
    for (const int kind : kinds) many.push_back(disguised(variation(kind, random), random));

    const CompiledGraphs first = compile(few), second = compile(many);
    CHECK(first.source == second.source);
    std::set<std::uint32_t> topologies, parameters;
    for (std::size_t i = 0; i < many.size(); ++i) {
        REQUIRE(second.calls[i].topology == first.calls[kinds[i]].topology);
        topologies.insert(second.calls[i].topology);
        parameters.insert(second.calls[i].parameters);
    }
    CHECK(topologies.size() == 20);
    CHECK(parameters.size() == 1000);
}

TEST_CASE("the order of its nodes does not change a graph's value") {
    std::mt19937 random{2};
    const GraphPoint point{.uv = {{{0.3f, 0.6f}, {0.9f, 0.1f}}}};
    for (int topology = 0; topology < 20; ++topology) {
        const InputMap map = variation(topology, random);
        CHECK(on_host(disguised(map, random), point) == on_host(map, point));
    }
}

TEST_CASE("changing any parameter leaves the source alone") {
    for (const MapOpInfo& info : map_ops) {
        const std::vector<vec3> zeros(info.operand_count(), vec3{0}), twos(info.operand_count(), vec3{2});
        MapNode changed{info.op, MapNode{}.operands, "other",   vec3{5},     small_texture(), TexelPart::a,
                        1,       MapSpace::world,    {5, 4, 3}, glm::mat4{2}};
        changed.texture.wrap_u = Wrap::mirror;
        CHECK(compile({on_constants({.op = info.op, .texture = small_texture()}, zeros)}).source ==
              compile({on_constants(changed, twos)}).source);
    }
}

TEST_CASE("a constant gives the same source whether it is shared, repeated or left out") {
    InputMap shared;
    const int one = shared.add_constant(vec3{1});
    shared.add(MapOp::remap, {one, one, one, one, one});
    const std::string source = compile({shared}).source;
    CHECK(source == compile({on_constants({MapOp::remap}, std::vector<vec3>(5, vec3{1}))}).source);
    CHECK(source == compile({on_constants({MapOp::remap}, {vec3{1}})}).source);
}

TEST_CASE("no graphs give no source") { CHECK(compile({}).source.empty()); }

TEST_CASE("a cycle is refused by material, input and node") {
    InputMap map;
    map.add({.op = MapOp::sin, .operands = {1, -1, -1, -1, -1}, .name = "ripple"});
    map.add(GENERATE(MapOp::abs, MapOp::bump), {0});
    CHECK_THROWS_WITH(compile({map}), Contains("material \"Floor\", input roughness") && Contains("cycle") &&
                                          Contains("\"ripple\" (sin)"));
}

TEST_CASE("a graph may have 256 operations, which are computed once however often they are used") {
    CHECK(on_host(chain(256)) == vec3{1});
    CHECK(canonical_steps(named(chain(256))).size() == 258);
    CHECK_THROWS_WITH(compile({chain(257)}), Contains("\"Floor\"") && Contains("too large"));
    CHECK_THROWS_WITH(compile({chain(100000)}), Contains("too large"));
}

TEST_CASE("a faulty node is refused, and the message names the fault") {
    const auto refused = [](MapNode node, const std::vector<vec3>& operands, const char* words) {
        CHECK_THROWS_WITH(compile({on_constants(std::move(node), operands)}), Contains("\"Floor\"") && Contains(words));
    };
    refused({MapOp::add}, {vec3{1}}, "node 1 (add) needs its operand \"b\"");
    refused({MapOp::sin}, {vec3{1}, vec3{1}}, "more operands");
    refused({.op = MapOp::sin, .operands = {7, -1, -1, -1, -1}}, {}, "from node 7");
    refused({.op = MapOp::sin, .operands = {-2, -1, -1, -1, -1}}, {}, "from node -2");
    refused({MapOp::sin}, {vec3{NAN}}, "node 0 (constant) has a number");
    refused({.op = MapOp::matrix_multiply, .matrix = glm::mat4{INFINITY}}, {vec3{1}}, "has a number");
    refused({MapOp::texture}, {}, "no image");
    refused({.op = MapOp::texture, .texture = small_texture(), .part = TexelPart::bump}, {}, "bump node");
    refused({.op = MapOp::uv, .uv_set = 2}, {}, "UV set");
    refused({.op = MapOp::shuffle, .shuffle = {0, 1, 6}}, {vec3{1}}, "component");
    CHECK_THROWS_WITH(compile({InputMap{}}), Contains("the output"));

    InputMap nested = on_constants({MapOp::bump}, {vec3{1}});
    nested.add(MapOp::bump, {nested.output});
    CHECK_THROWS_WITH(compile({nested}), Contains("another bump"));
}

TEST_CASE("a baked graph has the graph's values over the UVs of its meshes") {
    const int set = GENERATE(0, 1);
    InputMap map;
    const int uv = map.add({.op = MapOp::uv, .uv_set = set});
    map.add(MapOp::multiply, {uv, uv});
    const Texture baked = bake_graph(named(map), uv_bounds());
    CHECK(baked.uv_set == set);
    const Bounds bounds = uv_bounds().at(set);
    for (const vec3& share : {vec3{0.01f, 0.99f, 0}, vec3{0.3f, 0.45f, 0}, vec3{0.99f, 0.01f, 0}}) {
        const vec2 at = bounds.low + bounds.size() * share;
        CHECK(glm::distance(vec2{sample_texture(baked, at)}, at * at) < 1e-4f);
    }
}

TEST_CASE("a graph that cannot vary bakes to one texel") {
    const Texture constant = bake_graph(named(on_constants({MapOp::abs}, {{-1, 20, 3}})), uv_bounds());
    CHECK(constant.bitmap->width * constant.bitmap->height == 1);
    CHECK(sample_texture(constant, {5, -5}) == vec4{1, 20, 3, 1});
    const Texture without_uvs =
        bake_graph(named(on_constants({.op = MapOp::texture, .texture = small_texture()}, {})), {});
    CHECK(sample_texture(without_uvs, {0, 0}) == vec4{1.5f, 15, 7, 1});
}

TEST_CASE("a graph that reads more than one UV set is not baked, and the message says why") {
    const auto bake = [](const InputMap& map) { return bake_graph(named(map), uv_bounds()); };
    CHECK_THROWS_WITH(bake(on_constants({.op = MapOp::normal, .name = "up"}, {})),
                      Contains("\"Floor\"") && Contains("normal node \"up\""));
    CHECK_THROWS_WITH(bake(on_constants({MapOp::noise}, {})), Contains("position node"));
    CHECK_THROWS_WITH(bake(on_constants({MapOp::bump}, {vec3{1}})), Contains("bump node"));
    InputMap both;
    both.add(MapOp::add, {both.add(MapOp::uv), both.add({.op = MapOp::uv, .uv_set = 1})});
    CHECK_THROWS_WITH(bake(both), Contains("one UV set"));
}
