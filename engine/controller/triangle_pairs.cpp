#include "controller/triangle_pairs.h"

#include <bit>
#include <optional>
#include <tuple>

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include "controller/boxes.h"

namespace angara::engine {
namespace {

// The cost of a pair is the area of its box over that of its triangles' boxes. The halves of a rectangle have 0.5.
/// Triangles that follow each other in the mesh are paired without a search up to this cost.
constexpr float obvious_cost = 0.7f;
constexpr float highest_cost = 1.1f;

constexpr std::size_t grain = 2048;

/// Bits are compared, so that pairing changes no vertex, not even the sign of a zero.
std::array<std::uint32_t, 3> bits_of(const vec3& v) {
    return {std::bit_cast<std::uint32_t>(v.x), std::bit_cast<std::uint32_t>(v.y), std::bit_cast<std::uint32_t>(v.z)};
}

/// The vertices at which an edge that runs opposite ways in the two triangles begins in each.
std::optional<std::array<std::uint32_t, 2>> shared_edge(const Triangle& a, const Triangle& b) {
    for (std::uint32_t i = 0; i < 3; ++i) {
        for (std::uint32_t j = 0; j < 3; ++j) {
            if (bits_of(a[i]) == bits_of(b[(j + 1) % 3]) && bits_of(a[(i + 1) % 3]) == bits_of(b[j])) return {{i, j}};
        }
    }
    return std::nullopt;
}

float pair_cost(const Triangle& a, const Triangle& b) {
    if (!shared_edge(a, b)) return std::numeric_limits<float>::infinity();
    const Bounds first = bounds_of(a), second = bounds_of(b);
    return static_cast<float>(half_area(united(first, second)) / (half_area(first) + half_area(second)));
}

/// The same for both directions.
std::uint64_t hash_edge(const vec3& from, const vec3& to) {
    const auto hash = [](const vec3& vertex) {
        std::uint64_t value = 0;
        for (const std::uint32_t word : bits_of(vertex)) {
            value = (value ^ word) * 0x9e3779b97f4a7c15U;
            value ^= value >> 29;
        }
        return value;
    };
    return (hash(from) + hash(to)) >> 32;
}

template <typename Body>
void for_each_index(std::size_t count, const Body& body) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, count, grain}, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) body(i);
    });
}

/// By triangle: its partner, itself while it has none, or NO_INDEX where it is not proper.
using Partners = std::vector<std::uint32_t>;

void join_if_free(Partners& partners, std::uint32_t a, std::uint32_t b) {
    if (partners[a] == a && partners[b] == b) std::swap(partners[a], partners[b]);
}

void join_consecutive(std::span<const Triangle> triangles, Partners& partners) {
    std::vector<float> costs(triangles.size(), std::numeric_limits<float>::infinity());
    for_each_index(triangles.size() - 1, [&](std::size_t i) { costs[i] = pair_cost(triangles[i], triangles[i + 1]); });
    for (std::uint32_t i = 0; i + 1 < triangles.size(); ++i) {
        if (costs[i] <= obvious_cost && !(costs[i + 1] < costs[i])) join_if_free(partners, i, i + 1);
    }
}

/// Sorts the edges of the triangles that are still alone by their hash, and joins neighbours, the cheapest first.
void join_by_edges(std::span<const Triangle> triangles, Partners& partners) {
    std::vector<std::uint32_t> alone;
    for (std::uint32_t i = 0; i < partners.size(); ++i) {
        if (partners[i] == i) alone.push_back(i);
    }
    if (alone.size() < 2) return;
    std::vector<std::uint64_t> edges(3 * alone.size());
    for_each_index(edges.size(), [&](std::size_t e) {
        const Triangle& triangle = triangles[alone[e / 3]];
        edges[e] = hash_edge(triangle[e % 3], triangle[(e + 1) % 3]) << 32 | alone[e / 3];
    });
    tbb::parallel_sort(edges);

    std::vector<std::tuple<float, std::uint32_t, std::uint32_t>> offers;
    for (std::size_t e = 1; e < edges.size(); ++e) {
        if (edges[e - 1] >> 32 == edges[e] >> 32)
            offers.emplace_back(0, static_cast<std::uint32_t>(edges[e - 1]), static_cast<std::uint32_t>(edges[e]));
    }
    for_each_index(offers.size(), [&](std::size_t i) {
        auto& [cost, a, b] = offers[i];
        cost = pair_cost(triangles[a], triangles[b]);
    });
    std::erase_if(offers, [](const auto& offer) { return !(std::get<0>(offer) <= highest_cost); });
    tbb::parallel_sort(offers);
    for (const auto& [cost, a, b] : offers) join_if_free(partners, a, b);
}

gpu::TrianglePair make_pair(std::span<const Triangle> triangles, std::uint32_t first, std::uint32_t second) {
    const Triangle &a = triangles[first], &b = triangles[second];
    const bool is_alone = first == second;
    const auto [i, j] = is_alone ? std::array{2U, 2U} : shared_edge(a, b).value();
    const std::array corners{a[(i + 1) % 3], a[(i + 2) % 3], a[i], is_alone ? a[0] : b[(j + 2) % 3]};
    gpu::TrianglePair pair{.triangles = {first, is_alone ? NO_INDEX : second},
                           .flags = (2 - i) << PAIR_TURNS | (2 - j) << (PAIR_TURNS + 2)};
    for (std::size_t k = 0; k < 4; ++k) {
        pair.x[k] = corners[k].x;
        pair.y[k] = corners[k].y;
        pair.z[k] = corners[k].z;
    }
    return pair;
}

} // namespace

Triangle triangle_of(const gpu::TrianglePair& pair, std::uint32_t which) {
    const std::uint32_t turn = pair.flags >> (PAIR_TURNS + 2 * which) & 3;
    const auto vertex = [&](std::uint32_t k) { return corner_of(pair, (2 * which + (turn + k) % 3) % 4); };
    return {vertex(0), vertex(1), vertex(2)};
}

bool is_proper(const Triangle& triangle) {
    for (const vec3& vertex : triangle) {
        if (!(std::abs(vertex.x) < max_coordinate && std::abs(vertex.y) < max_coordinate &&
              std::abs(vertex.z) < max_coordinate))
            return false;
    }
    const dvec3 corner{triangle[0]};
    return glm::cross(dvec3{triangle[1]} - corner, dvec3{triangle[2]} - corner) != dvec3{0};
}

std::vector<gpu::TrianglePair> pair_triangles(std::span<const Triangle> triangles) {
    if (triangles.empty()) return {};
    Partners partners(triangles.size());
    for_each_index(triangles.size(), [&](std::size_t i) {
        partners[i] = is_proper(triangles[i]) ? static_cast<std::uint32_t>(i) : NO_INDEX;
    });
    join_consecutive(triangles, partners);
    join_by_edges(triangles, partners);

    std::vector<std::uint32_t> firsts;
    for (std::uint32_t i = 0; i < partners.size(); ++i) {
        if (partners[i] >= i && partners[i] != NO_INDEX) firsts.push_back(i);
    }
    std::vector<gpu::TrianglePair> pairs(firsts.size());
    for_each_index(pairs.size(),
                   [&](std::size_t i) { pairs[i] = make_pair(triangles, firsts[i], partners[firsts[i]]); });
    return pairs;
}

} // namespace angara::engine
