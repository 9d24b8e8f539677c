#include "arrangement/obstacles.h"

#include "base/error.h"
#include "controller/boxes.h"

namespace angara::engine::arrangement {
namespace {

bool is_hit(const Bounds& box, const dvec3& origin, const dvec3& inverse, double reach) {
    const dvec3 first = (dvec3{box.low} - origin) * inverse, second = (dvec3{box.high} - origin) * inverse;
    const dvec3 enters = glm::min(first, second), leaves = glm::max(first, second);
    return std::max({enters.x, enters.y, enters.z, 0.0}) <= std::min({leaves.x, leaves.y, leaves.z, reach});
}

// Möller and Trumbore 1997, with some slack so that no ray slips between two triangles.
std::optional<double> distance_to(const Corners& triangle, const dvec3& origin, const dvec3& direction) {
    constexpr double slack = 1e-9;
    const dvec3 first = triangle[1] - triangle[0], second = triangle[2] - triangle[0], start = origin - triangle[0];
    const dvec3 p = glm::cross(direction, second), q = glm::cross(start, first);
    const dvec3 found = dvec3{glm::dot(start, p), glm::dot(direction, q), glm::dot(second, q)} / glm::dot(first, p);
    const bool is_inside = found.x >= -slack && found.y >= -slack && found.x + found.y <= 1 + slack;
    return is_inside && found.z > 0 ? std::optional{found.z} : std::nullopt;
}

Convex make_cube() {
    Convex cube{.radius = std::sqrt(3.0)};
    for (int corner = 0; corner < 8; ++corner)
        cube.vertices.push_back(glm::mix(dvec3{-1}, dvec3{1}, glm::bvec3{corner & 1, corner & 2, corner & 4}));
    for (int side = 0; side < 6; ++side) cube.planes.push_back({dmat3{side < 3 ? 1.0 : -1.0}[side % 3], 1});
    return cube;
}

} // namespace

void check_triangle_count(std::span<const PlacedPart> parts) {
    constexpr std::uint64_t most = 100'000'000;
    std::uint64_t count = 0;
    for (const PlacedPart& part : parts) count += part.geometry->triangles.size();
    if (count > most) fail(ErrorKind::input, "it places {} triangles, and arrangements take at most {}", count, most);
}

Obstacles::Obstacles(std::vector<Corners> triangles) : triangles_(std::move(triangles)) {
    std::vector<Bounds> boxes(triangles_.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (const dvec3& corner : triangles_[i]) boxes[i].grow(vec3{corner});
    }
    tree_ = build_box_bvh(boxes);
}

std::optional<Obstacles::Hit> Obstacles::cast(const dvec3& origin, const dvec3& direction, double reach) const {
    const dvec3 inverse = glm::clamp(1.0 / direction, -1e100, 1e100);
    std::optional<Hit> nearest;
    const auto search = [&](const auto& self, std::uint32_t reference) -> void {
        if (reference < BVH_LEAF) {
            for (const BvhChild& child : tree_.nodes[reference]) {
                if (is_hit(child.box, origin, inverse, reach)) self(self, child.reference);
            }
        } else if (reference != BVH_NOTHING) {
            const std::uint32_t item = tree_.entries[reference - BVH_LEAF].item;
            const std::optional<double> distance = distance_to(triangles_[item], origin, direction);
            // A tie goes to the first triangle, so that the tree's shape does not matter.
            if (distance && (*distance < reach || (*distance == reach && nearest && item < nearest->triangle)))
                nearest = Hit{item, reach = *distance};
        }
    };
    search(search, tree_.root);
    return nearest;
}

bool Obstacles::block(const dvec3& from, const dvec3& to) const {
    return from != to && cast(from, glm::normalize(to - from), glm::distance(from, to)).has_value();
}

bool Obstacles::touch(const PlacedConvex& convex, const std::optional<Plane>& ground) const {
    const auto is_below = [&](const dvec3& corner) { return ground && ground->distance(corner) < 0; };
    return any_item(tree_, leaf_box(convex.bounds()), [&](std::uint32_t item) {
        return !std::ranges::all_of(triangles_[item], is_below) && convex.touches(triangles_[item]);
    });
}

bool Obstacles::touch(const dvec3& centre, double clearance) const {
    static const Convex cube = make_cube();
    return touch(PlacedConvex{&cube, clearance, dmat3{1}, centre});
}

} // namespace angara::engine::arrangement
