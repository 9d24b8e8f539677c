// An a-trous filter (Dammertz et al. 2010) that tracks its variance (Schied et al. 2017). It takes neighbours in
// opposite pairs, whose mean is right on any slope and along any straight edge. A pair counts as far as noise explains
// how such pairs differ from the pixels between them, over a patch.
#include "denoise/share_filter.h"

#include <array>

#include <tbb/parallel_for_each.h>

namespace angara::engine {
namespace {

using glm::ivec2;

const std::array<ivec2, 4> directions{{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}};
constexpr std::array<int, 4> strides{1, 2, 4, 8};
constexpr int patch_radius = 2;
/// How fast a pair's weight falls with its squared difference in variances, and the most that one pixel adds to that.
constexpr float strictness = 0.9f, greatest_difference = 50;
/// The same for the pixel's own difference, which keeps one that is unlike all of its patch, as on an edge.
constexpr float own_strictness = 0.25f;
/// The least of four noisy estimates of a variance is too low.
constexpr float variance_margin = 2;
/// A step's variance is reckoned as if its inputs were independent, which the steps before it have undone.
constexpr float correlation_margin = 1.3f;
/// A pixel with a smaller weight counts as no noisier than one with this.
constexpr float least_weight = 0.05f;
constexpr float tiny = 1e-12f;

/// About exp(-distance), but 0 from 8 on, so that nothing leaks across an edge.
float falloff(float distance) {
    float value = std::max(1 - distance / 8, 0.0f);
    for (int i = 0; i < 3; ++i) value *= value;
    return value;
}

template <typename Share>
float mean_square(const Share& value) {
    return mean_component(value * value);
}

float weight_at(const ShareHints& hints, std::size_t pixel) { return hints.weights.empty() ? 1 : hints.weights[pixel]; }

float likeness(const ShareHints& hints, std::size_t first, std::size_t second) {
    if (hints.appearances.empty()) return 1;
    const Appearance &a = hints.appearances[first], &b = hints.appearances[second];
    const vec3 normal = a.normal - b.normal, albedo = a.albedo - b.albedo;
    const float brightness = a.brightness - b.brightness;
    return falloff(dot(normal, normal) + dot(albedo, albedo) + brightness * brightness);
}

/// Weighted means of a value over the patch around each pixel.
class PatchMeans {
public:
    explicit PatchMeans(const Grid& grid) : grid_(grid), terms_(grid.size()), row_sums_(grid.size()) {}

    void set(std::size_t pixel, float value, float weight) { terms_[pixel] = {value * weight, weight}; }

    /// For each pixel, between setting them all and reading any.
    void sum_row(int x, int y) {
        vec2 sum{0};
        for (int column = std::max(x - patch_radius, 0); column <= std::min(x + patch_radius, grid_.width - 1);
             ++column)
            sum += terms_[grid_.index(column, y)];
        row_sums_[grid_.index(x, y)] = sum;
    }

    float at(int x, int y, float without_weight) const {
        vec2 sum{0};
        for (int row = std::max(y - patch_radius, 0); row <= std::min(y + patch_radius, grid_.height - 1); ++row)
            sum += row_sums_[grid_.index(x, row)];
        return sum.y > 0 ? sum.x / sum.y : without_weight;
    }

private:
    Grid grid_;
    Plane<vec2> terms_, row_sums_;
};

/// The variance of a mean of samples that are each 0 or 1. Stratified samples have less, and detail that stands above
/// it is no noise.
template <typename Share>
float counting_variance(const Plane<Share>& shares, const Grid& grid, const ShareHints& hints, int x, int y) {
    Share sum{0};
    float total = tiny;
    grid.for_window(x, y, 1, [&](std::size_t other, int, int) {
        sum += weight_at(hints, other) * shares[other];
        total += weight_at(hints, other);
    });
    const Share mean = glm::clamp(sum / total, 0.0f, 1.0f);
    // The second term allows for a share too small for any sample nearby to have found it.
    return (mean_component(mean * (1.0f - mean)) + 0.25f / hints.samples) / hints.samples;
}

/// A weighted mean of shares, and its variance.
template <typename Share>
struct Average {
    void add(const Share& share, float variance, float weight) {
        sum += weight * share;
        variance_sum += weight * weight * variance;
        total += weight;
    }
    Share mean() const { return sum / total; }
    float variance() const { return variance_sum / total / total; }

    Share sum{0};
    float variance_sum = 0, total = 0;
};

/// Pixels side by side.
struct Run {
    int y, first, end;
};

/// The patches of all pixels that have noise.
std::vector<Run> runs_near_noise(const Plane<float>& variances, const Grid& grid) {
    PatchMeans nearby{grid};
    grid.for_each([&](std::size_t i, int, int) { nearby.set(i, 1, variances[i] > 0 ? 1 : 0); });
    grid.for_each([&](std::size_t, int x, int y) { nearby.sum_row(x, y); });
    std::vector<Run> runs;
    for (int y = 0; y < grid.height; ++y) {
        for (int x = 0; x < grid.width; ++x) {
            if (nearby.at(x, y, 0) == 0) continue;
            if (runs.empty() || runs.back().y != y || runs.back().end != x) runs.push_back({y, x, x});
            ++runs.back().end;
        }
    }
    return runs;
}

template <typename Share>
class ShareFilter {
public:
    ShareFilter(Plane<Share> shares, Plane<float> variances, const Grid& grid, const ShareHints& hints)
        : grid_(grid), hints_(hints), shares_(std::move(shares)), variances_(std::move(variances)), pairs_(grid.size()),
          averages_(grid.size()), differences_(grid), needed_(runs_near_noise(variances_, grid)) {}

