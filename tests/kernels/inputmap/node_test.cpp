// Runs the interpreter on a device, and on the host.
#include <algorithm>
#include <numbers>
#include <random>

#include <catch2/catch.hpp>

#include "kernels/inputmap/graph_builder.h"
#include "support/segment_bytes.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr float pi = std::numbers::pi_v<float>;

// The point is the one below. A probe has no frame and no objects, so no case here reads those.
constexpr std::string_view probe_kernel = R"(
#include "inputmap/context.cl"
__kernel void probe(__global const float4* arena, __global const uint4* texels, __global const uint* graphs,
                    __global const float* p, __global float4* results) {
    const GraphContext context = {{.texels0 = texels}};
    const GraphPoint point = {vload3(0, p), vload3(1, p), {vload3(2, p), vload3(3, p), vload3(4, p)},
                              {vload3(5, p), vload3(6, p), vload3(7, p)}, vload3(8, p), vload3(9, p),
                              vload4(0, p + 30), vload4(1, p + 30), vload4(2, p + 30), p[42], p[43], p[44],
                              as_uint(p[45]), as_uint(p[46]), &context};
    results[get_global_id(0)] = (float4)(run_graph(arena + graphs[get_global_id(0)], &point, 0, 0), 0.0f);
})";
static_assert(offsetof(GraphPoint, ray_depth) == 46 * sizeof(float));

/// On a floor, in an object that is scaled by 2.
constexpr GraphPoint point{.position = {1, 2, 3},
                           .object_position = {0.25f, 0.5f, -0.75f},
                           .to_object = {{0.5f, 0, 0}, {0, 0.5f, 0}, {0, 0, 0.5f}},
                           .basis = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                           .geometric_normal = {0, 1, 0},
                           .incoming = {0.6f, 0.8f, 0},
                           .uv = {0.75f, 0.25f, 0.5f, 0.75f},
                           .uv_dx = {2, 0, 0, 3},
                           .uv_dy = {0, -2, 1, 0},
                           .side = 1};

/// Those that a probe can run.
std::vector<MapOpInfo> probed_kinds() {
    std::vector<MapOpInfo> kinds;
    for (const MapOpInfo& info : node_table()) {
        const bool reads_scene = info.op == MapOp::coordinates || info.op == MapOp::attribute ||
                                 info.op == MapOp::object_info || info.op == MapOp::camera_data ||
                                 info.op == MapOp::vector_transform;
        if (info.op < MapOp::principled && !reads_scene) kinds.push_back(info);
    }
    return kinds;
}

const Texture& texture() {
    static const Texture shared = small_texture();
    return shared;
}

MapNode node_of(MapOp op) { return {.op = op, .texture = texture()}; }

/// Its height is the dot product of `source` and `weights`.
InputMap bump_over(MapNode source, const vec3& weights, float scale) {
    InputMap map;
    const int height = map.add(MapOp::dot, {map.add(std::move(source)), map.add_constant(weights)});
    map.add(MapOp::bump, {height, map.add_constant(vec3{scale}), map.add_constant(vec3{1.0f / 64})});
    return map;
}

