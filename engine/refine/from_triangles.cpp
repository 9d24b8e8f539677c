#include "refine/from_triangles.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include "base/error.h"
#include "scene/welding.h"

namespace angara::engine {
namespace {

/// The vertices around triangles that were cut from one polygon. Empty where they form none, or one with a hole.
std::vector<std::uint32_t> outline_of(std::span<const uvec3> triangles) {
    using Edge = std::pair<std::uint32_t, std::uint32_t>;
    std::vector<Edge> edges, outer;
    for (const uvec3& triangle : triangles) {
        for (int k = 0; k < 3; ++k) edges.emplace_back(triangle[k], triangle[(k + 1) % 3]);
    }
    std::ranges::sort(edges);
    for (const auto& [from, to] : edges) {
        if (!std::ranges::binary_search(edges, Edge{to, from})) outer.emplace_back(from, to);
    }
    if (outer.size() != triangles.size() + 2 || std::ranges::adjacent_find(outer, {}, &Edge::first) != outer.end())
        return {};

    std::vector<std::uint32_t> outline{triangles[0].x};
    while (outline.size() <= outer.size()) {
        const auto edge = std::ranges::lower_bound(outer, Edge{outline.back(), 0});
        if (edge == outer.end() || edge->first != outline.back() || edge->second == outline[0]) break;
        outline.push_back(edge->second);
    }
    if (outline.size() != outer.size()) outline.clear();
    return outline;
}

/// The new corners are indices of the geometry's vertices.
void add_faces(const Geometry& geometry, std::uint32_t part, PolygonSurface& surface) {
    const auto add_triangles = [&](std::span<const uvec3> triangles) {
        for (const uvec3& triangle : triangles) {
            surface.corners.insert(surface.corners.end(), {triangle.x, triangle.y, triangle.z});
            surface.end_face(part);
        }
    };
    const std::vector<std::uint32_t>& counts = geometry.polygon_triangles;
    std::span<const uvec3> left = geometry.triangles;
    if (std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) != left.size()) return add_triangles(left);
    for (const std::uint32_t count : counts) {
        const std::span<const uvec3> triangles = left.first(count);
        left = left.subspan(count);
        if (const auto outline = count > 1 ? outline_of(triangles) : std::vector<std::uint32_t>{}; outline.empty()) {
            add_triangles(triangles);
        } else {
            surface.corners.insert(surface.corners.end(), outline.begin(), outline.end());
            surface.end_face(part);
        }
    }
}

/// Gathers the parts' lists of one kind in one channel.
class ChannelGatherer {
public:
    explicit ChannelGatherer(PolygonSurface& surface) : surface_(surface) {}

    /// While the part's corners, from `first` to `end`, are still indices of its own vertices.
    void add(const Geometry& geometry, std::uint32_t part, std::size_t first, std::size_t end) {
        const auto add_numbers = [&](const Key& key, std::span<const float> numbers) {
            if (numbers.empty()) return;
            CornerChannel& channel = channel_for(key);
            channel.is_in_part[part] = true;
            const std::uint32_t offset = channel.append(numbers);
            for (std::size_t i = first; i < end; ++i) channel.indices[i] = offset + surface_.corners[i];
        };
        const auto add_list = [&]<int Width>(ChannelKind kind, const std::vector<glm::vec<Width, float>>& values) {
            add_numbers({kind, "", Width}, {reinterpret_cast<const float*>(values.data()), Width * values.size()});
        };
        add_list(ChannelKind::normals, geometry.normals);
        add_list(ChannelKind::uv0, geometry.uvs[0]);
        add_list(ChannelKind::uv1, geometry.uvs[1]);
        add_list(ChannelKind::colors, geometry.colors);
        for (const auto& [name, attribute] : geometry.attributes)
            add_numbers({ChannelKind::attribute, name, attribute.width}, attribute.values);
    }

private:
    using Key = std::tuple<ChannelKind, std::string, int>;

    /// Its first value is for the parts that lack it.
    CornerChannel& channel_for(const Key& key) {
        const auto [place, is_new] = places_.try_emplace(key, surface_.channels.size());
        if (is_new) {
            const auto& [kind, name, width] = key;
            surface_.channels.push_back({kind, name, width, std::vector{vec4{0}},
                                         std::vector<std::uint32_t>(surface_.corners.size()),
                                         std::vector<bool>(surface_.part_count)});
        }
        return surface_.channels[place->second];
    }

    PolygonSurface& surface_;
    std::map<Key, std::size_t> places_;
};

/// Adds the points, and returns the one of each vertex, part after part.
std::vector<std::uint32_t> weld(const PartGeometries& parts, PolygonSurface& surface) {
    std::vector<vec3> positions;
    for (const auto& part : parts) positions.insert(positions.end(), part->positions.begin(), part->positions.end());
    std::vector<std::uint32_t> points = first_equal(positions.size(), [&](std::size_t i) {
        return std::array{key_bits(positions[i].x), key_bits(positions[i].y), key_bits(positions[i].z)};
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i] == i) surface.points.emplace_back(positions[i]);
        points[i] = points[i] == i ? surface.points.size() - 1 : points[points[i]];
    }
    return points;
}

} // namespace

PolygonSurface surface_of(const PartGeometries& parts) {
    PolygonSurface surface{.part_count = static_cast<std::uint32_t>(parts.size())};
    std::vector<std::size_t> starts{0};
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        if (parts[part]->volume) fail(ErrorKind::input, "a volume cannot be subdivided or displaced");
        if (parts[part]->is_round()) fail(ErrorKind::input, "curves and points cannot be subdivided or displaced");
        add_faces(*parts[part], part, surface);
        starts.push_back(surface.corners.size());
    }
    const std::vector<std::uint32_t> points = weld(parts, surface);
    ChannelGatherer channels{surface};
    std::size_t first_vertex = 0;
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
        channels.add(*parts[part], part, starts[part], starts[part + 1]);
        for (std::size_t i = starts[part]; i < starts[part + 1]; ++i)
            surface.corners[i] = points[first_vertex + surface.corners[i]];
        first_vertex += parts[part]->positions.size();
    }
    drop_degenerate_faces(surface);
    return surface;
}

} // namespace angara::engine
