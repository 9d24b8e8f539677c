#include "controller/volume/field.h"

#include <array>
#include <cmath>

#include <tbb/parallel_for.h>

namespace angara::engine {
namespace {

using gpu::VolumeCell;

struct alignas(Arena::unit) CellVoxels {
    std::array<std::uint16_t, CELL_VOXELS> values{};
};

/// A field before it is laid out. Each slab of cells along x has its own list of voxels, in the order of the cells.
struct Channel {
    std::vector<VolumeCell> cells;
    std::vector<std::vector<CellVoxels>> slabs;
};

/// Sets the cell's range, and adds its voxels to the slab unless they are equal.
void quantise(std::span<const vec3> values, int component, VolumeCell& cell, std::vector<CellVoxels>& slab) {
    const auto [low, high] = std::ranges::minmax(values, {}, [&](const vec3& value) { return value[component]; });
    cell = {low[component], high[component]};
    if (cell.low == cell.high) return;
    const double scale = VOXEL_MAX / (double{cell.high} - cell.low);
    std::ranges::transform(values, slab.emplace_back().values.begin(), [&](const vec3& value) {
        return static_cast<std::uint16_t>(std::lrint((value[component] - double{cell.low}) * scale));
    });
}

/// A cell's reach is its chessboard distance from the nearest one that is not uniform or has an unlike neighbour. One
/// sweep in each direction finds it (Rosenfeld and Pfaltz 1966).
void find_reaches(const IndexBox& box, std::vector<VolumeCell>& cells) {
    constexpr std::uint32_t farthest = 1 << 16;
    for (VolumeCell& cell : cells) cell.reach = cell.low == cell.high ? farthest : 0;
    const auto update = [&](const ivec3& place) {
        VolumeCell& cell = cells[box.number_of(place)];
        if (cell.reach == 0) return;
        IndexBox{glm::max(place - 1, box.low), glm::min(place + 1, box.high)}.for_each([&](const ivec3& beside) {
            const VolumeCell& other = cells[box.number_of(beside)];
            cell.reach = other.low == cell.low && other.high == cell.low ? std::min(cell.reach, other.reach + 1) : 0;
        });
    };
    box.for_each(update);
    box.for_each([&](const ivec3& place) { update(box.high - place); });
}

LatticeField lay_out(const IndexBox& box, Channel channel) {
    find_reaches(box, channel.cells);
    std::size_t count = 0;
    for (const std::vector<CellVoxels>& slab : channel.slabs) count += slab.size();
    Arena arena;
    arena.reserve((channel.cells.size() + 4) * sizeof(VolumeCell) + count * sizeof(CellVoxels));
    arena.append(channel.cells);
    std::uint32_t next = arena.allocate<CellVoxels>(count);
    CellVoxels* voxels = arena.at<CellVoxels>(next);
    for (const std::vector<CellVoxels>& slab : channel.slabs) voxels = std::ranges::copy(slab, voxels).out;

    LatticeField field{nullptr, channel.cells[0].low, channel.cells[0].high};
    for (VolumeCell& cell : std::span{arena.at<VolumeCell>(0), channel.cells.size()}) {
        field.low = std::min(field.low, cell.low);
        field.high = std::max(field.high, cell.high);
        if (cell.low == cell.high) continue;
        cell.voxels = next;
        next += sizeof(CellVoxels) / Arena::unit;
    }
    field.arena = std::make_shared<const Arena>(std::move(arena));
    return field;
}

} // namespace

std::vector<LatticeField> make_fields(const Lattice& lattice, int channels, const FieldSource& source) {
    const IndexBox box = lattice.cells();
    std::vector<Channel> made(channels, {std::vector<VolumeCell>(box.count()), {}});
    for (Channel& channel : made) channel.slabs.resize(box.size().x);
    tbb::parallel_for(0, box.size().x, [&](int x) {
        std::vector<vec3> values;
        IndexBox{{x, 0, 0}, {x, box.high.y, box.high.z}}.for_each([&](const ivec3& cell) {
            IndexBox voxels = voxels_of(cell);
            if (source.is_uniform(cell)) voxels.high = voxels.low;
            values.clear();
            voxels.for_each([&](const ivec3& voxel) { values.push_back(source.value(voxel)); });
            for (int c = 0; c < channels; ++c)
                quantise(values, c, made[c].cells[box.number_of(cell)], made[c].slabs[x]);
        });
    });
    std::vector<LatticeField> fields;
    fields.reserve(made.size());
    for (Channel& channel : made) fields.push_back(lay_out(box, std::move(channel)));
    return fields;
}

} // namespace angara::engine
