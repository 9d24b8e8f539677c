// Sparse grids of voxels. The reader's OpenVDB module includes this too, and links nothing of the engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/math.h"

namespace angara::engine {

using glm::ivec3;

inline constexpr int brick_side = 8, brick_voxels = brick_side * brick_side * brick_side;

/// The limits of a grid: on a voxel's indices, on each side of the box around its bricks, on the bricks that would fill
/// that box, and on the numbers that it stores.
inline constexpr int max_voxel_index = 1 << 28, max_grid_side = 8192;
inline constexpr std::uint64_t max_grid_box_bricks = std::uint64_t{1} << 25, max_grid_values = std::uint64_t{1} << 30;

/// A cube of voxels, with z running fastest.
struct Brick {
    /// The indices of its first voxel, over `brick_side`.
    ivec3 place{0};
    /// How many voxels it stores: `brick_voxels`, or 1 where they are all the same.
    std::uint32_t voxels = 1;

    bool operator==(const Brick&) const = default;
};

struct SparseGrid {
    /// 1 or 3.
    int channels = 1;
    /// Takes a voxel's indices to its centre in the object's space.
    dmat4 transform{1};
    /// The value of the voxels that are in no brick. With one channel, the components are equal.
    vec3 background{0};
    /// In any order.
    std::vector<Brick> bricks;
    /// Those of each brick in turn.
    std::vector<float> values;

    bool operator==(const SparseGrid&) const = default;

    /// Takes the values of one voxel or of all. Stores as few as will do.
    void add_brick(const ivec3& place, std::span<const float> own) {
        const bool is_uniform = std::equal(own.begin() + channels, own.end(), own.begin());
        if (is_uniform) own = own.first(channels);
        if (is_uniform && std::equal(own.begin(), own.end(), &background.x)) return;
        bricks.push_back({place, is_uniform ? 1U : brick_voxels});
        values.insert(values.end(), own.begin(), own.end());
    }
};

/// The place of the voxel of this number within its brick.
inline ivec3 voxel_in_brick(int number) {
    return {number / (brick_side * brick_side), number / brick_side % brick_side, number % brick_side};
}

/// From `low` to `high`, both included; empty until it grows.
struct IndexBox {
    ivec3 low{max_voxel_index}, high{-max_voxel_index};

    bool empty() const { return low.x > high.x; }
    ivec3 size() const { return glm::max(high - low + 1, 0); }
    std::uint64_t count() const { return std::uint64_t{1} * size().x * size().y * size().z; }
    bool holds(const ivec3& index) const { return glm::clamp(index, low, high) == index && !empty(); }
    /// Of an index that it holds, with z running fastest.
    std::size_t number_of(const ivec3& index) const {
        const ivec3 own = index - low, sides = high - low + 1;
        return (static_cast<std::size_t>(own.x) * sides.y + own.y) * sides.z + own.z;
    }
    void grow(const ivec3& index) {
        low = glm::min(low, index);
        high = glm::max(high, index);
    }
    template <typename Visit>
    void for_each(const Visit& visit) const {
        for (int x = low.x; x <= high.x; ++x) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int z = low.z; z <= high.z; ++z) visit(ivec3{x, y, z});
            }
        }
    }
};

/// Throws an input error for a box of bricks that is past the limits.
void check_brick_box(const IndexBox& bricks);

/// Throws an input error for a grid that is past the limits, or is not as described above, or is not finite.
void check_grid(const SparseGrid& grid);

/// For each brick that differs from the background, the box of the voxels that do.
std::vector<IndexBox> occupied_boxes(const SparseGrid& grid);
/// Around all of those.
IndexBox occupied_box(const SparseGrid& grid);

/// Finds the voxels of a grid that has passed `check_grid`, and must outlive it. One channel fills all components.
class GridSampler {
public:
    explicit GridSampler(const SparseGrid& grid);

    vec3 voxel(const ivec3& index) const;
    /// Trilinear, with the voxels' centres at whole numbers.
    vec3 operator()(const dvec3& index) const;
    /// True only if all of these voxels have one value.
    bool is_uniform(const IndexBox& voxels) const;

private:
    /// Where a brick's values begin, twice over, plus 1 where it stores all of its voxels. `absent` for no brick.
    std::uint32_t entry(const ivec3& place) const;

    static constexpr std::uint32_t absent = ~1U;
    const SparseGrid& grid_;
    IndexBox bricks_;
    std::vector<std::uint32_t> entries_;
};

} // namespace angara::engine
