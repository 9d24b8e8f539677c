#include "controller/rim.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include <tbb/parallel_sort.h>

namespace angara::engine {
namespace {

/// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

std::uint64_t position_key(const vec3& position) {
    // Adding 0 turns -0 into 0.
    const auto bits = [&](int axis) -> std::uint64_t { return std::bit_cast<std::uint32_t>(position[axis] + 0.0f); };
    return mix(mix(bits(0) << 32 | bits(1)) + bits(2));
}

struct HalfEdge {
    /// The same for both directions.
    std::uint64_t key;
    std::uint32_t from, to;
};

/// `visit` also gets the edge's direction, as 1 or -1.
template <typename Visit>
void for_each_edge(const Geometry& geometry, const std::vector<std::uint64_t>& keys, const Visit& visit) {
    for (const uvec3& corners : geometry.triangles) {
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = corners[k], to = corners[(k + 1) % 3];
            if (keys[from] == keys[to]) continue;
            visit(HalfEdge{mix(keys[from] + keys[to]), from, to}, keys[from] < keys[to] ? 1 : -1);
        }
    }
}

void add_areas(const Geometry& geometry, Rim& rim) {
    for (const uvec3& corners : geometry.triangles) {
        const auto vertex = [&](int k) { return dvec3{geometry.positions[corners[k]]}; };
        const dvec3 area = 0.5 * glm::cross(vertex(1) - vertex(0), vertex(2) - vertex(0));
        if (!std::isfinite(area.x + area.y + area.z)) continue;
        rim.area_vector += area;
        rim.projected_areas += glm::abs(area);
    }
}

} // namespace

Rim find_rim(const Geometry& geometry) {
    std::vector<std::uint64_t> keys(geometry.positions.size());
    std::ranges::transform(geometry.positions, keys.begin(), position_key);

    // The edges of a closed mesh cancel, which shows without sorting them.
    std::uint64_t sum = 0;
    for_each_edge(geometry, keys, [&](const HalfEdge& edge, int way) { sum += way > 0 ? edge.key : -edge.key; });
    if (sum == 0) return {};

    std::vector<HalfEdge> edges;
    edges.reserve(3 * geometry.triangles.size());
    for_each_edge(geometry, keys, [&](const HalfEdge& edge, int /*way*/) { edges.push_back(edge); });
    tbb::parallel_sort(edges, [](const HalfEdge& a, const HalfEdge& b) { return a.key < b.key; });

    Rim rim;
    for (std::size_t first = 0, next = 0; first < edges.size(); first = next) {
        const HalfEdge& edge = edges[first];
        int balance = 0;
        for (; next < edges.size() && edges[next].key == edge.key; ++next)
            balance += keys[edges[next].from] == keys[edge.from] ? 1 : -1;
        const vec3 from = geometry.positions[edge.from], to = geometry.positions[edge.to];
        if (balance == 0 || !std::isfinite(glm::distance(from, to))) continue;
        rim.edges.push_back(balance > 0 ? std::array{from, to} : std::array{to, from});
        rim.bounds.grow(from);
        rim.bounds.grow(to);
    }
    add_areas(geometry, rim);
    return rim;
}

} // namespace angara::engine
