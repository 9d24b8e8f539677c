#include "arrangement/viewpoint.h"

#include <glm/trigonometric.hpp>

namespace angara::engine::arrangement {
namespace {

constexpr int most_cameras = 48;
/// The score at which the search ends, and how many objects it is judged by.
constexpr double good_enough = 0.7;
constexpr std::size_t most_judged = 32;
/// Factors on the distance at which the objects fill the picture. A crowd may be cut off at the edges.
constexpr Interval zoom_on_few{1, 1.5}, zoom_on_crowd{0.75, 1.05};
/// In the layout's radii: how far the aim misses its centre.
constexpr double aim_error = 0.15;

Intrinsics intrinsics_for(const ArrangementOptions& options, double fov) {
    if (const auto& given = options.intrinsics)
        return {options.width, options.height, (*given)[0], (*given)[1], (*given)[2], (*given)[3]};
    const double focal = focal_length(options.height, glm::radians(fov));
    return {options.width, options.height, focal, focal, 0.5 * options.width, 0.5 * options.height};
}

/// The tangents of half the horizontal and the vertical field of view.
glm::dvec2 half_view(const Intrinsics& lens) { return {0.5 * lens.width / lens.fx, 0.5 * lens.height / lens.fy}; }

/// In the camera's space, through a point of the picture whose coordinates run from 0 to 1.
dvec3 ray_through(const Intrinsics& lens, double x, double y) {
    return glm::normalize(dvec3{(x * lens.width - lens.cx) / lens.fx, (lens.cy - y * lens.height) / lens.fy, -1});
}

/// Turns -Z to a direction, and keeps X level.
dmat3 facing(const dvec3& forward) {
    const dvec3 right = glm::normalize(glm::cross(forward, up_axis));
    return {right, glm::cross(right, forward), -forward};
}

class Search {
public:
    Search(const Layout& layout, const Obstacles& obstacles, const ArrangementOptions& options)
        : layout_(layout), obstacles_(obstacles), options_(options), centre_(layout.centre()),
          free_point_(layout.free_point()), radius_(layout.radius()),
          subjects_(std::span{layout.placed}.first(layout.subject_count())) {}

    /// Nothing for one that is in or against a wall or an object.
    std::optional<Pinhole> draw(Rng& rng) const {
        const Intrinsics lens = intrinsics_for(options_, rng.uniform(options_.fov));
        const dvec3 back = rng.direction(options_.elevation, options_.azimuth);
        const double roll = glm::radians(rng.uniform(options_.roll)), cosine = std::cos(roll), sine = std::sin(roll);
        const dmat3 aim = facing(-back) * dmat3{{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}};
        const double error = aim_error * radius_ * rng.uniform();
        dvec3 target = centre_ + error * rng.direction({0, 0});
        if (obstacles_.block(free_point_, target)) target = free_point_;

        double distance = options_.distance ? rng.uniform(*options_.distance)
                                            : filling_distance(target, aim, lens) *
                                                  rng.uniform(subjects_.size() < 4 ? zoom_on_few : zoom_on_crowd);
        const std::optional<Obstacles::Hit> wall = obstacles_.cast(target, back, distance);
        if (wall && options_.distance) return std::nullopt;
        if (wall) distance = 0.85 * wall->distance;

        const dvec3 position = target + distance * back;
        const double clearance = 0.02 * distance;
        const auto is_near = [&](const PlacedItem& each) { return each.bound.touches_sphere(position, 4 * clearance); };
        if (obstacles_.touch(position, clearance) || std::ranges::any_of(layout_.placed, is_near)) return std::nullopt;
        // The target appears in the middle of the picture, wherever the principal point is.
        Pinhole camera{lens, dmat4{aim * glm::transpose(facing(ray_through(lens, 0.5, 0.5)))}};
        camera.to_world[3] = {position, 1};
        return camera;
    }

    /// The share of the objects that it sees; less where much of the picture is something close to the lens.
    double score(const Pinhole& camera) const {
        const std::span<const PlacedItem> judged = subjects_.first(std::min(subjects_.size(), most_judged));
        const auto seen = std::ranges::count_if(judged, [&](const PlacedItem& each) { return sees(camera, each); });
        const dvec3 position{camera.to_world[3]};
        double open = 1;
        for (const double x : {0.1, 0.5, 0.9}) {
            for (const double y : {0.1, 0.5, 0.9}) {
                const dvec3 direction = dmat3{camera.to_world} * ray_through(camera.intrinsics, x, y);
                if (obstacles_.cast(position, direction, 0.3 * glm::distance(position, centre_))) open -= 0.1;
            }
        }
        return open * static_cast<double>(seen) / static_cast<double>(judged.size());
    }

private:
    double filling_distance(const dvec3& target, const dmat3& aim, const Intrinsics& lens) const {
        const glm::dvec2 half = half_view(lens);
        double distance = 0;
        for (const PlacedItem& each : subjects_) {
            for (const dvec3& vertex : each.bound.shape->vertices) {
                const dvec3 point = (each.bound.to_world(vertex) - target) * aim;
                distance =
                    std::max(distance, point.z + std::max(std::abs(point.x) / half.x, std::abs(point.y) / half.y));
            }
        }
        return std::max(distance, 1.2 * radius_);
    }

    /// Whether a third of its probes are in the picture, with no other object and no obstacle before them.
    bool sees(const Pinhole& camera, const PlacedItem& subject) const {
        const Intrinsics& lens = camera.intrinsics;
        const dvec3 position{camera.to_world[3]};
        const std::vector<dvec3>& probes = subject.item.body->probes;
        const auto seen = std::ranges::count_if(probes, [&](const dvec3& probe) {
            const dvec3 point = subject.bound.to_world(probe), local = (point - position) * dmat3{camera.to_world};
            const double x = lens.cx - lens.fx * local.x / local.z, y = lens.cy + lens.fy * local.y / local.z;
            if (!(local.z < 0 && x >= 0 && x <= lens.width && y >= 0 && y <= lens.height)) return false;
            const auto hides = [&](const PlacedItem& other) {
                return &other != &subject && other.bound.touches_segment(position, point);
            };
            return std::ranges::none_of(layout_.placed, hides) && !obstacles_.block(position, point);
        });
        return 3 * static_cast<std::size_t>(seen) >= probes.size();
    }

    const Layout& layout_;
    const Obstacles& obstacles_;
    const ArrangementOptions& options_;
    dvec3 centre_, free_point_;
    double radius_;
    std::span<const PlacedItem> subjects_;
};

} // namespace

double furthest_camera(const Layout& layout, const ArrangementOptions& options) {
    const double radius = layout.radius();
    if (options.distance) return options.distance->high + aim_error * radius;
    const glm::dvec2 half = half_view(intrinsics_for(options, options.fov.low));
    const double zoom = (layout.subject_count() < 4 ? zoom_on_few : zoom_on_crowd).high;
    return zoom * (1 + aim_error) * radius * std::max(std::hypot(1.0, 1 / std::min(half.x, half.y)), 1.2) +
           aim_error * radius;
}

std::optional<Pinhole> find_viewpoint(const Layout& layout, const Obstacles& obstacles,
                                      const ArrangementOptions& options, Rng rng) {
    const Search search{layout, obstacles, options};
    std::optional<Pinhole> best;
    double best_score = 0;
    for (int tries = 0; tries < most_cameras && best_score < good_enough; ++tries) {
        const std::optional<Pinhole> camera = search.draw(rng);
        const double score = camera ? search.score(*camera) : 0;
        if (score <= best_score) continue;
        best = camera;
        best_score = score;
    }
    return best;
}

} // namespace angara::engine::arrangement
