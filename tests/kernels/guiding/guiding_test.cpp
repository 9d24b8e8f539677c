// What the host fits, as a device samples it.
#include <map>
#include <numbers>
#include <random>

#include <catch2/catch.hpp>

#include "guiding/distributions.h"
#include "guiding/learner.h"
#include "support/chi_square.h"
#include "support/test_device.h"

using namespace angara;
using namespace angara::engine;
using namespace angara::test;

namespace {

constexpr std::string_view source = R"(
#include "guiding/region.cl"
#include "sampling/hash.cl"

__kernel void directions(__global const Region* region, __global float4* found) {
    const uint key = hash_word(get_global_id(0));
    const float3 wi = guided_direction(region, (float2)(word_to_unit(key), word_to_unit(hash_with(key, 0))));
    const uint2 bin = direction_bin(to_local(basis_around(region->axis.xyz), wi));
    found[get_global_id(0)] = (float4)(wi, bin.y * DIRECTION_SIDE + bin.x);
}

__kernel void pdfs(__global const Region* region, __global float4* directions) {
    directions[get_global_id(0)].w = guided_pdf(region, directions[get_global_id(0)].xyz);
}

__kernel void regions(__global const RegionNode* nodes, __global const float* points, __global uint* found) {
    const size_t i = get_global_id(0);
    found[i] = find_region(nodes, vload3(2 * i, points), vload3(2 * i + 1, points));
})";

constexpr auto one = static_cast<std::uint64_t>(TRAINING_SCALE);

gpu::Region fitted(const gpu::RegionSums& sums) {
    gpu::Region region{.axis = {0.6f, 0, -0.8f, 0}};
    fit_regions({&region, 1}, {&sums, 1}, 10000);
    return region;
}

/// A window in some dim light.
gpu::RegionSums uneven_light() {
    gpu::RegionSums sums{.vertices = 10000, .survivors = 10000};
    for (std::size_t bin = 0; bin < DIRECTION_BINS; ++bin)
        sums.directions[bin] = one * (bin % DIRECTION_SIDE < 6 && bin / DIRECTION_SIDE > 20 ? 100 : bin % 3);
    return sums;
}

std::vector<gpu::float4> with_pdfs(const Buffer& region, const std::vector<gpu::float4>& directions) {
    const Buffer buffer = upload(directions);
    run(program("guiding test", source), "pdfs", directions.size(), {&region, &buffer});
    return download<gpu::float4>(buffer);
}

} // namespace

TEST_CASE("guided directions have their pdf") {
    constexpr std::size_t count = 1 << 18;
    const Buffer region = upload(std::vector{fitted(uneven_light())}), found = zeros<gpu::float4>(count);
    run(program("guiding test", source), "directions", count, {&region, &found});
    const std::vector<gpu::float4> directions = download<gpu::float4>(found), pdfs = with_pdfs(region, directions);

    // All bins have one solid angle.
    std::vector<double> observed(DIRECTION_BINS), expected(DIRECTION_BINS);
    for (std::size_t i = 0; i < count; ++i) {
        const auto bin = static_cast<std::size_t>(directions[i].w);
        ++observed.at(bin);
        expected[bin] = pdfs[i].w * 2 * std::numbers::pi / DIRECTION_BINS * count;
    }
    CHECK(chi_square_p_value(observed, expected) > significance);

    // And they have that, since the pdf's integral over the sphere is 1.
    const SphereGrid grid{32, 16};
    std::vector<gpu::float4> nodes;
    for (const vec3& node : grid.nodes()) nodes.push_back(pack(node));
    std::vector<float> density;
    for (const gpu::float4& node : with_pdfs(region, nodes)) density.push_back(node.w);
    CHECK(grid.integral(density) == Approx(1).epsilon(0.003));
}

