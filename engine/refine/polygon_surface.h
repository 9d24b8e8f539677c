// The form in which a mesh is subdivided and displaced. Faces share their points whatever their UVs, normals and
// materials, so that no crack can open between them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "angara/polygons.h"
#include "base/math.h"

namespace angara::engine {

enum class ChannelKind { normals, uv0, uv1, colors, attribute };

/// Values at the corners of faces.
struct CornerChannel {
    ChannelKind kind = ChannelKind::attribute;
    /// Of an attribute.
    std::string name;
    /// How many components of a value count. The others are 0.
    int width = 1;
    std::vector<vec4> values;
    /// For each corner. Where the faces at a point have different ones, there is a seam or a hard edge.
    std::vector<std::uint32_t> indices;
    /// For each part. The values on the others mean nothing.
    std::vector<bool> is_in_part;

    /// Returns the index of the first.
    std::uint32_t append(std::span<const float> numbers);
};

struct PolygonSurface {
    std::vector<dvec3> points;
    /// The point at each corner.
    std::vector<std::uint32_t> corners;
    /// Where each face's corners begin, and then their number.
    std::vector<std::uint32_t> face_starts{0};
    std::vector<std::uint32_t> face_parts;
    std::uint32_t part_count = 1;
    std::vector<CornerChannel> channels;
    std::vector<Crease> creases;
    std::vector<SharpVertex> sharp_vertices;

    std::size_t face_count() const { return face_parts.size(); }
    std::span<const std::uint32_t> face(std::size_t index) const {
        return {corners.data() + face_starts[index], corners.data() + face_starts[index + 1]};
    }
    /// Makes a face of the corners that were added since the last.
    void end_face(std::uint32_t part) {
        face_starts.push_back(static_cast<std::uint32_t>(corners.size()));
        face_parts.push_back(part);
    }
    /// Null where it has none.
    CornerChannel* normals();
};

/// Zero where it has no direction.
dvec3 unit_or_zero(const dvec3& vector);

/// Towards the front, and twice as long as the face's area.
dvec3 face_normal(const PolygonSurface& surface, std::size_t face);

/// For each value of a channel, the unit mean of the normals of the faces that have it, by their areas.
std::vector<dvec3> mean_face_normals(const PolygonSurface& surface, const CornerChannel& channel);

/// Triangles that index the face's corners.
void triangulate_face(const PolygonSurface& surface, std::size_t face, std::vector<uvec3>& triangles);
void triangulate_faces(PolygonSurface& surface);

/// Drops each corner that repeats the one before it, and the faces that have no three left or are not finite.
void drop_degenerate_faces(PolygonSurface& surface);

/// Gives the parts without normals those of their faces.
void add_flat_normals(PolygonSurface& surface);

/// Makes corners share a value exactly where they have one point and equal values, or nearly equal normals.
void join_equal_values(PolygonSurface& surface);

} // namespace angara::engine
