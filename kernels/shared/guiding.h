// What has been learned about a frame's light, and the sums that training paths fill. docs/internals/light-transport.md
// explains both. Offsets are into the guiding buffer.
#pragma once

#include "shared/types.h"

#define GUIDING_GENERATIONS 3

/// A region's directions are a square of bins this wide, and the number that chooses a light has that many bins.
#define DIRECTION_SIDE 32
#define DIRECTION_BINS (DIRECTION_SIDE * DIRECTION_SIDE)
#define LIGHT_BINS 32
/// A distribution holds where each of its bins ends, and the last ends here.
#define DISTRIBUTION_END 65535

/// In the low bits of a RegionNode's link. Axes 0 to 2 are the position's, and 3 to 5 the normal's.
#define REGION_AXIS_BITS 3
#define REGION_LEAF 7u

/// The steps of a training path that are learned from.
#define RECORDED_STEPS 7
/// In each pixel of a training pass, this many samples report their brightness, and their first few vertices.
#define SURVEYED_SAMPLES 8
#define SURVEYED_STEPS 4

/// Training sums are in fixed point.
#define TRAINING_SCALE 0x1p22f

SHARED_BEGIN

/// Of a k-d tree over positions and normals.
typedef struct {
    float split;
    /// Above the axis: the first of two children, or a leaf's region.
    uint link;
} RegionNode;

/// How to sample at the surfaces of one leaf.
typedef struct {
    /// The pole of the hemisphere of directions.
    float4 axis;
    /// The share of the diffuse lobe's samples that follow the learned directions.
    float guided_share;
    /// What a next ray and a light sample are worth to roulette, where they weigh as much as their pixel is bright.
    float path_worth, light_worth;
    uint unused;
    ushort rows[DIRECTION_SIDE];
    ushort lights[LIGHT_BINS];
    ushort columns[DIRECTION_BINS];
} Region;

typedef struct {
    /// It serves the samples from here to the next generation's.
    uint first_sample;
    /// `nodes` is NO_INDEX before there are any.
    uint nodes, regions;
    /// A small image of the whole frame, of floats: the inverse of how bright it is there.
    uint importance;
} Generation;

/// One step of a training path. Light counts as the mean of its channels.
typedef struct {
    /// w: the normal, or NO_DIRECTION where the step has no vertex to learn from.
    float4 position;
    /// The path's light as the step began, and once it had added what it hit.
    float light_at_start, light_at_vertex;
    /// What the light sample would bring if nothing were in its way, and its chance of surviving roulette.
    float unshadowed, light_chance;
    /// The number that chose the light, and its density.
    float light_choice, light_density;
    uint direction;
    /// The diffuse lobe's part of the BSDF in that direction.
    float diffuse_share;
    /// The path's weight for roulette, which is 0 without a next ray, and its chance of surviving that.
    float weight, chance;
    uint bounces, unused;
} StepRecord;

typedef struct {
    uint steps, sample;
    float importance;
    /// As the step after the recorded ones began.
    float light_at_start;
    uint unused[4];
    StepRecord records[RECORDED_STEPS];
} PathRecord;

/// Light counts relative to the brightness of its pixel, and squares are as they would be without roulette.
typedef struct {
    ulong vertices, survivors, later_steps;
    /// Of the light that the rest of the path brings, and of the path's weight.
    ulong light_squares, weight_squares;
    /// Of what light samples bring, and what they would without shadows.
    ulong arrived_squares, unshadowed_squares;
    /// As the two above them, for first vertices alone; and the sum of light times weight.
    ulong first_light_squares, first_weight_squares, first_products;
    /// Squares, and light itself.
    ulong lights[LIGHT_BINS];
    ulong directions[DIRECTION_BINS];
} RegionSums;

/// Only its own path writes one, so adding the sums of two devices leaves it as it is.
typedef struct {
    /// As in StepRecord; all zero for none.
    float4 points[SURVEYED_STEPS];
    float light;
    uint unused[3];
} SurveyedPath;

/// While training, the film holds a SurveyedPath for each such sample, and then a RegionSums for each region.
typedef struct {
    /// Where the pool holds a PathRecord for each slot, in 16-byte units. 0 unless the paths are for training.
    uint records;
    /// The regions that are being learned. Only their axes are set.
    uint nodes, regions;
} TrainingLayout;

typedef struct {
    /// By rising first sample.
    Generation generations[GUIDING_GENERATIONS];
    uint generation_count;
    uint importance_width, importance_height;
    TrainingLayout training;
} GuidingLayout;

SHARED_END
