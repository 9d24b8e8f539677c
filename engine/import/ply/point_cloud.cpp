#include "import/ply/point_cloud.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include "import/classic_material.h"
#include "import/repair.h"

namespace angara::engine::ply {
namespace {

/// Spheres of this share of the distance to that many neighbours close the gaps of a grid. Where points lie at random
/// on a surface, they cover all but exp(-8 * 0.7²), or 2%.
constexpr std::size_t neighbours = 8;
constexpr float radius_per_distance = 0.7f;

/// To the farthest of the nearest points that lie elsewhere; 0 without any.
float neighbour_distance(const vec3& point, std::span<const vec3> points) {
    std::array<float, neighbours> nearest{};
    nearest.fill(HUGE_VALF);
    for (const vec3& other : points) {
        const float distance2 = glm::dot(other - point, other - point);
        if (!(distance2 < nearest.back() && distance2 > 0)) continue;
        nearest.back() = distance2;
        std::ranges::sort(nearest);
    }
    const auto found = std::ranges::find(nearest, HUGE_VALF) - nearest.begin();
    // So few points are no surface, and each should be seen by itself.
    if (found < std::ssize(nearest)) return found > 0 ? 0.25f * std::sqrt(nearest[0]) : 0;
    return std::sqrt(nearest.back());
}

/// From the median over a few of the points, which outliers do not change.
float closing_radius(std::span<const vec3> points) {
    constexpr float for_one_point = 0.5f;
    std::vector<float> distances(std::min<std::size_t>(points.size(), 101));
    tbb::parallel_for(std::size_t{0}, distances.size(), [&](std::size_t i) {
        // Steps of the golden ratio fall in line with no rows of a scan.
        const double place = glm::fract(0.6180339887 * static_cast<double>(i)) * static_cast<double>(points.size());
        distances[i] = neighbour_distance(points[static_cast<std::size_t>(place)], points);
    });
    std::erase(distances, 0.0f);
    if (distances.empty()) return for_one_point;
    std::ranges::sort(distances);
    return radius_per_distance * distances[distances.size() / 2];
}

/// Gives no radius to each sphere that repeats an earlier one. A depth camera puts all that it could not measure at one
/// place, and a ray would have to test every one of those.
void hide_repeats(Geometry& cloud) {
    // By their bits, since a position may be NaN. The last word is the sphere's index.
    std::vector<std::array<std::uint32_t, 5>> spheres(cloud.positions.size());
    for (std::uint32_t i = 0; i < spheres.size(); ++i) {
        const glm::uvec4 bits = glm::floatBitsToUint(vec4{cloud.positions[i], cloud.radii[i]});
        spheres[i] = {bits.x, bits.y, bits.z, bits.w, i};
    }
    tbb::parallel_sort(spheres);
    for (std::size_t i = 1; i < spheres.size(); ++i) {
        if (std::equal(spheres[i].begin(), spheres[i].end() - 1, spheres[i - 1].begin()))
            cloud.radii[spheres[i].back()] = 0;
    }
}

/// Gives all spheres that show the radius that closes their surface.
void close_gaps(Geometry& cloud, const Log& log) {
    std::vector<vec3> shown;
    for (std::size_t i = 0; i < cloud.radii.size(); ++i) {
        if (cloud.radii[i] > 0) shown.push_back(cloud.positions[i]);
    }
    const float radius = closing_radius(shown);
    std::ranges::replace_if(
        cloud.radii, [](float own) { return own > 0; }, radius);
    log.print(LogLevel::notice, "Showing {} points as spheres of radius {:.3g}; --point-radius sets another",
              shown.size(), radius);
}

} // namespace

Geometry build_point_cloud(PolygonMesh mesh, SourceFile& source) {
    Geometry cloud{.positions = {mesh.positions.begin(), mesh.positions.end()},
                   .attributes = std::move(mesh.attributes)};
    for (const vec2& uv : mesh.uvs) cloud.uvs[0].push_back(flip_v(uv));
    for (const vec3& color : mesh.colors) cloud.colors.emplace_back(decode_srgb(color), 1);

    const auto own = cloud.attributes.extract("radius");
    const std::optional<double> asked = source.options().point_radius;
    const bool has_radii = !asked && own && own.mapped().width == 1 && std::ranges::max(own.mapped().values) > 0;
    cloud.radii.assign(cloud.positions.size(), static_cast<float>(asked.value_or(1)));
    if (has_radii)
        std::ranges::transform(own.mapped().values, cloud.radii.begin(), [](float r) { return std::max(r, 0.0f); });
    hide_repeats(cloud);
    if (!asked && !has_radii) close_gaps(cloud, source.options().log);
    if (cloud.attributes.contains("f_dc_0")) source.ignore("the shapes and colours of Gaussian splats");
    repair(cloud);
    return cloud;
}

} // namespace angara::engine::ply
