#include "refine/split.h"

#include <algorithm>

#include "scene/polygon.h"

namespace angara::engine {
namespace {

class VertexFinder {
public:
    VertexFinder(const PolygonSurface& surface, std::vector<SplitPart>& parts)
        : surface_(surface), parts_(parts), last_at_point_(surface.points.size(), none) {}

    /// Adds it to the part where it is new.
    std::uint32_t vertex_for(std::uint32_t corner, std::uint32_t part) {
        std::vector<std::uint32_t>& corners = parts_[part].corners;
        std::uint32_t& last = last_at_point_[surface_.corners[corner]];
        for (std::uint32_t i = last; i != none; i = made_[i].earlier) {
            if (made_[i].part == part && has_same_values(corners[made_[i].vertex], corner)) return made_[i].vertex;
        }
        made_.push_back({part, static_cast<std::uint32_t>(corners.size()), last});
        last = made_.size() - 1;
        corners.push_back(corner);
        return made_.back().vertex;
    }

private:
    static constexpr std::uint32_t none = ~0U;

    /// Those of one point form a list.
    struct Made {
        std::uint32_t part, vertex, earlier;
    };

    bool has_same_values(std::uint32_t a, std::uint32_t b) const {
        return std::ranges::all_of(
            surface_.channels, [&](const CornerChannel& channel) { return channel.indices[a] == channel.indices[b]; });
    }

    const PolygonSurface& surface_;
    std::vector<SplitPart>& parts_;
    std::vector<std::uint32_t> last_at_point_;
    std::vector<Made> made_;
};

void copy_channel(const CornerChannel& channel, SplitPart& part) {
    const auto copy = [&]<typename Vector>(std::vector<Vector>& list) {
        list.resize(part.corners.size());
        for (std::size_t i = 0; i < list.size(); ++i)
            list[i] = Vector{channel.values[channel.indices[part.corners[i]]]};
    };
    Geometry& geometry = part.geometry;
    switch (channel.kind) {
    case ChannelKind::uv0: return copy(geometry.uvs[0]);
    case ChannelKind::uv1: return copy(geometry.uvs[1]);
    case ChannelKind::colors: return copy(geometry.colors);
    case ChannelKind::normals:
        copy(geometry.normals);
        for (vec3& normal : geometry.normals) {
            normal = unit_or_zero(normal);
            if (normal == vec3{0}) normal.y = 1;
        }
        return;
    case ChannelKind::attribute: break;
    }
    AttributeValues& attribute = geometry.attributes[channel.name] = {channel.width};
    attribute.values.reserve(part.corners.size() * channel.width);
    for (const std::uint32_t corner : part.corners) {
        const float* value = &channel.values[channel.indices[corner]].x;
        attribute.values.insert(attribute.values.end(), value, value + channel.width);
    }
}

} // namespace

std::vector<SplitPart> split_parts(const PolygonSurface& surface) {
    std::vector<SplitPart> parts(surface.part_count);
    VertexFinder finder{surface, parts};
    std::vector<uvec3> triangles;
    for (std::size_t face = 0; face < surface.face_count(); ++face) {
        const std::uint32_t part = surface.face_parts[face];
        Geometry& geometry = parts[part].geometry;
        triangulate_face(surface, face, triangles);
        for (uvec3 triangle : triangles) {
            for (int k = 0; k < 3; ++k) triangle[k] = finder.vertex_for(surface.face_starts[face] + triangle[k], part);
            geometry.triangles.push_back(triangle);
        }
        geometry.polygon_triangles.push_back(triangles.size());
    }
    for (SplitPart& part : parts) drop_trivial_polygons(part.geometry);
    copy_values(surface, parts);
    return parts;
}

void copy_values(const PolygonSurface& surface, std::vector<SplitPart>& parts) {
    for (std::size_t p = 0; p < parts.size(); ++p) {
        SplitPart& part = parts[p];
        part.geometry.positions.resize(part.corners.size());
        std::ranges::transform(part.corners, part.geometry.positions.begin(),
                               [&](std::uint32_t corner) { return vec3{surface.points[surface.corners[corner]]}; });
        for (const CornerChannel& channel : surface.channels) {
            if (channel.is_in_part[p]) copy_channel(channel, part);
        }
    }
}

} // namespace angara::engine
