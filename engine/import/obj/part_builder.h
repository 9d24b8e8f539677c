#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>

#include <tiny_obj_loader.h>

#include "scene/mesh.h"

namespace angara::engine::obj {

/// Turns faces that index positions, UVs and normals separately into triangles with one index.
class PartBuilder {
public:
    explicit PartBuilder(const tinyobj::attrib_t& arrays) : arrays_(arrays) {}

    /// A corner without a normal is flat, or smooth within its smoothing group where that is not 0.
    void add_face(std::span<const tinyobj::index_t> corners, unsigned smoothing_group);
    Geometry finish();

private:
    /// Position, UV, and the normal's index or what stands for it.
    using Key = std::array<std::int64_t, 3>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const { return (key[0] * 1000003U + key[1]) * 1000003U + key[2]; }
    };

    std::uint32_t add_vertex(const tinyobj::index_t& corner, unsigned smoothing_group);

    const tinyobj::attrib_t& arrays_;
    Geometry geometry_;
    std::unordered_map<Key, std::uint32_t, KeyHash> vertices_;
    /// By position and smoothing group, so that a seam in the UVs leaves no crease.
    std::unordered_map<Key, vec3, KeyHash> smooth_normals_;
    std::vector<std::pair<std::uint32_t, Key>> smooth_vertices_;
    bool has_uvs_ = false, has_normals_ = false;
};

} // namespace angara::engine::obj
