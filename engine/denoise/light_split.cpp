#include "denoise/light_split.h"

#include <cmath>

namespace angara::engine {
namespace {

/// A noisy value counts as at most this many times the denoised colour, so that a firefly does not take its
/// neighbours' light for its layer.
constexpr float greatest_ratio = 6;

vec3 finite_light(const vec3& color) { return std::isfinite(mean_component(color)) ? glm::max(color, 0.0f) : vec3{0}; }

vec3 limited_ratio(const vec3& value, const vec3& divisor) {
    return glm::clamp(value / divisor, -greatest_ratio, greatest_ratio);
}

/// What the parts leave of the whole. Rounding, also to half floats, leaves nothing.
Plane<vec3> remainder_of(const Plane<vec3>& whole, const std::vector<Plane<vec3>>& parts, const Grid& grid) {
    return grid.make([&](std::size_t i) {
        vec3 rest = whole[i];
        for (const Plane<vec3>& part : parts) rest -= part[i];
        return glm::max(rest, 0.0f) * glm::step(2e-3f * whole[i], rest);
    });
}

struct FilteredPart {
    Plane<vec3> shares;
    /// Before filtering.
    Plane<float> variances;
    /// 1 in each component that is not black throughout.
    vec3 has_light{0};

    /// Its claim to what the shares lack at a pixel. The last term decides where no part has found any light.
    vec3 claim(std::size_t i) const {
        return shares[i] * (variances[i] / (mean_component(shares[i]) + 1e-6f) + 1e-3f) + 1e-15f * has_light;
    }
};

} // namespace

LightSplitter::LightSplitter(const DenoiseInput& noisy, const ColorPlanes& clean, const Grid& grid, int samples)
    : grid_(grid), samples_(samples) {
    picture_.noisy = grid.make([&](std::size_t i) { return finite_light(color_at(noisy, gpu::CHANNEL_COLOR, i)); });
    picture_.clean = grid.make([&](std::size_t i) { return finite_light({clean[0][i], clean[1][i], clean[2][i]}); });
    divisors_ = grid.make(
        [&](std::size_t i) { return picture_.clean[i] + 0.02f * mean_component(picture_.clean[i]) + 1e-20f; });
    appearances_ = grid.make([&](std::size_t i) {
        const vec3 normal = guide_at(noisy, gpu::GUIDE_NORMAL, i);
        return Appearance{std::isfinite(mean_component(normal)) ? 2.0f * normal : vec3{0},
                          3.0f * glm::sqrt(finite_light(guide_at(noisy, gpu::GUIDE_ALBEDO, i))),
                          1.5f * std::log(mean_component(divisors_[i]))};
    });

    const Plane<float> squares = grid.make([&](std::size_t i) {
        const vec3 ratio = limited_ratio(finite_light(glm::abs(color_at(noisy, gpu::CHANNEL_NOISE, i))), divisors_[i]);
        return mean_component(ratio * ratio);
    });
    color_variances_.resize(grid.size());
    grid.for_each([&](std::size_t i, int x, int y) {
        vec2 sum{0};
        grid.for_window(x, y, 2, [&](std::size_t other, int, int) { sum += vec2{squares[other], 1}; });
        // Twice, since this is an upper bound for the layers, from few values.
        color_variances_[i] = 2 * sum.x / sum.y;
    });
}

std::vector<Plane<vec3>> LightSplitter::split(const Whole& whole, std::vector<Plane<vec3>> parts, bool complete) const {
    const std::size_t wanted = parts.size();
    if (!complete) parts.push_back(remainder_of(whole.noisy, parts, grid_));

    const ShareHints hints{.samples = samples_, .extra_variances = color_variances_, .appearances = appearances_};
    std::vector<FilteredPart> filtered;
    for (const Plane<vec3>& part : parts) {
        FilteredPart& next = filtered.emplace_back();
        next.shares = grid_.make([&](std::size_t i) { return limited_ratio(glm::max(part[i], 0.0f), divisors_[i]); });
        for (const vec3& share : next.shares) next.has_light = glm::max(next.has_light, glm::sign(share));
        next.variances = share_variances(next.shares, grid_, hints);
        next.shares = filter_shares(std::move(next.shares), next.variances, grid_, hints);
        grid_.for_each(
            [&](std::size_t i, int, int) { next.shares[i] = glm::min(next.shares[i], whole.clean[i] / divisors_[i]); });
    }

    grid_.for_each([&](std::size_t i, int, int) {
        vec3 lacking = whole.clean[i] / divisors_[i], claims{1e-30f}, total{1e-30f};
        for (const FilteredPart& part : filtered) {
            lacking -= part.shares[i];
            claims += part.claim(i);
        }
        for (std::size_t k = 0; k < parts.size(); ++k) {
            parts[k][i] = glm::max(filtered[k].shares[i] + lacking * (filtered[k].claim(i) / claims), 0.0f);
            total += parts[k][i];
        }
        for (Plane<vec3>& part : parts) part[i] = part[i] / total * whole.clean[i];
    });
    parts.resize(wanted);
    return parts;
}

} // namespace angara::engine
