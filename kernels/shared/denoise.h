// The regression denoiser's memory and constants. docs/internals/light-transport.md tells the method.
#pragma once

#include "shared/types.h"

/// A work-group covers a patch of this many pixels.
#define DENOISE_GROUP_WIDTH 16
#define DENOISE_GROUP_HEIGHT 8
#define DENOISE_GROUP_SIZE (DENOISE_GROUP_WIDTH * DENOISE_GROUP_HEIGHT)

/// Square blocks of pixels share a transform, which is made from the block and an apron around it.
#define DENOISE_BLOCK 8
#define DENOISE_APRON 4

/// Normal, nearness, albedo, shadow, emission, x and y.
#define FEATURE_COUNT 11
/// The global bandwidths that are tried. The final pass is one more.
#define BANDWIDTH_COUNT 5

// How far each step looks, in pixels.
#define GUIDE_SEARCH_RADIUS 2
#define PILOT_SEARCH_RADIUS 4
#define PATCH_RADIUS 1
#define OUTLIER_RADIUS 2
#define VARIANCE_RADIUS 3
/// Where light is rare, the variance is sought this many times further.
#define SPARSE_STRIDE 4
#define ERROR_RADIUS 8
/// In blocks.
#define USUAL_LOSS_RADIUS 2
#define ENERGY_RADIUS 4

SHARED_BEGIN

/// What the renderer averages for each half of the guide rays.
enum {
    GUIDE_NORMAL = 0,
    GUIDE_ALBEDO = 3,
    GUIDE_NEARNESS = 6, ///< one over the length of the way to the surface
    GUIDE_EMISSION,
    GUIDE_ARRIVED, ///< direct light, and what it would be with nothing in the way
    GUIDE_UNSHADOWED,
    GUIDE_CHANNELS
};

/// Planes of floats: the image's channels.
enum {
    CHANNEL_COLOR = 0,
    CHANNEL_ALPHA = 3,
    CHANNEL_NOISE, ///< the colour's halves are the colour plus and minus this
    CHANNEL_GUIDES = CHANNEL_NOISE + 3,
    CHANNEL_COUNT = CHANNEL_GUIDES + 2 * GUIDE_CHANNELS
};

/// The guides that are prefiltered, each as one signal.
enum { SIGNAL_NORMAL, SIGNAL_ALBEDO, SIGNAL_NEARNESS, SIGNAL_EMISSION, SIGNAL_SHADOW, SIGNAL_COUNT };

/// An intercept, and three vectors of slopes for each channel.
#define MODEL_PLANES 10

/// Planes of float4. Where they hold a colour or a signal, w is its variance, summed over the components.
enum {
    PLANE_GEOMETRY,                      ///< normal, nearness
    PLANE_SURFACE,                       ///< albedo, shadow
    PLANE_LIGHT,                         ///< emission, the pixel's weight, 0, the emission's variance
    PLANE_VARIANCES,                     ///< of normal, nearness, albedo and shadow
    PLANE_MODULATION,                    ///< what the colour was divided by
    PLANE_HALVES,                        ///< of the colour
    PLANE_PILOTS = PLANE_HALVES + 2,     ///< each half after non-local means
    PLANE_CANDIDATES = PLANE_PILOTS + 2, ///< what each bandwidth adds to the colour; w: its covariance with the noise
    PLANE_ESTIMATE = PLANE_CANDIDATES + BANDWIDTH_COUNT, ///< their best blend
    PLANE_CHOICE, ///< the blend's bandwidth, the colour's share in it, and how noisy the neighbourhood is, from 0 to 1
    PLANE_RESULT,
    PLANE_MODELS,
    PLANE_COUNT = PLANE_MODELS + 2 * MODEL_PLANES,

    // Before the first model is fitted, its planes hold pairs of halves.
    PLANE_SIGNALS = PLANE_MODELS,
    PLANE_FILTERED_SIGNALS = PLANE_SIGNALS + 2 * SIGNAL_COUNT,
    PLANE_DEMODULATED = PLANE_CANDIDATES,
    PLANE_TRIMMED = PLANE_DEMODULATED + 2,
};

