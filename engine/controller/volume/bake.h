// Puts all that varies within a volume on one lattice: its grids, and the results of its material's graphs. Devices
// interpolate those values, so the greatest in a cell is an exact majorant, whatever a graph computes.
#pragma once

#include <optional>

#include "controller/inputmap/object_values.h"
#include "controller/volume/field.h"
#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara::engine {

/// The most points at which the graphs of one scene's volumes may run.
inline constexpr std::uint64_t max_graph_points = std::uint64_t{1} << 29;

/// What a volume's graphs read of its object. The rest keeps its default, so that instances can share their fields.
struct VolumeObject {
    dmat4 to_world{1};
    ObjectValues values;

    bool operator==(const VolumeObject&) const = default;
};

/// What a material's graphs read besides the volume's grids.
struct ObjectReads {
    bool transform = false, random = false;
    /// Sorted.
    std::vector<std::string> attributes;
    /// A kind of node that depends on the ray or the camera, which a volume's graph cannot know; else empty.
    std::string_view of_ray;
};

ObjectReads object_reads(const Volume& volume, const VolumeMaterial& material);

/// Each list has a field for each component, or one for all, or none. They multiply the material's constant, or 1
/// where a graph has taken its place.
struct BakedVolume {
    Lattice lattice;
    std::vector<LatticeField> density, color, absorption_color, anisotropy;
    /// All of it, with the constants. As in Cycles, the glow of voxels is interpolated, and not their temperature.
    std::vector<LatticeField> emission;
    /// As in `gpu::VolumeRecord`.
    std::vector<LatticeField> glow;
};

/// The material without the numbers that `bake_volume` does not read.
VolumeMaterial baked_part(VolumeMaterial material);

/// Nothing for a volume whose grids are empty. Adds to `graph_points`, and throws an input error past the limits.
std::optional<BakedVolume> bake_volume(const Volume& volume, const VolumeMaterial& material, const VolumeObject& object,
                                       std::uint64_t& graph_points);

} // namespace angara::engine
