#include "arrangement/convex_hull.h"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <new>
#include <string>
#include <unordered_map>

#include <glm/matrix.hpp>
#include <libqhull_r/libqhull_r.h>

#include "arrangement/rng.h"
#include "base/error.h"

namespace angara::engine::arrangement {
namespace {

/// Qhull takes a tenth of a second where all of so many points are vertices.
constexpr std::size_t most_hull_points = 20'000;
constexpr int bound_directions = 128;
constexpr double least_thickness = 1e-3;

template <typename Measure>
dvec3 furthest(std::span<const dvec3> points, const Measure& measure) {
    return *std::ranges::max_element(points, {}, measure);
}

void remove_duplicates(std::vector<dvec3>& points) {
    std::ranges::sort(points, {}, [](const dvec3& point) { return std::array{point.x, point.y, point.z}; });
    points.erase(std::unique(points.begin(), points.end()), points.end());
}

/// Along a long chord, towards the point that is furthest from it, and across both.
dmat3 natural_axes(std::span<const dvec3> points) {
    const dvec3 start = furthest(points, [](const dvec3& point) { return glm::dot(point, point); });
    const dvec3 end = furthest(points, [&](const dvec3& point) { return glm::distance(point, start); });
    const dvec3 along = glm::normalize(end - start);
    const auto beside = [&](const dvec3& point) { return glm::cross(along, point - start); };
    const dvec3 across = beside(furthest(points, [&](const dvec3& point) { return glm::length(beside(point)); }));
    if (glm::length(across) < 1e-9) return frame_around(along);
    return {along, glm::normalize(across), glm::cross(along, glm::normalize(across))};
}

/// The furthest point in each of some directions, which are spread evenly after `to_cube`.
std::vector<dvec3> extreme_points(std::span<const dvec3> points, const dmat3& to_cube) {
    std::vector<dvec3> extremes;
    for (int i = 0; i < bound_directions; ++i) {
        const dvec3 direction = spiral_direction(i, bound_directions) * to_cube;
        extremes.push_back(furthest(points, [&](const dvec3& point) { return glm::dot(point, direction); }));
    }
    remove_duplicates(extremes);
    return extremes;
}

/// Those, and the two ends of each column of a grid, along each axis.
std::vector<dvec3> outer_sample(std::span<const dvec3> points, const dmat3& to_cube) {
    constexpr int side = 48;
    Bounds box;
    for (const dvec3& point : points) box.grow(vec3{to_cube * point});
    std::vector<const dvec3*> ends(3 * side * side * 2);
    for (const dvec3& point : points) {
        const vec3 share = (vec3{to_cube * point} - box.low) / box.size();
        const glm::ivec3 cell = glm::clamp(glm::ivec3{share * float{side}}, 0, side - 1);
        for (int end = 0; end < 6; ++end) {
            const int axis = end / 2;
            const dvec3*& known = ends[(end * side + cell[(axis + 1) % 3]) * side + cell[(axis + 2) % 3]];
            if (known == nullptr || ((to_cube * (point - *known))[axis] > 0) == (end % 2 == 0)) known = &point;
        }
    }
    std::vector<dvec3> sample = extreme_points(points, to_cube);
    for (const dvec3* point : ends) {
        if (point != nullptr) sample.push_back(*point);
    }
    remove_duplicates(sample);
    return sample;
}

void release(qhT* qh) {
    int blocks = 0, bytes = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &blocks, &bytes);
}

ConvexHull run_qhull(std::span<const dvec3> points, const dmat3& to_cube) {
    std::vector<double> coordinates;
    for (const dvec3& point : points) {
        const dvec3 scaled = to_cube * point;
        coordinates.insert(coordinates.end(), {scaled.x, scaled.y, scaled.z});
    }
    // Without a stream, it would print its complaints.
    const std::unique_ptr<FILE, int (*)(FILE*)> messages{fmemopen(nullptr, 1 << 14, "w+"), std::fclose};
    if (!messages) throw std::bad_alloc{};
    const auto memory = std::make_unique<qhT>();
    qh_zero(memory.get(), messages.get());
    const std::unique_ptr<qhT, void (*)(qhT*)> qh{memory.get(), release};
    // QJ moves the points by this much, the same way each time, so that no four lie in a plane.
    std::string command = "qhull QJ1e-7 Pp";
    const int status = qh_new_qhull(qh.get(), 3, static_cast<int>(points.size()), coordinates.data(), False,
                                    command.data(), nullptr, messages.get());
    if (status == qh_ERRmem) throw std::bad_alloc{};
    if (status != 0) fail(ErrorKind::input, "its convex hull cannot be found (Qhull's error {})", status);

    ConvexHull hull;
    const dmat3 from_cube = glm::inverse(to_cube);
    std::unordered_map<const void*, std::uint32_t> numbers;
    // Each list ends with a sentinel.
    for (const vertexT* vertex = qh->vertex_list; vertex->next != nullptr; vertex = vertex->next) {
        numbers.emplace(vertex, hull.vertices.size());
        hull.vertices.push_back(from_cube * dvec3{vertex->point[0], vertex->point[1], vertex->point[2]});
    }
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next)
        numbers.emplace(facet, numbers.size() - hull.vertices.size());
    for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
        ConvexHull::Face& face = hull.faces.emplace_back();
        for (int i = 0; i < 3; ++i) {
            face.corners.at(i) = numbers.at(SETelem_(facet->vertices, i));
            face.neighbours.at(i) = numbers.at(SETelem_(facet->neighbors, i));
        }
        const dvec3 normal = glm::normalize(dvec3{facet->normal[0], facet->normal[1], facet->normal[2]} * to_cube);
        face.plane = {normal, glm::dot(normal, hull.vertices[face.corners[0]])};
    }
    return hull;
}

} // namespace

