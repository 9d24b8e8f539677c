#include "arrangement/stable_poses.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "arrangement/rng.h"

namespace angara::engine::arrangement {
namespace {

using Face = ConvexHull::Face;

constexpr int most_poses = 96;

// Van Oosterom and Strackee 1983.
double solid_angle(const ConvexHull& hull, const Face& face, const dvec3& from) {
    const auto towards = [&](int i) { return glm::normalize(hull.vertices[face.corners.at(i)] - from); };
    const dvec3 a = towards(0), b = towards(1), c = towards(2);
    return 2 *
           std::atan2(std::abs(glm::dot(a, glm::cross(b, c))), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
}

/// The neighbour across the edge that the centre of mass overhangs most; nothing for a stable face.
std::optional<std::uint32_t> topples_to(const ConvexHull& hull, const Face& face, const dvec3& centre) {
    std::optional<std::uint32_t> next;
    double most = 0;
    for (int i = 0; i < 3; ++i) {
        const auto corner = [&](int step) { return hull.vertices[face.corners.at((i + step) % 3)]; };
        const dvec3 across = glm::normalize(glm::cross(corner(2) - corner(1), face.plane.normal));
        const dvec3 outwards = glm::dot(across, corner(0) - corner(1)) > 0 ? -across : across;
        const double overhang = glm::dot(outwards, centre - corner(1));
        const bool is_lower = hull.faces[face.neighbours.at(i)].plane.distance(centre) > face.plane.distance(centre);
        if (overhang > most && is_lower) {
            most = overhang;
            next = face.neighbours.at(i);
        }
    }
    return next;
}

/// From the highest centre of mass to the lowest.
std::vector<StablePose> resting_faces(const ConvexHull& hull, const dvec3& centre) {
    std::vector<std::uint32_t> order(hull.faces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return hull.faces[i].plane.distance(centre); });
    std::vector<double> arriving(order.size());
    std::vector<StablePose> poses;
    for (const std::uint32_t i : order) {
        const Face& face = hull.faces[i];
        const double probability = arriving[i] + solid_angle(hull, face, centre) / (4 * pi);
        if (const std::optional<std::uint32_t> next = topples_to(hull, face, centre)) {
            arriving[*next] += probability;
        } else {
            poses.push_back({face.plane.normal, face.plane.offset, probability});
        }
    }
    return poses;
}

/// Systematic resampling: each pose is kept as often as its probability says.
std::vector<StablePose> resampled(const std::vector<StablePose>& poses) {
    std::vector<StablePose> kept;
    double sum = 0.5;
    for (const StablePose& pose : poses) {
        const double before = std::floor(sum);
        sum += pose.probability * most_poses;
        if (sum >= before + 1) kept.push_back({pose.down, pose.depth, (std::floor(sum) - before) / most_poses});
    }
    return kept;
}

/// Whether a tilt of 15 degrees lowers the centre of mass by more than the facets of a round body would.
bool is_precarious(const ConvexHull& hull, const StablePose& pose, const dvec3& centre) {
    constexpr int tilts = 16;
    const double height = pose.depth - glm::dot(pose.down, centre);
    const dmat3 frame = frame_around(pose.down);
    for (int i = 0; i < tilts; ++i) {
        const dvec3 down = frame * yaw(2 * pi * i / tilts) * dvec3{std::sin(pi / 12), std::cos(pi / 12), 0};
        if (support(hull.vertices, down) - glm::dot(down, centre) < 0.99 * height) return true;
    }
    return false;
}

} // namespace

std::vector<StablePose> stable_poses(const PointCloud& cloud, const dvec3& centre_of_mass) {
    std::vector<StablePose> poses = resting_faces(cloud.hull(), centre_of_mass);
    const StablePose lowest = poses.back();
    if (poses.size() > most_poses) poses = resampled(poses);
    std::erase_if(poses, [&](const StablePose& pose) { return is_precarious(cloud.hull(), pose, centre_of_mass); });
    if (poses.empty()) poses = {{lowest.down}};
    double sum = 0;
    for (const StablePose& pose : poses) sum += pose.probability;
    for (StablePose& pose : poses) {
        pose.probability /= sum;
        pose.depth = support(cloud.outer_points(), pose.down);
    }
    return poses;
}

} // namespace angara::engine::arrangement
