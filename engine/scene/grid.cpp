#include "scene/grid.h"

#include <cmath>

#include <glm/matrix.hpp>

#include "base/error.h"

namespace angara::engine {
namespace {

/// Rounds down, also below 0.
ivec3 brick_of(const ivec3& voxel) { return (voxel & ~(brick_side - 1)) / brick_side; }

vec3 value_at(const SparseGrid& grid, std::size_t first) {
    const float* own = &grid.values[first];
    return grid.channels == 1 ? vec3{own[0]} : vec3{own[0], own[1], own[2]};
}

IndexBox box_of_bricks(const SparseGrid& grid) {
    IndexBox box;
    for (const Brick& brick : grid.bricks) {
        constexpr int last = max_voxel_index / brick_side - 1;
        if (glm::clamp(brick.place, -last, last) != brick.place)
            fail(ErrorKind::input, "a voxel's index is past the limit of {}", max_voxel_index);
        box.grow(brick.place);
    }
    return box;
}

void check_transform(const dmat4& transform) {
    const glm::dmat3 axes{transform};
    const dvec3 sides{glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    const bool has_room = std::abs(glm::determinant(axes)) > 1e-6 * sides.x * sides.y * sides.z;
    if (!has_room || glm::clamp(sides, 1e-9, 1e9) != sides || !(glm::length(transform[3]) < 1e15) ||
        glm::transpose(transform)[3] != glm::dvec4{0, 0, 0, 1}) {
        fail(ErrorKind::input, "its transform must be affine and not flat, with voxels from 1e-9 to 1e9 a side, and "
                               "an origin within 1e15");
    }
}

} // namespace

void check_brick_box(const IndexBox& bricks) {
    const ivec3 size = bricks.size() * brick_side;
    if (std::max({size.x, size.y, size.z}) <= max_grid_side && bricks.count() <= max_grid_box_bricks) return;
    fail(ErrorKind::input, "{} x {} x {} voxels are past the limit of {} a side and {} in all; resample it", size.x,
         size.y, size.z, max_grid_side, max_grid_box_bricks * brick_voxels);
}

void check_grid(const SparseGrid& grid) {
    if (grid.channels != 1 && grid.channels != 3)
        fail(ErrorKind::input, "it has {} channels, and must have 1 or 3", grid.channels);
    check_transform(grid.transform);
    check_brick_box(box_of_bricks(grid));
    std::uint64_t needed = 0;
    for (const Brick& brick : grid.bricks) {
        if (brick.voxels != 1 && brick.voxels != brick_voxels)
            fail(ErrorKind::input, "a brick has {} voxels, and must have 1 or {}", brick.voxels, brick_voxels);
        needed += std::uint64_t{brick.voxels} * grid.channels;
    }
    if (needed > max_grid_values)
        fail(ErrorKind::input, "its {} values are past the limit of {}; resample it", needed, max_grid_values);
    if (needed != grid.values.size())
        fail(ErrorKind::input, "it has {} values, and its bricks call for {}", grid.values.size(), needed);
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (!std::ranges::all_of(grid.values, is_finite) ||
        !std::all_of(&grid.background.x, &grid.background.x + 3, is_finite))
        fail(ErrorKind::input, "a value is not finite");
    if (grid.channels == 1 && grid.background != vec3{grid.background.x})
        fail(ErrorKind::input, "it has one channel, so its background is one number");
}

std::vector<IndexBox> occupied_boxes(const SparseGrid& grid) {
    std::vector<IndexBox> boxes;
    std::size_t next = 0;
    for (const Brick& brick : grid.bricks) {
        IndexBox box;
        for (int i = 0; i < static_cast<int>(brick.voxels); ++i, next += grid.channels) {
            if (value_at(grid, next) != grid.background) box.grow(brick.place * brick_side + voxel_in_brick(i));
        }
        if (box.empty()) continue;
        if (brick.voxels == 1) box.high += brick_side - 1;
        boxes.push_back(box);
    }
    return boxes;
}

IndexBox occupied_box(const SparseGrid& grid) {
    IndexBox all;
    for (const IndexBox& box : occupied_boxes(grid)) {
        all.grow(box.low);
        all.grow(box.high);
    }
    return all;
}

GridSampler::GridSampler(const SparseGrid& grid)
    : grid_(grid), bricks_(box_of_bricks(grid)), entries_(bricks_.count(), absent) {
    std::uint32_t next = 0;
    for (const Brick& brick : grid.bricks) {
        entries_[bricks_.number_of(brick.place)] = 2 * next + (brick.voxels > 1 ? 1 : 0);
        next += brick.voxels * grid.channels;
    }
}

std::uint32_t GridSampler::entry(const ivec3& place) const {
    return bricks_.holds(place) ? entries_[bricks_.number_of(place)] : absent;
}

vec3 GridSampler::voxel(const ivec3& index) const {
    const std::uint32_t found = entry(brick_of(index));
    if (found == absent) return grid_.background;
    const ivec3 own = index & (brick_side - 1);
    const int number = found % 2 == 1 ? (own.x * brick_side + own.y) * brick_side + own.z : 0;
    return value_at(grid_, found / 2 + number * grid_.channels);
}

vec3 GridSampler::operator()(const dvec3& index) const {
    const dvec3 first = glm::floor(glm::clamp(index, -2.0 * max_voxel_index, 2.0 * max_voxel_index));
    const vec3 share{glm::clamp(index - first, 0.0, 1.0)};
    // Written so that equal voxels give exactly their value, and a whole index reads one.
    const auto along = [&](int axis, ivec3 at, const auto& value) {
        const vec3 near = value(at);
        ++at[axis];
        return share[axis] == 0 ? near : near + (value(at) - near) * share[axis];
    };
    const auto edge = [&](const ivec3& at) { return along(2, at, [&](const ivec3& own) { return voxel(own); }); };
    return along(0, ivec3{first}, [&](const ivec3& at) { return along(1, at, edge); });
}

bool GridSampler::is_uniform(const IndexBox& voxels) const {
    const vec3 first = voxel(voxels.low);
    bool is_same = true;
    IndexBox{brick_of(voxels.low), brick_of(voxels.high)}.for_each(
        [&](const ivec3& place) { is_same = is_same && entry(place) % 2 == 0 && voxel(place * brick_side) == first; });
    return is_same;
}

} // namespace angara::engine
