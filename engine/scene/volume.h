#pragma once

#include <map>
#include <string>

#include "scene/grid.h"
#include "scene/mesh.h"

namespace angara::engine {

inline constexpr std::size_t max_volume_grids = 64;

/// Grids by their names, or a box.
struct Volume {
    std::map<std::string, SparseGrid> grids;
    /// Of one without grids. Its centre is at the origin.
    vec3 size{1};

    bool operator==(const Volume&) const = default;
};

/// Throws an input error that names the grid at fault.
void check_volume(const Volume& volume);

/// Checks it first. No other way makes a geometry with a volume, so all are valid.
Geometry volume_geometry(Volume volume);

/// Those that its grids store.
std::uint64_t count_voxels(const Volume& volume);

} // namespace angara::engine
