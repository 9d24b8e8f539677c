// A volume is a `Mesh` without triangles, and is placed and instanced as any other. `Material::set_volume` fills it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "angara/load_options.h"
#include "angara/mesh.h"
#include "angara/principled_volume.h"

namespace angara {

/// Values at the centres of voxels, which are interpolated trilinearly.
struct Grid {
    /// Along x, y and z.
    std::array<std::uint32_t, 3> size{};
    /// 1, or 3 for a colour or a vector.
    int channels = 1;
    /// In the order of a C array [x][y][z][channel].
    std::vector<float> values;
    /// Takes a voxel's indices to its centre in the object's space.
    Transform transform;
    /// The value beyond the voxels.
    Vec3 background;
};

/// By their names, such as "density", "color" and "temperature".
using Grids = std::map<std::string, Grid>;

/// Throws an input error for a list of the wrong length, a value that is not finite, or a grid past the limits.
Mesh make_volume(const Grids& grids);
/// One without grids: a box with its centre at the origin, for constants or graphs to fill.
Mesh make_box_volume(const Vec3& size);
/// The grids of a .vdb or .nvdb file, in that file's own space.
Mesh load_volume(const std::filesystem::path& path, const LoadOptions& options = {});

/// Nothing for a mesh that is no volume. Each is a full copy of the box that holds its voxels.
std::optional<Grids> volume_grids(const Mesh& mesh);
/// The same, without the copies.
std::optional<std::vector<std::string>> volume_grid_names(const Mesh& mesh);

} // namespace angara