TEST_CASE("a region guides only where its light is uneven") {
    CHECK(fitted(uneven_light()).guided_share > 0.5f);

    gpu::RegionSums even{.vertices = 10000, .survivors = 10000};
    const auto centred = [](std::size_t i) {
        return std::abs((2.0 * static_cast<double>(i) + 1) / DIRECTION_SIDE - 1);
    };
    for (std::size_t bin = 0; bin < DIRECTION_BINS; ++bin) {
        const double radius = std::max(centred(bin % DIRECTION_SIDE), centred(bin / DIRECTION_SIDE));
        even.directions[bin] = static_cast<std::uint64_t>((1 - radius * radius) * one);
    }
    CHECK(fitted(even).guided_share == 0);
}

TEST_CASE("whatever the sums, every bin keeps a chance and roulette has a finite worth") {
    gpu::RegionSums sums{};
    const std::uint64_t value = GENERATE(std::uint64_t{0}, std::uint64_t{1}, ~std::uint64_t{0} / 2);
    sums.vertices = sums.survivors = sums.light_squares = sums.lights[7] = sums.directions[100] = value;
    const gpu::Region region = fitted(sums);
    const auto rises = [](std::span<const gpu::ushort> ends) {
        return ends.front() > 0 && ends.back() == DISTRIBUTION_END &&
               std::ranges::adjacent_find(ends, std::greater_equal{}) == ends.end();
    };
    CHECK(rises(region.rows));
    CHECK(rises(region.lights));
    for (std::size_t row = 0; row < DIRECTION_SIDE; ++row)
        CHECK(rises(std::span{region.columns}.subspan(row * DIRECTION_SIDE, DIRECTION_SIDE)));
    CHECK((std::isfinite(region.path_worth) && region.path_worth > 0));
    CHECK((std::isfinite(region.light_worth) && region.light_worth > 0));
}

TEST_CASE("the two sides of a wall have regions of their own, of about one size") {
    std::mt19937 random{1};
    std::uniform_real_distribution<float> place{1000, 1001};
    std::vector<RegionPoint> points(4096);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {place(random), place(random), 5, 0, 0, i % 4 == 0 ? -1.0f : 1.0f};
    const RegionTree tree = build_region_tree(points, 256);
    REQUIRE(tree.axes.size() == 256);

    const Buffer nodes = upload(tree.nodes), input = upload(points), found = zeros<gpu::uint>(points.size());
    run(program("guiding test", source), "regions", points.size(), {&nodes, &input, &found});
    const std::vector<gpu::uint> regions = download<gpu::uint>(found);
    std::map<gpu::uint, int> sizes;
    for (std::size_t i = 0; i < points.size(); ++i) {
        REQUIRE(tree.axes.at(regions[i]).z == points[i][5]);
        CHECK(++sizes[regions[i]] <= 32);
    }
}

TEST_CASE("no points, or one point many times, make one region") {
    CHECK(build_region_tree({}, 512).axes.size() == 1);
    CHECK(build_region_tree(std::vector<RegionPoint>(1000, {1, 2, 3, 0, 1, 0}), 512).axes.size() == 1);
}

TEST_CASE("the schedule follows from the frame's size, and training stays a small part") {
    RenderSettings settings;
    std::tie(settings.width, settings.height) =
        GENERATE(table<int, int>({{1920, 1080}, {512, 512}, {32768, 1}, {64, 64}}));
    const Schedule schedule{settings};
    REQUIRE(!schedule.generations.empty());
    CHECK(schedule.generations_before(32) == 0);
    for (const GenerationPlan& plan : schedule.generations) {
        const double earlier = 1.0 * plan.first_sample * settings.width * settings.height;
        CHECK(8.0 * plan.training_samples * schedule.width * schedule.height < earlier);
    }

    settings.samples = 1;
    settings.crop = Window{0, 0, 1, 1};
    CHECK(Schedule{settings}.generations.front().first_sample == schedule.generations.front().first_sample);
    settings.sampler = Sampler::plain;
    CHECK(Schedule{settings}.generations.empty());
}
