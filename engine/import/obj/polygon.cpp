#include "import/obj/polygon.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace angara::engine::obj {
namespace {

/// What is left of a polygon while its ears are clipped.
class Outline {
public:
    explicit Outline(std::span<const vec3> corners) : corners_(corners), left_(corners.size()) {
        std::iota(left_.begin(), left_.end(), 0);
        for (std::size_t i = 1; i + 1 < corners.size(); ++i) normal_ += area(0, i, i + 1);
    }

    std::size_t size() const { return left_.size(); }

    uvec3 triangle_at(std::size_t i) const {
        return {left_[(i + size() - 1) % size()], left_[i], left_[(i + 1) % size()]};
    }

    bool is_convex() const {
        for (std::size_t i = 0; i < size(); ++i) {
            const uvec3 t = triangle_at(i);
            if (turn(t.x, t.y, t.z) < 0) return false;
        }
        return true;
    }

    bool is_ear(std::size_t i) const {
        const uvec3 t = triangle_at(i);
        const auto intrudes = [&](std::uint32_t p) {
            // A polygon with a hole visits the ends of its bridge twice.
            const vec3& point = corners_[p];
            if (point == corners_[t.x] || point == corners_[t.y] || point == corners_[t.z]) return false;
            return turn(t.x, t.y, p) >= 0 && turn(t.y, t.z, p) >= 0 && turn(t.z, t.x, p) >= 0;
        };
        return turn(t.x, t.y, t.z) > 0 && std::none_of(left_.begin(), left_.end(), intrudes);
    }

    void clip(std::size_t i) { left_.erase(left_.begin() + static_cast<std::ptrdiff_t>(i)); }

    void add_fan(std::vector<uvec3>& triangles) const {
        for (std::size_t i = 1; i + 1 < size(); ++i) triangles.emplace_back(left_[0], left_[i], left_[i + 1]);
    }

private:
    dvec3 area(std::size_t a, std::size_t b, std::size_t c) const {
        return glm::cross(dvec3{corners_[b]} - dvec3{corners_[a]}, dvec3{corners_[c]} - dvec3{corners_[a]});
    }
    /// Positive where the three run as the polygon does.
    double turn(std::size_t a, std::size_t b, std::size_t c) const { return glm::dot(area(a, b, c), normal_); }

    std::span<const vec3> corners_;
    std::vector<std::uint32_t> left_;
    dvec3 normal_{0};
};

} // namespace

std::vector<uvec3> triangulate(std::span<const vec3> corners) {
    if (corners.size() == 3) return {{0, 1, 2}};
    Outline outline{corners};
    std::vector<uvec3> triangles;
    if (!outline.is_convex()) {
        // Clipping ears takes quadratic time.
        constexpr std::size_t max_corners = 10000;
        if (corners.size() > max_corners) {
            fail(ErrorKind::input, "a concave face has {} corners, past the limit of {}; export triangles",
                 corners.size(), max_corners);
        }
        // A polygon that crosses itself may run out of ears.
        for (std::size_t i = 0, misses = 0; outline.size() > 3 && misses < outline.size();
             i = (i + 1) % outline.size()) {
            ++misses;
            if (!outline.is_ear(i)) continue;
            triangles.push_back(outline.triangle_at(i));
            outline.clip(i);
            misses = 0;
        }
    }
    outline.add_fan(triangles);
    return triangles;
}

} // namespace angara::engine::obj