std::vector<vec3> on_device(const std::vector<InputMap>& maps) {
    const std::size_t count = maps.size();
    Arena arena;
    TextureTable textures;
    textures.add(texture(), {}, arena);
    std::vector<std::uint32_t> offsets;
    offsets.reserve(count);
    for (const InputMap& map : maps) offsets.push_back(store_graph(program_of(map), arena, textures, {}));
    offsets.resize((count + 63) / 64 * 64, 0);

    const std::string packed = segment_bytes(textures.finish()[0].at(0));
    const Buffer parameters = upload(std::vector(arena.bytes().begin(), arena.bytes().end()));
    const Buffer texels = upload(std::vector(packed.begin(), packed.end()));
    const Buffer calls = upload(offsets), at = upload(std::vector{point});
    const Buffer results = zeros<vec4>(offsets.size());
    run(program("input-map-probe", "#define ALL_NODES\n#define GRAPH_REGISTERS 48\n" + std::string{probe_kernel}),
        "probe", offsets.size(), {&parameters, &texels, &calls, &at, &results});
    const std::vector<vec4> values = download<vec4>(results);
    return {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// Relative, or absolute below 1. Not a number if either is not.
float difference(const vec3& a, const vec3& b) { return glm::length((a - b) / glm::max(glm::abs(b), 1.0f)); }

struct Example {
    InputMap map;
    vec3 expected;
};

void check_examples(const std::vector<Example>& examples) {
    std::vector<InputMap> maps;
    maps.reserve(examples.size());
    for (const Example& example : examples) maps.push_back(example.map);
    const std::vector<vec3> found = on_device(maps);
    for (std::size_t i = 0; i < examples.size(); ++i) {
        CAPTURE(i, info_of(maps[i].nodes.back().op).name, found[i].x, found[i].y, found[i].z);
        CHECK(difference(found[i], examples[i].expected) < 1e-5f);
        CHECK(difference(on_host(maps[i], point), examples[i].expected) < 1e-5f);
    }
}

Example example(MapOp op, const std::vector<vec3>& operands, const vec3& expected) {
    return {on_constants({op}, operands), expected};
}

/// Graphs of one node, `count` for each choice of its longest option. Their operands and lists come from `draw`.
template <typename Draw>
void add_random_graphs(std::vector<InputMap>& maps, const MapOpInfo& info, std::size_t count, Draw draw) {
    std::size_t most_choices = 1;
    for (const MapOptionInfo& option : info.options) most_choices = std::max(most_choices, option.choices.size());
    std::mt19937 random{3};
    for (std::size_t i = 0; i < count * most_choices; ++i) {
        MapNode node = node_of(info.op);
        for (const MapOptionInfo& option : info.options)
            node.options.emplace(option.name, option.choices[random() % option.choices.size()]);
        for (const MapListInfo& list : info.lists) {
            PointList points(1 + random() % 4, std::vector<float>(list.most));
            for (std::vector<float>& numbers : points) {
                std::ranges::generate(numbers, draw);
                if (list.has_handles) numbers.back() = static_cast<float>(random() % 3);
            }
            node.lists.emplace(list.name, points);
        }
        std::vector<vec3> operands(info.operands.size());
        for (vec3& operand : operands) operand = {draw(), draw(), draw()};
        maps.push_back(on_constants(node, operands));
    }
}

} // namespace

TEST_CASE("arithmetic nodes compute their definitions") {
    const vec3 a{1, -2, 3}, b{4, 5, -6};
    const glm::mat4 turn_and_move{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 2, 0}, {10, 20, 30, 1}};
    check_examples({
        example(MapOp::add, {a, b}, {5, 3, -3}),
        example(MapOp::subtract, {a, b}, {-3, -7, 9}),
        example(MapOp::multiply, {a, b}, {4, -10, -18}),
        example(MapOp::divide, {a, b}, {0.25f, -0.4f, -0.5f}),
        example(MapOp::power, {{2, -2, 9}, {10, 3, -0.5f}}, {1024, -8, 1.0f / 3}),
        example(MapOp::modulo, {{7, -1, 6}, {3, 3, 3}}, {1, 2, 0}),
        example(MapOp::min, {a, b}, {1, -2, -6}),
        example(MapOp::max, {a, b}, {4, 5, 3}),
        example(MapOp::abs, {a}, {1, 2, 3}),
        example(MapOp::floor, {{1.5f, -1.5f, 2}}, {1, -2, 2}),
        example(MapOp::sin, {{pi / 6, -pi / 2, 10000}}, {0.5f, -1, -0.30561439f}),
        example(MapOp::cos, {{pi / 3, pi, 0}}, {0.5f, -1, 1}),
        example(MapOp::tan, {{pi / 4, -pi / 3, 0}}, {1, -std::sqrt(3.0f), 0}),
        example(MapOp::asin, {{0.5f, -1, 0}}, {pi / 6, -pi / 2, 0}),
        example(MapOp::acos, {{0.5f, -1, 1}}, {pi / 3, pi, 0}),
        example(MapOp::atan, {{1, -1e9f, 0}}, {pi / 4, -pi / 2, 0}),
        example(MapOp::dot, {a, b}, vec3{-24}),
        example(MapOp::cross, {a, b}, {-3, 18, 13}),
        example(MapOp::length, {{2, 3, -6}}, vec3{7}),
        example(MapOp::normalize, {{0, 3, -4}}, {0, 0.6f, -0.8f}),
        example(MapOp::lerp, {a, b, {0, 0.5f, 2}}, {1, 1.5f, -15}),
        example(MapOp::select, {a, b, {0, 0.5f, 0.6f}}, {1, -2, -6}),
        example(MapOp::remap, {{1, 2, 5}, vec3{1}, vec3{3}, vec3{10}, vec3{20}}, {10, 15, 30}),
        {on_constants({.op = MapOp::shuffle, .shuffle = {2, 4, 0}}, {a, b}), {3, 5, 1}},
        {on_constants({.op = MapOp::shuffle, .shuffle = {3, 1, 5}}, {a, b}), {4, -2, -6}},
        {on_constants({.op = MapOp::matrix_multiply, .matrix = turn_and_move}, {a}), {12, 21, 36}},
    });
}

