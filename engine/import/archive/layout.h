// What the archive's reader and writer agree on.
#pragma once

#include <bit>
#include <string_view>
#include <vector>

#include "scene/rig.h"

namespace angara::engine::archive {

inline constexpr int format_version = 1;
inline constexpr const char *scene_entry = "scene.json", *arrays_entry = "arrays.bin";

// Arrays are copied as they lie in memory.
static_assert(std::endian::native == std::endian::little && sizeof(vec3) == 3 * sizeof(float));

/// In the order of `Interpolation` and of `Animated`.
inline const std::vector<std::string_view> interpolation_names{"step", "linear", "cubic"};
inline const std::vector<std::string_view> property_names{"translation", "rotation",    "scale",   "weights",
                                                          "fov",         "emission",    "input",   "visibility",
                                                          "uv_offset",   "uv_rotation", "uv_scale"};

/// Calls `visit(key, array)` for each array of a `Geometry` or a `MorphTarget`.
template <typename Vertices, typename Visit>
void for_each_array(Vertices& vertices, const Visit& visit) {
    visit("positions", vertices.positions);
    if constexpr (requires { vertices.triangles; }) visit("triangles", vertices.triangles);
    visit("normals", vertices.normals);
    visit("tangents", vertices.tangents);
    visit("uv0", vertices.uvs[0]);
    visit("uv1", vertices.uvs[1]);
    visit("colors", vertices.colors);
    if constexpr (requires { vertices.polygon_triangles; }) visit("polygon_triangles", vertices.polygon_triangles);
    if constexpr (requires { vertices.radii; }) {
        visit("radii", vertices.radii);
        visit("strand_sizes", vertices.strand_sizes);
    }
}

} // namespace angara::engine::archive
