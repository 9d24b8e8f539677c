#include "denoise/tuning.h"

namespace angara::engine {

// Found by descent on the error of the scenes in docs/performance.md, at 4, 16 and 1,024 samples: the error
// of that page, and one that punishes specks and dark blotches, which the first overlooks.
gpu::DenoiseTuning default_denoise_tuning() {
    return {
        // radius, spacing, screen, features, color, ridge, pilot_ridge, handicap
        .bandwidths = {{1, 1, 0.027, 0.16, 0.14, 0.0017, 0.4, -0.11},
                       {3, 1, 0.048, 0.31, 0.15, 0.0025, 6.4, -0.11},
                       {6, 2, 0.043, 0.57, 0.18, 0.0037, 100, -0.11},
                       {10, 4, 0.038, 1.1, 0.25, 0.0054, 1700, -0.11},
                       {20, 4, 0.034, 2, 0.31, 0.008, 10000, -0.12},
                       {5, 1, 0.29, 1.3, 13, 0.11, 3.6, 0}},
        .prefilter = {3.4, 3.5, 3, 12, 1.3},
        .albedo_offset = 0.005,
        .outlier_deviations = 4.7,
        .outlier_ratio = 1.1,
        .variance_screen = 0.22,
        .variance_features = 2.5,
        .variance_own = 4.8,
        .sparse_share = 0.59,
        .sparse_noise = 1,
        .pilot_screen = 0.36,
        .pilot_features = 0.33,
        .pilot_color = 0.57,
        .pilot_forgiven = 1.5,
        .pilot_middle = 0.064,
        .rank_threshold = 0.1,
        .dropped_ridge = 0.002,
        .metric = {1.4, 8.8, 13, 6.1},
        .curvature = 0.019,
        .metric_power = 0.28,
        .ridge = {0.044, 0.00063, 7.5, 0.74},
        .range_ridge = 0.036,
        .noise_ridge = 15,
        .ridge_power = 1.5,
        .color_tolerance = 0.005,
        .noise_tolerance = 0.043,
        .noise_discount = 3.5,
        .residual_power = 0.36,
        .support_power = 0.84,
        .error_screen = 0.0033,
        .error_features = 0.46,
        .error_color = 3.2,
        .error_discount = 0.12,
        .variance_scale = 1.2,
        .blend_ridge = 0.013,
        .final_color = 0.29,
        .final_share = 0.63,
        .final_limit = 10,
        .energy_limit = 4,
        .energy_screen = 0.47,
        .energy_brightness = 1.6,
        .energy_noise = 8.6e-5,
    };
}

} // namespace angara::engine