PointCloud::PointCloud(std::vector<dvec3> points) : points_(std::move(points)) {
    dmat3 axes = natural_axes(points_);
    for (int axis = 0; axis < 3; ++axis) {
        double extent = support(points_, axes[axis]) + support(points_, -axes[axis]);
        if (extent < least_thickness) {
            const dvec3 step = 0.5 * least_thickness * axes[axis];
            for (std::size_t i = 0, count = points_.size(); i < count; ++i) {
                points_.push_back(points_[i] + step);
                points_[i] -= step;
            }
            extent += least_thickness;
        }
        axes[axis] /= extent;
    }
    to_cube_ = glm::transpose(axes);

    if (points_.size() <= 8 * most_hull_points) remove_duplicates(points_);
    if (points_.size() > most_hull_points) {
        hull_ = run_qhull(outer_sample(points_, to_cube_), to_cube_);
    } else {
        hull_ = run_qhull(points_, to_cube_);
        points_ = hull_.vertices;
    }
}

Convex PointCloud::simple_bound() const {
    const ConvexHull inner = hull_.vertices.size() <= bound_directions
                                 ? hull_
                                 : run_qhull(extreme_points(hull_.vertices, to_cube_), to_cube_);
    Convex bound{inner.vertices};
    dvec3 centre{0};
    for (const dvec3& vertex : inner.vertices) centre += vertex / static_cast<double>(inner.vertices.size());
    double growth = 1;
    for (const ConvexHull::Face& face : inner.faces) {
        const Plane& plane = face.plane;
        const double depth = -plane.distance(centre);
        growth = std::max(growth, 1 + (support(points_, plane.normal) - plane.offset) / depth);
        bound.planes.push_back(plane);
    }
    growth *= 1 + 1e-5;
    for (Plane& plane : bound.planes) plane.offset -= (growth - 1) * plane.distance(centre);
    for (dvec3& vertex : bound.vertices) {
        vertex = centre + growth * (vertex - centre);
        bound.radius = std::max(bound.radius, glm::length(vertex));
    }
    return bound;
}

} // namespace angara::engine::arrangement
