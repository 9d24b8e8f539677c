#include "scene/polygon.h"

#include <algorithm>

#include "base/error.h"
#include "scene/mesh.h"

namespace angara::engine {
namespace {

/// Clipping ears takes quadratic time as a rule, and cubic time at worst.
constexpr std::size_t max_concave_corners = 10000, max_steps_by_corners_squared = 20;

/// What is left of a polygon while its ears are clipped, in the plane and counter-clockwise.
class Outline {
public:
    explicit Outline(std::span<const vec3> corners) {
        const auto offset = [&](std::size_t i) { return dvec3{corners[i]} - dvec3{corners[0]}; };
        dvec3 normal{0};
        for (std::size_t i = 1; i + 1 < corners.size(); ++i) normal += glm::cross(offset(i), offset(i + 1));
        const dvec3 size = glm::abs(normal);
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        const double mirror = normal[axis] < 0 ? -1 : 1;
        left_.reserve(corners.size());
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            // A corner that is written twice would hide a dent.
            if (corners[i] == corners[(i + 1) % corners.size()]) continue;
            left_.push_back({{offset(i)[(axis + 1) % 3], mirror * offset(i)[(axis + 2) % 3]}, i});
        }
    }

    std::size_t size() const { return left_.size(); }
    std::size_t steps() const { return steps_; }

    /// Positive at a convex corner.
    double turn_at(std::size_t i) const { return turn(before(i).point, left_[i].point, after(i).point); }

    bool is_convex() const {
        for (std::size_t i = 0; i < size(); ++i) {
            if (turn_at(i) < 0) return false;
        }
        return true;
    }

    bool is_ear(std::size_t i) {
        const glm::dvec2 a = before(i).point, b = left_[i].point, c = after(i).point;
        const auto intrudes = [&](const Corner& corner) {
            ++steps_;
            const glm::dvec2& p = corner.point;
            // A polygon with a hole visits the ends of its bridge twice.
            return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c;
        };
        return turn_at(i) > 0 && std::none_of(left_.begin(), left_.end(), intrudes);
    }

    uvec3 clip(std::size_t i) {
        const uvec3 triangle{before(i).index, left_[i].index, after(i).index};
        left_.erase(left_.begin() + static_cast<std::ptrdiff_t>(i));
        return triangle;
    }

    void add_fan(std::vector<uvec3>& triangles) const {
        for (std::size_t i = 1; i + 1 < size(); ++i)
            triangles.emplace_back(left_[0].index, left_[i].index, left_[i + 1].index);
    }

private:
    struct Corner {
        glm::dvec2 point;
        std::uint32_t index;
    };

    const Corner& before(std::size_t i) const { return left_[(i + size() - 1) % size()]; }
    const Corner& after(std::size_t i) const { return left_[(i + 1) % size()]; }
    static double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
        return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    }

    std::vector<Corner> left_;
    std::size_t steps_ = 0;
};

void clip_ears(Outline& outline, std::vector<uvec3>& triangles) {
    const std::size_t corners = outline.size();
    if (corners > max_concave_corners) {
        fail(ErrorKind::input, "a concave face has {} corners, past the limit of {}; export triangles", corners,
             max_concave_corners);
    }
    // A corner without area goes only after a whole round without an ear, since it may be a neighbour's corner too. A
    // polygon that crosses itself may run out of both.
    for (std::size_t i = 0, misses = 0; outline.size() > 3 && misses < 2 * outline.size();
         i = (i + 1) % outline.size()) {
        if (misses++ < outline.size() ? outline.is_ear(i) : outline.turn_at(i) == 0) {
            triangles.push_back(outline.clip(i));
            misses = 0;
        }
        if (outline.steps() > 1'000'000 + max_steps_by_corners_squared * corners * corners) {
            fail(ErrorKind::input, "a concave face of {} corners is too tangled to cut up; export triangles", corners);
        }
    }
}

} // namespace

std::vector<uvec3> triangulate(std::span<const vec3> corners) {
    if (corners.size() == 3) return {{0, 1, 2}};
    Outline outline{corners};
    std::vector<uvec3> triangles;
    if (!outline.is_convex()) clip_ears(outline, triangles);
    outline.add_fan(triangles);
    return triangles;
}

void drop_trivial_polygons(Geometry& geometry) {
    if (std::ranges::all_of(geometry.polygon_triangles, [](std::uint32_t count) { return count <= 1; }))
        geometry.polygon_triangles = std::vector<std::uint32_t>{};
}

} // namespace angara::engine
