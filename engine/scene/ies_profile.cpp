#include "scene/ies_profile.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "shared/lamp_tables.h"

namespace angara::engine {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// Between the angles `index` and `index + 1`.
struct Interval {
    std::size_t index;
    float share;
};

std::optional<Interval> find_interval(const std::vector<float>& angles, float angle) {
    if (!(angle >= angles.front() - PROFILE_ANGLE_SLACK && angle <= angles.back() + PROFILE_ANGLE_SLACK))
        return std::nullopt;
    const auto above = std::upper_bound(angles.begin() + 1, angles.end() - 1, angle), below = above - 1;
    const float share = (angle - *below) / std::max(*above - *below, 1e-30f);
    return Interval{static_cast<std::size_t>(below - angles.begin()), std::clamp(share, 0.0f, 1.0f)};
}

float candela_at(const IesProfile& profile, std::size_t longitude, std::size_t polar) {
    return profile.candela[longitude * profile.polar_angles.size() + polar];
}

/// The integral along one meridian of the candela times the sine of the polar angle.
double meridian_integral(const IesProfile& profile, std::size_t longitude) {
    double sum = 0;
    for (std::size_t i = 0; i + 1 < profile.polar_angles.size(); ++i) {
        const double low = profile.polar_angles[i], high = profile.polar_angles[i + 1];
        if (high == low) continue;
        const double mean_cosine = (std::sin(high) - std::sin(low)) / (high - low);
        sum += candela_at(profile, longitude, i) * (std::cos(low) - mean_cosine) +
               candela_at(profile, longitude, i + 1) * (mean_cosine - std::cos(high));
    }
    return sum;
}

} // namespace

float candela_towards(const IesProfile& profile, const vec3& direction) {
    const float x = glm::dot(direction, profile.meridian), y = glm::dot(direction, profile.east);
    float longitude = std::atan2(y, x);
    if (longitude < profile.longitudes.front() - PROFILE_ANGLE_SLACK) longitude += 2 * pi;
    const auto around = find_interval(profile.longitudes, longitude);
    const auto down =
        find_interval(profile.polar_angles, std::atan2(std::hypot(x, y), glm::dot(direction, profile.pole)));
    if (!around || !down) return 0;
    const auto on_meridian = [&](std::size_t i) {
        return glm::mix(candela_at(profile, i, down->index), candela_at(profile, i, down->index + 1), down->share);
    };
    return glm::mix(on_meridian(around->index), on_meridian(around->index + 1), around->share);
}

double lumens_of(const IesProfile& profile) {
    double sum = 0;
    for (std::size_t i = 0; i + 1 < profile.longitudes.size(); ++i) {
        const double width = profile.longitudes[i + 1] - profile.longitudes[i];
        sum += 0.5 * width * (meridian_integral(profile, i) + meridian_integral(profile, i + 1));
    }
    return sum;
}

void find_extent(IesProfile& profile) {
    profile.peak = std::ranges::max(profile.candela);
    // Types A and B light only the half of space that -Z points into.
    profile.beam_angle = 0.5f * pi;
    if (profile.pole != vec3{0, 0, -1}) return;
    const std::size_t count = profile.polar_angles.size();
    std::size_t last_lit = 0;
    for (std::size_t i = 0; i < profile.candela.size(); ++i) {
        if (profile.candela[i] > 0) last_lit = std::max(last_lit, i % count);
    }
    profile.beam_angle = profile.polar_angles[std::min(last_lit + 1, count - 1)];
}

} // namespace angara::engine