TEST_CASE("what is undefined gives 0, and what is out of range the nearest value") {
    check_examples({
        example(MapOp::divide, {{1, 0, -1}, vec3{0}}, vec3{0}),
        example(MapOp::divide, {{1e18f, -1e18f, 0}, vec3{1e-25f}}, {1e18f, -1e18f, 0}),
        example(MapOp::modulo, {{1, 0, -1}, vec3{0}}, vec3{0}),
        example(MapOp::power, {{-2, 0, 0}, {0.5f, -1, 0}}, {0, 0, 1}),
        example(MapOp::power, {{10, -10, 10}, {100, 101, -100}}, {1e18f, -1e18f, 0}),
        example(MapOp::asin, {{2, -2, 1e18f}}, {pi / 2, -pi / 2, pi / 2}),
        example(MapOp::acos, {{2, -2, 1e18f}}, {0, pi, 0}),
        example(MapOp::normalize, {vec3{0}}, vec3{0}),
        example(MapOp::remap, {vec3{5}, vec3{1}, vec3{1}, vec3{10}, vec3{20}}, vec3{10}),
        example(MapOp::bump, {vec3{1}, vec3{1}, vec3{0}}, {0, 0, 1}),
    });
}

TEST_CASE("source nodes read the point and its textures") {
    Texture second = texture();
    second.uv_set = 1;
    check_examples({
        {on_constants({.op = MapOp::constant, .value = {4, 5, 6}}, {}), {4, 5, 6}},
        example(MapOp::uv, {}, {0.75f, 0.25f, 0}),
        {on_constants({.op = MapOp::uv, .uv_set = 1}, {}), {0.5f, 0.75f, 0}},
        example(MapOp::position, {}, point.object_position),
        {on_constants({.op = MapOp::position, .space = MapSpace::world}, {}), point.position},
        example(MapOp::normal, {}, {0, 1, 0}),
        {on_constants(node_of(MapOp::texture), {}), {1, 10, 7}},
        {on_constants(node_of(MapOp::texture), {{0.25f, 0.75f, 0}}), {2, 20, 7}},
        {on_constants({.op = MapOp::texture, .texture = second, .part = TexelPart::g}, {}), vec3{25}},
        {on_constants({.op = MapOp::texture, .texture = second, .part = TexelPart::a}, {}), vec3{0.25f}},
    });
}