/// Planes of floats with one value for each block.
enum {
    BLOCK_RANK,
    BLOCK_MEAN,                                                     ///< of each feature
    BLOCK_RANGE = BLOCK_MEAN + FEATURE_COUNT,                       ///< its greatest distance from the mean
    BLOCK_TRANSFORM = BLOCK_RANGE + FEATURE_COUNT,                  ///< principal directions, the widest first
    BLOCK_METRIC = BLOCK_TRANSFORM + FEATURE_COUNT * FEATURE_COUNT, ///< each feature's inverse squared bandwidth
    BLOCK_RIDGE = BLOCK_METRIC + FEATURE_COUNT,                     ///< the cost of each feature's slope
    BLOCK_LOST = BLOCK_RIDGE + FEATURE_COUNT,                       ///< the light that filtering took
    BLOCK_SHARE = BLOCK_LOST + 3,                                   ///< the block's claim to such light
    BLOCK_BRIGHTNESS = BLOCK_SHARE + 3,
    BLOCK_LOSS,     ///< the lost light over the result's; negative where no pixel takes part
    BLOCK_RETURNED, ///< the part of the lost light that is given back
    BLOCK_PLANE_COUNT
};

/// One regression over the whole image.
typedef struct {
    /// Of a window, and between the centres of windows, in pixels. `spacing` divides DENOISE_BLOCK.
    int radius, spacing;
    /// How fast weights fall with distance on the screen, in the features, and in the pilot.
    float screen, features, color;
    /// The cost of slopes along the features, and along the pilot.
    float ridge, pilot_ridge;
    /// Added to the estimate of its error, in units of twice the noise's variance.
    float handicap;
} Bandwidth;

/// A value for each kind of feature.
typedef struct {
    float normal, nearness, albedo, shadow;
} FeatureWeights;

/// None has a unit, so a brighter or larger scene is filtered in the same way.
typedef struct {
    Bandwidth bandwidths[BANDWIDTH_COUNT + 1];
    /// How fast non-local means' weights fall, for each guide.
    float prefilter[SIGNAL_COUNT];
    /// The colour is divided by the albedo plus this.
    float albedo_offset;
    /// An outlier is this many deviations above its neighbours, and this many times its other half.
    float outlier_deviations, outlier_ratio;
    /// For smoothing the variance: the falloff on the screen and in the features, and the pixel's own weight.
    float variance_screen, variance_features, variance_own;
    /// The share of the wider neighbourhood's variance that a pixel has at least, and the noise at which it gets half.
    float sparse_share, sparse_noise;
    /// The pilot's falloffs, how much of the noise's expected distance is forgiven, and the weight of a patch's middle.
    float pilot_screen, pilot_features, pilot_color, pilot_forgiven, pilot_middle;
    /// A direction is kept where its variance is this many times the features' noise; the cost of slopes along others.
    float rank_threshold, dropped_ridge;
    /// Inverse squared bandwidths: fixed ones, those from curvature, and how they grow as the noise falls.
    FeatureWeights metric;
    float curvature, metric_power;
    /// The cost of slopes: fixed, by a feature's range and by its noise, and how it grows with the colour's noise.
    FeatureWeights ridge;
    float range_ridge, noise_ridge, ridge_power;
    /// Pilots are alike within this share of their squared brightness; fits are good within this share of the noise.
    float color_tolerance, noise_tolerance;
    /// In a fit, pixels count less the noisier they are. Among the fits that cover a pixel, those count less that fit
    /// badly, and those that many pixels share, since there are as many of them.
    float noise_discount, residual_power, support_power;
    /// For averaging errors: the falloffs, and how far noisy pixels are discounted.
    float error_screen, error_features, error_color, error_discount;
    /// Scales the variance that the halves show, and draws the blend towards equal shares.
    float variance_scale, blend_ridge;
    /// The final pass: the colour's share in what it fits, its share in the result, and its limit in deviations.
    float final_color, final_share, final_limit;
    /// A block gives back at most this many times the median loss around it.
    float energy_limit;
    /// For returning lost light: the falloffs, and the relative variance at which a pixel gets half its share.
    float energy_screen, energy_brightness, energy_noise;
} DenoiseTuning;

typedef struct {
    /// Of the tile with its margin. Its corner is that of a block of the whole image.
    int width, height;
    /// The bandwidth of this launch, or the signal.
    int index;
    DenoiseTuning tuning;
} DenoisePass;

SHARED_END