    void filter_at(int stride) {
        for_each_needed([&](std::size_t i, int, int) {
            averages_[i] = {};
            averages_[i].add(shares_[i], variances_[i], std::max(weight_at(hints_, i), 1e-6f));
        });
        for (const ivec2 direction : directions) add_pairs(direction * stride);
        for_each_needed([&](std::size_t i, int, int) {
            if (variances_[i] == 0) return;
            shares_[i] = averages_[i].mean();
            variances_[i] = correlation_margin * averages_[i].variance();
        });
    }

    Plane<Share> take() { return std::move(shares_); }

private:
    /// Most of a picture usually has no noise in this share.
    template <typename Visit>
    void for_each_needed(const Visit& visit) const {
        tbb::parallel_for_each(needed_, [&](const Run& run) {
            for (int x = run.first; x < run.end; ++x) visit(grid_.index(x, run.y), x, run.y);
        });
    }

    /// Between a pixel and its pair: squared, in variances.
    float difference_at(std::size_t i) const {
        return mean_square(pairs_[i].mean() - shares_[i]) / (variances_[i] + pairs_[i].variance() + tiny);
    }

    void add_pairs(ivec2 offset) {
        for_each_needed([&](std::size_t i, int x, int y) {
            Average<Share> pair;
            for (const ivec2 at : {ivec2{x, y} + offset, ivec2{x, y} - offset}) {
                if (!grid_.contains(at.x, at.y)) continue;
                const std::size_t other = grid_.index(at.x, at.y);
                pair.add(shares_[other], variances_[other], weight_at(hints_, other) * likeness(hints_, i, other));
            }
            if (pair.total < 1e-6f) {
                pairs_[i] = {};
                return differences_.set(i, 0, 0);
            }
            pairs_[i] = pair;
            differences_.set(i, std::min(difference_at(i), greatest_difference), weight_at(hints_, i) * pair.total);
        });
        for_each_needed([&](std::size_t, int x, int y) { differences_.sum_row(x, y); });
        for_each_needed([&](std::size_t i, int x, int y) {
            const Average<Share>& pair = pairs_[i];
            if (variances_[i] == 0 || pair.total == 0) return;
            const float own = own_strictness * weight_at(hints_, i) * difference_at(i);
            const float distance = std::max(strictness * differences_.at(x, y, 0), own);
            averages_[i].add(pair.mean(), pair.variance(), pair.total * falloff(distance));
        });
    }

    Grid grid_;
    ShareHints hints_;
    Plane<Share> shares_;
    Plane<float> variances_;
    Plane<Average<Share>> pairs_, averages_;
    PatchMeans differences_;
    std::vector<Run> needed_;
};

} // namespace

template <typename Share>
Plane<float> share_variances(const Plane<Share>& shares, const Grid& grid, const ShareHints& hints) {
    Plane<float> variances(grid.size());
    if (std::ranges::adjacent_find(shares, std::not_equal_to{}) == shares.end()) return variances;
    grid.for_each([&](std::size_t i, int x, int y) {
        const float extra = hints.extra_variances.empty() ? 0 : hints.extra_variances[i];
        variances[i] = counting_variance(shares, grid, hints, x, y) + extra;
    });

    // Noise bends the values in every direction, and an edge or a line does not bend them along itself.
    PatchMeans bends{grid};
    for (const ivec2 step : directions) {
        grid.for_each([&](std::size_t i, int x, int y) {
            if (!grid.contains(x + step.x, y + step.y) || !grid.contains(x - step.x, y - step.y))
                return bends.set(i, 0, 0);
            const std::size_t a = grid.index(x + step.x, y + step.y), b = grid.index(x - step.x, y - step.y);
            // A second difference has six times the variance of its terms.
            bends.set(i, mean_square(shares[a] + shares[b] - 2.0f * shares[i]) / 6,
                      std::min({weight_at(hints, i), weight_at(hints, a), weight_at(hints, b)}));
        });
        grid.for_each([&](std::size_t, int x, int y) { bends.sum_row(x, y); });
        grid.for_each([&](std::size_t i, int x, int y) {
            variances[i] = std::min(variances[i], variance_margin * bends.at(x, y, variances[i]));
        });
    }
    grid.for_each([&](std::size_t i, int, int) { variances[i] /= std::max(weight_at(hints, i), least_weight); });
    return variances;
}

template <typename Share>
Plane<Share> filter_shares(Plane<Share> shares, Plane<float> variances, const Grid& grid, const ShareHints& hints) {
    if (std::ranges::all_of(variances, [](float variance) { return variance == 0; })) return shares;
    ShareFilter<Share> filter{std::move(shares), std::move(variances), grid, hints};
    for (const int stride : strides) filter.filter_at(stride);
    return filter.take();
}

template Plane<float> share_variances(const Plane<float>&, const Grid&, const ShareHints&);
template Plane<float> share_variances(const Plane<vec3>&, const Grid&, const ShareHints&);
template Plane<float> filter_shares(Plane<float>, Plane<float>, const Grid&, const ShareHints&);
template Plane<vec3> filter_shares(Plane<vec3>, Plane<float>, const Grid&, const ShareHints&);

} // namespace angara::engine
