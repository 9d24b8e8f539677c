#include "import/fbx/smoothing.h"

#include <algorithm>
#include <numeric>

#include <glm/gtc/type_ptr.hpp>

namespace angara::engine::fbx {
namespace {

/// A corner, with the edge that leads from it to the next one of its face.
struct Corner {
    std::uint32_t point = 0;
    std::size_t face = 0, next = 0;
    /// The edge is soft where both of its faces have one of these bits.
    std::int32_t groups = 0;
};

std::vector<Corner> list_corners(std::span<const std::int32_t> indices) {
    std::vector<Corner> corners;
    for (std::size_t i = 0, face = 0, first = 0; i < indices.size(); ++i) {
        const bool is_last = indices[i] < 0 || i + 1 == indices.size();
        corners.push_back(
            {static_cast<std::uint32_t>(indices[i] < 0 ? ~indices[i] : indices[i]), face, is_last ? first : i + 1});
        if (is_last) std::tie(face, first) = std::pair{face + 1, i + 1};
    }
    return corners;
}

/// Sets of corners that share a normal.
class Fans {
public:
    explicit Fans(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    std::size_t leader(std::size_t corner) {
        while (leaders_[corner] != corner) corner = leaders_[corner] = leaders_[leaders_[corner]];
        return corner;
    }

    void join(std::size_t a, std::size_t b) {
        const std::size_t first = leader(a), second = leader(b);
        leaders_[first] = second;
    }

private:
    std::vector<std::size_t> leaders_;
};

/// Soft edges are given for one of their two faces only.
Fans join_across_soft_edges(const std::vector<Corner>& corners, bool is_by_edge) {
    Fans fans{corners.size()};
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> starts;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Corner& own = corners[i];
        const std::uint32_t end = corners[own.next].point;
        starts[{own.point, end}] = i;
        const auto opposite = starts.find({end, own.point});
        if (opposite == starts.end()) continue;
        const Corner& other = corners[opposite->second];
        if ((is_by_edge ? own.groups | other.groups : own.groups & other.groups) == 0) continue;
        fans.join(i, other.next);
        fans.join(own.next, opposite->second);
    }
    return fans;
}

} // namespace

std::vector<double> smooth_normals(const Document& document, const Record& mesh, std::span<const double> coordinates,
                                   std::span<const std::int32_t> indices) {
    const Record& layer = mesh["LayerElementSmoothing"];
    const std::vector<std::int32_t> given = document.integers(layer["Smoothing"]);
    if (std::ranges::all_of(given, [](std::int32_t groups) { return groups == 0; })) return {};
    document.budget().reserve(indices.size(), 4 * sizeof(Corner));
    std::vector<Corner> corners = list_corners(indices);
    if (std::ranges::any_of(corners, [&](const Corner& corner) { return corner.point >= coordinates.size() / 3; }))
        return {};

    const bool is_by_edge = layer["MappingInformationType"].text() == "ByEdge";
    if (is_by_edge) {
        const std::vector<std::int32_t> starts = document.integers(mesh["Edges"]);
        for (std::size_t i = 0; i < std::min(starts.size(), given.size()); ++i) {
            if (static_cast<std::size_t>(starts[i]) < corners.size()) corners[starts[i]].groups = given[i];
        }
    } else {
        for (Corner& corner : corners) corner.groups = given[std::min(corner.face, given.size() - 1)];
    }

    // Each face counts by its area.
    const auto position = [&](const Corner& corner) {
        return glm::make_vec3(&coordinates[3 * std::size_t{corner.point}]) -
               glm::make_vec3(&coordinates[3 * std::size_t{corners[0].point}]);
    };
    std::vector<dvec3> areas(corners.size(), dvec3{0}), sums = areas;
    for (const Corner& corner : corners)
        areas[corner.face] += glm::cross(position(corner), position(corners[corner.next]));
    Fans fans = join_across_soft_edges(corners, is_by_edge);
    for (std::size_t i = 0; i < corners.size(); ++i) sums[fans.leader(i)] += areas[corners[i].face];
    std::vector<double> normals;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const dvec3 normal = glm::normalize(sums[fans.leader(i)]);
        normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    }
    return normals;
}

} // namespace angara::engine::fbx
