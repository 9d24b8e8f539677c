// Finds which vertices or corners of a mesh belong together.
#pragma once

#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace angara::engine {

/// The same for equal numbers, also for 0 and -0.
inline std::uint32_t key_bits(float number) { return std::bit_cast<std::uint32_t>(number + 0.0f); }

/// For each of `count` items, the first one with the same key. `key_of` gives an array of 32-bit words.
template <typename KeyOf>
std::vector<std::uint32_t> first_equal(std::size_t count, const KeyOf& key_of) {
    constexpr std::uint32_t vacant = ~0U;
    std::vector<std::uint32_t> firsts(count), table(std::bit_ceil(2 * count + 1), vacant);
    for (std::uint32_t item = 0; item < count; ++item) {
        const auto key = key_of(item);
        std::uint64_t hash = 0;
        for (const std::uint32_t word : key) hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15;
        std::size_t slot = (hash ^ hash >> 32) & (table.size() - 1);
        while (table[slot] != vacant && key_of(table[slot]) != key) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == vacant) table[slot] = item;
        firsts[item] = table[slot];
    }
    return firsts;
}

/// The corners at each vertex, in rising order.
class VertexCorners {
public:
    /// From the vertex at each corner.
    VertexCorners(std::span<const std::uint32_t> vertices, std::size_t vertex_count)
        : starts_(vertex_count + 1), corners_(vertices.size()) {
        for (const std::uint32_t vertex : vertices) ++starts_[vertex];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (auto corner = static_cast<std::uint32_t>(vertices.size()); corner-- > 0;)
            corners_[--starts_[vertices[corner]]] = corner;
    }

    std::span<const std::uint32_t> operator[](std::size_t vertex) const {
        return {corners_.data() + starts_[vertex], corners_.data() + starts_[vertex + 1]};
    }

private:
    std::vector<std::uint32_t> starts_, corners_;
};

} // namespace angara::engine