TEST_CASE("a checker alternates along every axis and through 0, and noise is a half on its lattice") {
    const vec3 a{1, 2, 3}, b{4, 5, 6}, two{2};
    check_examples({
        example(MapOp::checker, {{0.1f, 0.1f, 0.1f}, two, a, b}, a),
        example(MapOp::checker, {{-0.1f, 0.1f, 0.1f}, two, a, b}, b),
        example(MapOp::checker, {{0.6f, 0.6f, 0.1f}, two, a, b}, a),
        example(MapOp::checker, {{0.6f, 0.6f, 0.6f}, two, a, b}, b),
        example(MapOp::checker, {{0.1f, -1e-7f, 0.1f}, two, a, b}, a),
        example(MapOp::checker, {}, vec3{0}),
        example(MapOp::noise, {{3, -1.5f, 0}, two, vec3{4}}, vec3{0.5f}),
    });
}

TEST_CASE("a bump leans the normal away from the rise of a position or a UV") {
    check_examples({
        {bump_over({.op = MapOp::position, .space = MapSpace::world}, {1, 0, 0}, 0.75f), {-0.6f, 0, 0.8f}},
        {bump_over({MapOp::position}, {0, 0, 1}, 1.5f), {0, 0.6f, 0.8f}},
        {bump_over({MapOp::uv}, {1, 1, 0}, 1), vec3{-2, 2, 1} / 3.0f},
        {bump_over({.op = MapOp::uv, .uv_set = 1}, {0, 1, 0}, 0.25f), {-0.6f, 0, 0.8f}},
    });
}

TEST_CASE("every node gives the host's value on the device") {
    std::mt19937 random{1};
    std::vector<InputMap> maps;
    for (const MapOpInfo& info : probed_kinds()) {
        // Octaves and turbulence multiply a rounding error by their operands, again and again.
        const float reach = info.op >= MapOp::noise_texture && info.op <= MapOp::magic_texture ? 2 : 4;
        add_random_graphs(maps, info, 40, [&] { return (static_cast<float>(random() >> 8) * 0x1p-23f - 1) * reach; });
    }
    const std::vector<vec3> found = on_device(maps);
    for (std::size_t i = 0; i < maps.size(); ++i) {
        CAPTURE(i, info_of(maps[i].nodes.back().op).name);
        REQUIRE(difference(found[i], on_host(maps[i], point)) < 2e-4f);
    }
}

TEST_CASE("no node gives an infinity or a NaN for extreme operands") {
    constexpr std::array extremes{0.0f, 1.0f, -1.0f, 0.5f, 1e-38f, -1e-29f, 1e18f, -1e18f, pi / 2};
    std::mt19937 random{2};
    std::vector<InputMap> maps;
    for (const MapOpInfo& info : probed_kinds())
        add_random_graphs(maps, info, 100, [&] { return extremes.at(random() % extremes.size()); });
    const std::vector<vec3> found = on_device(maps);
    for (std::size_t i = 0; i < maps.size(); ++i) {
        CAPTURE(i, info_of(maps[i].nodes.back().op).name);
        REQUIRE(std::isfinite(glm::dot(found[i], on_host(maps[i], point))));
    }
}

TEST_CASE("noise is continuous, and varies about a half") {
    double sum = 0, squares = 0, steepest = 0;
    constexpr int count = 5000;
    for (int i = 0; i < count; ++i) {
        const vec3 place = vec3{0.0625f, 0.0371f, -0.0913f} * (static_cast<float>(i) - 0.5f * count);
        const float value = on_host(on_constants({MapOp::noise}, {place})).x;
        const float before = on_host(on_constants({MapOp::noise}, {place - vec3{0.001f, 0, 0}})).x;
        sum += value;
        squares += (value - 0.5) * (value - 0.5);
        steepest = std::max(steepest, std::abs(value - before) / 0.001);
    }
    CHECK(sum / count == Approx(0.5).margin(0.02));
    CHECK(std::sqrt(squares / count) > 0.1);
    CHECK(steepest < 3);
}
