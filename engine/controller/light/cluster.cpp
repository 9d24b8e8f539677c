#include "controller/light/cluster.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "controller/arena.h"

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

bool is_double_sided(const Cluster& cluster) { return (cluster.flags & CLUSTER_DOUBLE_SIDED) != 0; }

/// The greatest height of `point` over the plane of one of a cluster's emitters.
float height_over(const Cluster& cluster, const vec3& point) {
    const vec3 offset = point - cluster.bounds.centre();
    const float signed_along = glm::dot(cluster.axis, offset);
    const float along = is_double_sided(cluster) ? std::abs(signed_along) : signed_along;
    if (cluster.spread == 0) return cluster.height + along;
    const float distance = glm::length(offset), cosine = std::cos(cluster.spread);
    if (along >= distance * cosine) return cluster.height + distance;
    return cluster.height + along * cosine + glm::length(glm::cross(cluster.axis, offset)) * std::sin(cluster.spread);
}

/// Gives `merged` the narrowest cone around two others.
void enclose_cones(const Cluster& wide, const Cluster& narrow, Cluster& merged) {
    merged.axis = wide.axis;
    merged.spread = wide.spread;
    if (wide.spread >= pi) return;

    const bool flip = is_double_sided(merged) && glm::dot(wide.axis, narrow.axis) < 0;
    const vec3 other = flip ? -narrow.axis : narrow.axis;
    const vec3 pivot = glm::cross(wide.axis, other);
    const float sine = glm::length(pivot), between = std::atan2(sine, glm::dot(wide.axis, other));
    if (between + narrow.spread <= wide.spread) return;

    const float spread = 0.5f * (wide.spread + between + narrow.spread);
    // Between axes that are nearly the same or opposite, the way to turn is lost in rounding.
    if (spread >= pi || sine < 1e-4f) {
        merged.spread = std::min(between + narrow.spread, pi);
        return;
    }
    const float turn = spread - wide.spread;
    merged.axis = glm::normalize(wide.axis * std::cos(turn) + glm::cross(pivot / sine, wide.axis) * std::sin(turn));
    merged.spread = spread;
}

/// The light of spots thins out as it spreads over a wider cone.
float intensity_within(const Cluster& cluster, float spread) {
    if ((cluster.flags & CLUSTER_BEAM) == 0) return cluster.intensity;
    const float ratio = std::sin(0.5f * cluster.spread) / std::sin(0.5f * spread);
    return cluster.intensity * ratio * ratio;
}

} // namespace

Cluster merge(const Cluster& a, const Cluster& b) {
    Cluster merged{a.bounds};
    merged.bounds.grow(b.bounds);
    merged.flags = ((a.flags | b.flags) & (CLUSTER_DOUBLE_SIDED | CLUSTER_SHAPES)) | (a.flags & b.flags & CLUSTER_BEAM);
    merged.height = std::max(height_over(a, merged.bounds.centre()), height_over(b, merged.bounds.centre()));
    const bool a_is_wider = a.spread >= b.spread;
    enclose_cones(a_is_wider ? a : b, a_is_wider ? b : a, merged);
    merged.intensity = intensity_within(a, merged.spread) + intensity_within(b, merged.spread);
    return merged;
}

gpu::LightCluster pack(const Cluster& cluster) {
    const vec3 centre = cluster.bounds.centre();
    const vec3 half_size = glm::max(cluster.bounds.high - centre, centre - cluster.bounds.low);
    return {pack(centre, cluster.intensity), pack(half_size, cluster.height),
            pack(cluster.axis, std::cos(cluster.spread))};
}

} // namespace angara::engine
