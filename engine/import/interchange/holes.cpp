// Eberly, "Triangulation by Ear Clipping": each hole, from right to left, is joined to the outline by a bridge that is
// walked there and back. That leaves one polygon.
#include "import/interchange/holes.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "scene/polygon.h"

namespace angara::engine::interchange {
namespace {

using glm::dvec2;
/// Indices of corners.
using Ring = std::vector<std::uint32_t>;

/// Positive for a left turn.
double turn(const dvec2& a, const dvec2& b, const dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Onto the plane of the first `count`, so that those run counter-clockwise.
std::vector<dvec2> flatten(std::span<const vec3> corners, std::size_t count) {
    const dvec3 start{corners[0]};
    dvec3 normal{0};
    for (std::size_t i = 2; i < count; ++i)
        normal += glm::cross(dvec3{corners[i - 1]} - start, dvec3{corners[i]} - start);
    int across = 0;
    for (const int axis : {1, 2}) across = std::abs(normal[axis]) > std::abs(normal[across]) ? axis : across;
    int u = (across + 1) % 3, v = (across + 2) % 3;
    if (normal[across] < 0) std::swap(u, v);
    std::vector<dvec2> points;
    points.reserve(corners.size());
    for (const vec3& corner : corners) points.emplace_back(corner[u], corner[v]);
    return points;
}

class Bridges {
public:
    Bridges(std::vector<dvec2> points, std::size_t outline_size, Budget& budget)
        : points_(std::move(points)), outline_(ring(0, outline_size)), budget_(budget) {}

    /// Clockwise, from its rightmost corner.
    Ring hole(std::size_t start, std::size_t end) const {
        Ring corners = ring(start, end);
        double area = 0;
        for (std::size_t i = 2; i < corners.size(); ++i)
            area += turn(points_[corners[0]], points_[corners[i - 1]], points_[corners[i]]);
        if (area > 0) std::ranges::reverse(corners);
        const auto rightmost = std::ranges::max_element(corners, {}, [&](std::uint32_t i) { return points_[i].x; });
        std::rotate(corners.begin(), rightmost, corners.end());
        return corners;
    }

    /// The other holes lie to the left of a hole's first corner, so a bridge to the right crosses none of them.
    Ring join(std::vector<Ring> holes) {
        std::ranges::stable_sort(holes, std::greater{}, [&](const Ring& corners) { return points_[corners[0]].x; });
        for (Ring& corners : holes) {
            const std::optional<std::size_t> place = find_landing(points_[corners[0]]);
            if (!place) continue;
            corners.push_back(corners.front());
            corners.push_back(outline_[*place]);
            outline_.insert(outline_.begin() + static_cast<std::ptrdiff_t>(*place) + 1, corners.begin(), corners.end());
        }
        return std::move(outline_);
    }

private:
    /// Without a corner that repeats the next.
    Ring ring(std::size_t start, std::size_t end) const {
        Ring corners;
        for (std::size_t i = start; i < end; ++i) {
            if (points_[i] != points_[i + 1 < end ? i + 1 : start]) corners.push_back(i);
        }
        return corners.empty() ? Ring(1, start) : corners;
    }

    const dvec2& at(std::size_t place) const { return points_[outline_[place % outline_.size()]]; }

    /// Whether the face lies towards `target` from this corner. An earlier bridge leaves two corners at one point.
    bool opens_towards(std::size_t place, const dvec2& target) const {
        const dvec2 &before = at(place + outline_.size() - 1), &corner = at(place), &after = at(place + 1);
        const bool left_of_in = turn(before, corner, target) > 0, left_of_out = turn(corner, after, target) > 0;
        return turn(before, corner, after) > 0 ? left_of_in && left_of_out : left_of_in || left_of_out;
    }

    bool is_blocked(const dvec2& from, const dvec2& to) const {
        budget_.reserve(outline_.size(), 1);
        for (std::size_t i = 0; i < outline_.size(); ++i) {
            const dvec2 &a = at(i), &b = at(i + 1);
            if (a == to || b == to) continue;
            if (turn(from, to, a) * turn(from, to, b) <= 0 && turn(a, b, from) * turn(a, b, to) < 0) return true;
        }
        return false;
    }

    /// The nearest corner of the outline to the right that can be seen from `start`. A hole outside the face has none.
    std::optional<std::size_t> find_landing(const dvec2& start) const {
        budget_.reserve(outline_.size(), sizeof(std::size_t));
        std::vector<std::size_t> places(outline_.size());
        std::iota(places.begin(), places.end(), 0);
        std::erase_if(places, [&](std::size_t place) { return at(place).x < start.x; });
        std::ranges::stable_sort(places, {}, [&](std::size_t place) { return glm::distance(at(place), start); });
        for (const std::size_t place : places) {
            if (at(place) == start || (opens_towards(place, start) && !is_blocked(start, at(place)))) return place;
        }
        return std::nullopt;
    }

    std::vector<dvec2> points_;
    Ring outline_;
    Budget& budget_;
};

} // namespace

std::vector<uvec3> triangulate_with_holes(std::span<const vec3> corners, std::span<const std::size_t> hole_starts,
                                          Budget& budget) {
    if (!std::ranges::all_of(corners, [](const vec3& corner) { return is_finite(corner); })) return {};
    Bridges bridges{flatten(corners, hole_starts.front()), hole_starts.front(), budget};
    std::vector<Ring> holes;
    for (std::size_t i = 0; i < hole_starts.size(); ++i) {
        Ring hole = bridges.hole(hole_starts[i], i + 1 < hole_starts.size() ? hole_starts[i + 1] : corners.size());
        if (hole.size() >= 3) holes.push_back(std::move(hole));
    }
    const Ring joined = bridges.join(std::move(holes));
    if (joined.size() < 3) return {};

    std::vector<vec3> outline;
    outline.reserve(joined.size());
    for (const std::uint32_t corner : joined) outline.push_back(corners[corner]);
    std::vector<uvec3> triangles = triangulate(outline);
    for (uvec3& t : triangles) t = {joined[t.x], joined[t.y], joined[t.z]};
    return triangles;
}

} // namespace angara::engine::interchange
