#include "denoise/tuning.h"

namespace angara::engine {

gpu::DenoiseTuning default_denoise_tuning() {
    return {
        // radius, spacing, screen, features, color, ridge, pilot_ridge, handicap
        .bandwidths = {{1, 1, 1, 1, 0.5, 1, 3, 0},
                       {3, 1, 2, 1, 0.3, 1, 3, 0},
                       {5, 1, 2, 1, 0.2, 1, 3, 0},
                       {9, 2, 2, 1, 0.15, 1, 3, 0},
                       {16, 4, 2, 1, 0.1, 1, 3, 0},
                       {7, 1, 2, 1, 0.2, 1, 10, 0}},
        .prefilter = {4, 4, 4, 4, 1},
        .albedo_offset = 0.05,
        .albedo_power = 0.9,
        .outlier_deviations = 4,
        .outlier_ratio = 2,
        .variance_screen = 0.25,
        .variance_features = 1,
        .variance_own = 1.5,
        .pilot_screen = 0.08,
        .pilot_features = 2,
        .pilot_color = 2,
        .pilot_forgiven = 1,
        .pilot_middle = 1,
        .rank_threshold = 0.5,
        .dropped_ridge = 0.1,
        .metric = {2, 30, 2, 1},
        .curvature = 0.3,
        .metric_power = 0.1,
        .ridge = {1, 0.05, 1, 1},
        .range_ridge = 0.3,
        .noise_ridge = 0.3,
        .ridge_power = 0.8,
        .color_tolerance = 0.003,
        .noise_tolerance = 0.1,
        .noise_power = 0.1,
        .residual_power = 0.5,
        .support_power = 0.2,
        .error_screen = 0.03,
        .error_features = 0.5,
        .error_color = 3,
        .error_discount = 0.5,
        .variance_scale = 1,
        .blend_ridge = 0.02,
        .final_color = 0.2,
        .final_share = 0.6,
        .final_limit = 3,
        .energy_screen = 1,
        .energy_brightness = 0.5,
        .energy_noise = 1e-4,
    };
}

} // namespace angara::engine
