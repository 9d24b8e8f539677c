// The small parts that every kernel relies on: struct layout, random numbers and exact sums.
#include <set>

#include <catch2/catch.hpp>

#include "support/test_device.h"

// Made at configuration from the headers themselves, so that no struct and no field can be forgotten.
#include "shared_layout.inc"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr std::string_view source = R"(
#include "film/sum.cl"
#include "sampling/sobol.cl"

__kernel void samples(__global const uint4* choice, __global float4* points) {
    points[get_global_id(0)] = sample_set(make_sampler(choice->x, choice->y, choice->w + get_global_id(0)), choice->z);
}

__kernel void add(__global const ulong* values, __global ulong* sum) { add_to_sum(sum, values[get_global_id(0)]); }

__kernel void round_many(__global const float* value, __global ulong* sum) {
    add_to_sum(sum, to_fixed(*value, word_to_unit(hash_word(get_global_id(0)))));
})";

std::vector<gpu::float4> samples(gpu::uint seed, gpu::uint pixel, gpu::uint set, gpu::uint first, std::size_t count) {
    const Buffer choice = upload(std::vector<gpu::uint4>{{seed, pixel, set, first}}),
                 points = zeros<gpu::float4>(count);
    run(program("kernel test", source), "samples", count, {&choice, &points});
    return download<gpu::float4>(points);
}

std::size_t filled_cells(const std::vector<gpu::float4>& points, const std::array<float, 4>& cells) {
    std::set<std::array<int, 4>> filled;
    for (const gpu::float4& p : points) {
        filled.insert({static_cast<int>(p.x * cells[0]), static_cast<int>(p.y * cells[1]),
                       static_cast<int>(p.z * cells[2]), static_cast<int>(p.w * cells[3])});
    }
    return filled.size();
}

} // namespace

TEST_CASE("host and device lay out every shared struct alike") {
    struct Figure {
        std::string expression;
        std::size_t on_host;
    };
#define ANGARA_SIZE(type) {"sizeof(" #type ")", sizeof(gpu::type)},
#define ANGARA_FIELD(type, field) {"__builtin_offsetof(" #type ", " #field ")", offsetof(gpu::type, field)},
    const std::vector<Figure> figures{SHARED_LAYOUT(ANGARA_SIZE, ANGARA_FIELD)};
    REQUIRE(figures.size() > 150);

    std::string text =
        SHARED_INCLUDES "__kernel void layout(__global uint* out) {\nif (get_global_id(0) != 0) return;\n";
    for (const Figure& figure : figures) text += "*out++ = " + figure.expression + ";\n";
    const Buffer output = zeros<gpu::uint>(figures.size());
    run(program("layout test", text + "}\n"), "layout", 1, {&output});
    const std::vector<gpu::uint> on_device = download<gpu::uint>(output);
    for (std::size_t i = 0; i < figures.size(); ++i) {
        INFO(figures[i].expression);
        CHECK(on_device[i] == figures[i].on_host);
    }
}

TEST_CASE("every aligned run of 256 samples is stratified") {
    const gpu::uint first = GENERATE(0, 256, (1 << 20) - 256), set = GENERATE(0, 5);
    const std::vector<gpu::float4> points = samples(3, 1234, set, first, 256);
    for (int bits = 0; bits <= 8; ++bits) {
        CHECK(filled_cells(points, {static_cast<float>(1 << bits), static_cast<float>(256 >> bits), 1, 1}) == 256);
    }
    CHECK(filled_cells(points, {1, 1, 256, 1}) == 256);
    CHECK(filled_cells(points, {1, 1, 1, 256}) == 256);
    // Sobol's first three dimensions are a (1, 3)-sequence, and the first four a (3, 4)-sequence.
    CHECK(filled_cells(points, {8, 4, 4, 1}) == 128);
    CHECK(filled_cells(points, {2, 2, 2, 4}) == 32);
}

TEST_CASE("another seed, pixel or set gives unrelated numbers") {
    constexpr std::size_t count = 4096;
    const std::vector<gpu::float4> base = samples(0, 0, 0, 0, count);
    for (const auto& other : {samples(1, 0, 0, 0, count), samples(0, 1, 0, 0, count), samples(0, 0, 1, 0, count)}) {
        double correlation = 0;
        for (std::size_t i = 0; i < count; ++i) correlation += 12 * (base[i].x - 0.5) * (other[i].x - 0.5) / count;
        CHECK(std::abs(correlation) < 0.1);
    }
}

TEST_CASE("sums are exact, with 64-bit atomics and without") {
    const std::string flags = GENERATE("", "-DANGARA_PORTABLE_ATOMICS");
    std::vector<std::uint64_t> values(1 << 16);
    std::uint64_t expected = 0, word = 1;
    for (std::uint64_t& value : values) expected += value = (word *= 6364136223846793005U) >> 21;
    const Buffer input = upload(values), sum = zeros<std::uint64_t>(1);
    run(program("kernel test", source, flags), "add", values.size(), {&input, &sum});
    CHECK(download<std::uint64_t>(sum)[0] == expected);
}

TEST_CASE("light below the film's resolution keeps its mean") {
    const Buffer value = upload(std::vector{0.1f}), sum = zeros<std::uint64_t>(1);
    run(program("kernel test", source), "round_many", 1 << 16, {&value, &sum});
    CHECK(download<std::uint64_t>(sum)[0] == Approx(0.1 * (1 << 16)).epsilon(0.04));
}
