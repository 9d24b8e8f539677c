// The lattices and fields of kernels/shared/volume.h.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "controller/arena.h"
#include "scene/grid.h"
#include "shared/volume.h"

namespace angara::engine {

struct Lattice {
    /// Takes a voxel's indices to the object's space.
    dmat4 to_object{1};
    /// From the first voxel to the last, along each axis.
    ivec3 steps{1};

    IndexBox cells() const { return {ivec3{0}, (steps - 1) / VOLUME_CELL}; }
};

/// Those that a cell holds.
inline IndexBox voxels_of(const ivec3& cell) { return {cell * VOLUME_CELL, (cell + 1) * VOLUME_CELL}; }

struct LatticeField {
    std::shared_ptr<const Arena> arena;
    /// Of all its values.
    float low = 0, high = 0;

    /// The greatest in the cell of this number.
    float high_in(std::size_t cell) const { return arena->at<gpu::VolumeCell>(0)[cell].high; }
};

/// Both are called from many threads.
struct FieldSource {
    /// True only if the cell's voxels have one value. Only the first is then asked for.
    std::function<bool(const ivec3& cell)> is_uniform;
    std::function<vec3(const ivec3& voxel)> value;
};

/// One for each of the first `channels` components.
std::vector<LatticeField> make_fields(const Lattice& lattice, int channels, const FieldSource& source);

} // namespace angara::engine
