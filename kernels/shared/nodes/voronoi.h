// Blender's Voronoi Texture. Each cell of the integer lattice holds one site, and the pattern follows from the sites
// around a point (Worley 1996, "A Cellular Texture Basis Function"). Places are measured from the point's own cell.
#pragma once

#include "shared/nodes/noise.h"

NODES_BEGIN

enum { VORONOI_DISTANCE, VORONOI_COLOR, VORONOI_POSITION, VORONOI_W };
enum { VORONOI_F1, VORONOI_F2, VORONOI_SMOOTH_F1, VORONOI_DISTANCE_TO_EDGE, VORONOI_N_SPHERE_RADIUS };
enum { METRIC_EUCLIDEAN, METRIC_MANHATTAN, METRIC_CHEBYSHEV, METRIC_MINKOWSKI };

#define FARTHER_THAN_ANY_SITE 3e38f

typedef struct {
    uint dimensions, output, feature, metric;
    /// Whether cells are hashed with PCG, as Blender does from 5.0 on in more than one dimension.
    bool uses_pcg;
    float exponent, randomness, smoothness;
    /// The corner of the point's cell, and the point within it.
    float4 cell, point;
} Voronoi;

/// Numbers from 0 to 1 for the cell at `step` from the point's: its colour, or the place of its site.
OUTLINE float4 cell_numbers(const Voronoi* v, float4 step, bool is_color) {
    const float4 c = v->cell + step;
    if (v->uses_pcg) {
        const int x = whole_part(c.x), y = whole_part(c.y), z = whole_part(c.z);
        if (v->dimensions == 4) return pcg4d(x, y, z, whole_part(c.w));
        return v->dimensions == 2 && !is_color ? pcg2d(x, y) : pcg3d(x, y, z);
    }
    if (v->dimensions == 4 && !is_color)
        return make_float4(random_number(4, c.x, c.y, c.z, c.w), random_number(4, c.w, c.x, c.y, c.z),
                           random_number(4, c.z, c.w, c.x, c.y), random_number(4, c.y, c.z, c.w, c.x));
    const float3 color = random_color(v->dimensions, c);
    return make_float4(color.x, color.y, color.z, 0.0f);
}

INLINE float4 site_at(const Voronoi* v, float4 step) {
    return step + cell_numbers(v, step, false) * axes_of(v->dimensions) * v->randomness;
}

OUTLINE float metric_length(const Voronoi* v, float4 difference) {
    if (v->metric == METRIC_EUCLIDEAN) return sqrt(dot(difference, difference));
    const float4 d = fabs(difference);
    if (v->metric == METRIC_MANHATTAN) return d.x + d.y + d.z + d.w;
    if (v->metric == METRIC_CHEBYSHEV) return fmax(fmax(d.x, d.y), fmax(d.z, d.w));
    const float e = v->exponent;
    return graph_power(graph_power(d.x, e) + graph_power(d.y, e) + graph_power(d.z, e) + graph_power(d.w, e),
                       graph_divide(1.0f, e));
}

// The cells within `reach` of the point's are visited from `first_step`, x changing fastest, until w is past `reach`.

INLINE float4 first_step(const Voronoi* v, float reach) { return axes_of(v->dimensions) * -reach; }

INLINE float4 next_step(const Voronoi* v, float4 step, float reach) {
    if (step.x < reach) return make_float4(step.x + 1.0f, step.y, step.z, step.w);
    if (step.y < reach && v->dimensions > 1) return make_float4(-reach, step.y + 1.0f, step.z, step.w);
    if (step.z < reach && v->dimensions > 2) return make_float4(-reach, -reach, step.z + 1.0f, step.w);
    return make_float4(-reach, -reach, -reach, v->dimensions > 3 ? step.w + 1.0f : reach + 1.0f);
}

/// The step to the cell whose site is nearest to `target`, or second nearest, among those that touch the cell `middle`.
OUTLINE float4 nearest_cell(const Voronoi* v, float4 middle, float4 target, bool second) {
    float4 best = middle, next_best = middle;
    float least = FARTHER_THAN_ANY_SITE, next_least = FARTHER_THAN_ANY_SITE;
    NO_UNROLL
    for (float4 step = first_step(v, 1.0f); step.w <= 1.0f; step = next_step(v, step, 1.0f)) {
        const float apart = metric_length(v, site_at(v, middle + step) - target);
        if (apart < least) {
            next_least = least, next_best = best;
            least = apart, best = middle + step;
        } else if (apart < next_least) {
            next_least = apart, next_best = middle + step;
        }
    }
    return second ? next_best : best;
}

/// `nearest_cell` to the point, for the usual case: three dimensions, PCG and Euclid's metric.
INLINE float4 nearest_cell_3d(const Voronoi* v) {
    const int x = whole_part(v->cell.x), y = whole_part(v->cell.y), z = whole_part(v->cell.z);
    const float3 point = xyz_of(v->point);
    const float randomness = v->randomness;
    float3 best = splat3(0.0f);
    float least = FARTHER_THAN_ANY_SITE;
    NO_UNROLL
    for (int k = -1; k <= 1; ++k) {
        NO_UNROLL
        for (int j = -1; j <= 1; ++j) {
            UNROLL
            for (int i = -1; i <= 1; ++i) {
                const float3 step = make_float3((float)i, (float)j, (float)k);
                const float3 d = step + xyz_of(pcg3d(x + i, y + j, z + k)) * randomness - point;
                if (dot(d, d) < least) least = dot(d, d), best = step;
            }
        }
    }
    return make_float4(best.x, best.y, best.z, 0.0f);
}

/// The least distance to a plane halfway between `site` and another. Quilez 2012, "Voronoi edges".
INLINE float distance_to_edge(const Voronoi* v, float4 site) {
    float least = FARTHER_THAN_ANY_SITE;
    NO_UNROLL
    for (float4 step = first_step(v, 1.0f); step.w <= 1.0f; step = next_step(v, step, 1.0f)) {
        const float4 other = site_at(v, step), across = other - site;
        if (dot(across, across) <= 0.0001f) continue;
        least = fmin(least, fabs(dot((site + other) * 0.5f - v->point, across)) / sqrt(dot(across, across)));
    }
    return least;
}

/// The output, with the nearest site blended into the others by a smooth minimum. Quilez 2012, "Smooth Voronoi".
INLINE float4 smooth_f1(const Voronoi* v) {
    const float4 ones = axes_of(4);
    float4 blend = ones;
    float least = 0.0f;
    bool is_first = true;
    NO_UNROLL
    for (float4 step = first_step(v, 2.0f); step.w <= 2.0f; step = next_step(v, step, 2.0f)) {
        const float4 site = site_at(v, step);
        const float apart = metric_length(v, site - v->point);
        const float share = is_first ? 1.0f : ease(0.5f + 0.5f * (least - apart) / v->smoothness);
        is_first = false;
        if (share == 0.0f) continue;
        const float dip = v->smoothness * share * (1.0f - share);
        least = graph_mix(least, apart, share) - dip;
        const float4 value = v->output == VORONOI_COLOR ? cell_numbers(v, step, true) : site;
        blend = blend + (value - blend) * share - ones * (dip / (1.0f + 3.0f * v->smoothness));
    }
    if (v->output == VORONOI_DISTANCE) return ones * least;
    return v->output == VORONOI_COLOR ? blend : (v->cell + blend) * axes_of(v->dimensions);
}

/// The output for one octave. A distance fills all components.
OUTLINE float4 voronoi_octave(const Voronoi* v) {
    if (v->feature == VORONOI_SMOOTH_F1 && v->smoothness > 0.0f) return smooth_f1(v);
    const float4 ones = axes_of(4);
    float4 step = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    if (v->dimensions == 3 && v->uses_pcg && v->metric == METRIC_EUCLIDEAN && v->feature != VORONOI_F2) {
        step = nearest_cell_3d(v);
    } else if (v->dimensions > 1 || v->feature != VORONOI_DISTANCE_TO_EDGE) {
        // On a line, Blender takes the edges of the site in the point's own cell.
        step = nearest_cell(v, step, v->point, v->feature == VORONOI_F2);
    }
    if (v->output == VORONOI_COLOR) return cell_numbers(v, step, true);
    const float4 site = site_at(v, step);
    if (v->output != VORONOI_DISTANCE) return v->cell + site;
    if (v->feature == VORONOI_DISTANCE_TO_EDGE) return ones * distance_to_edge(v, site);
    if (v->feature != VORONOI_N_SPHERE_RADIUS) return ones * metric_length(v, site - v->point);
    // The site that is nearest to a site is that site itself.
    return ones * (0.5f * metric_length(v, site_at(v, nearest_cell(v, step, site, true)) - site));
}

/// Operands: vector, w, scale, detail, roughness, lacunarity, smoothness, exponent, randomness.
/// Options: output, dimensions, feature, metric, normalize, hash (5.0, 4.5).
INLINE float3 node_voronoi_texture(const Node* node) {
    Voronoi v;
    v.output = option(node, 0);
    v.dimensions = option(node, 1) + 1;
    v.feature = option(node, 2);
    const bool is_edge = v.feature == VORONOI_DISTANCE_TO_EDGE, is_radius = v.feature == VORONOI_N_SPHERE_RADIUS;
    if ((is_edge || is_radius) && v.output != VORONOI_DISTANCE) return splat3(0.0f);
    v.metric = is_edge || is_radius || v.dimensions == 1 ? (uint)METRIC_EUCLIDEAN : option(node, 3);
    v.uses_pcg = option(node, 5) == 0 && v.dimensions > 1;
    v.smoothness = bounded(0.5f * number_operand(node, 6), 0.0f, 0.5f);
    v.exponent = number_operand(node, 7);
    v.randomness = bounded(number_operand(node, 8), 0.0f, 1.0f);

    const float scale = number_operand(node, 2), roughness = bounded(number_operand(node, 4), 0.0f, 1.0f);
    const float detail = is_radius || roughness == 0.0f ? 0.0f : bounded(number_operand(node, 3), 0.0f, MAX_DETAIL);
    const float4 p = pattern_point(v.dimensions, vector_operand(node, 0), number_operand(node, 1)) * scale;

    // Octaves of distances and colours add up. Those of positions and edges draw the result towards their own.
    const bool is_place = v.output >= VORONOI_POSITION;
    float4 result = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    float frequency = 1.0f, amplitude = 1.0f, greatest = 0.0f;
    const int last = (int)ceil(detail);
    NO_UNROLL
    for (int octave = 0; octave <= last; ++octave) {
        v.cell = floor(p * frequency);
        v.point = p * frequency - v.cell;
        const float4 value = voronoi_octave(&v);
        const float weight = (float)octave > detail ? amplitude * fraction(detail) : amplitude;
        if (is_place || is_edge) {
            const float4 scaled = value / frequency;
            result = result + ((is_edge && octave > 0 ? fmin(result, scaled) : scaled) - result) * weight;
            greatest = graph_mix(greatest, 1.0f / frequency, weight);
        } else {
            result = result + value * weight;
            greatest += weight;
        }
        frequency *= number_operand(node, 5);
        amplitude *= roughness;
    }

    if (v.output == VORONOI_W) return splat3(graph_divide(v.dimensions == 1 ? result.x : result.w, scale));
    if (is_place) return xyz_of(result) * (v.dimensions == 1 ? 0.0f : graph_divide(1.0f, scale));
    if (option(node, 4) == 0 || is_radius) return xyz_of(result);
    if (v.output == VORONOI_DISTANCE) {
        const float reach = (0.5f + 0.5f * v.randomness) * (v.feature == VORONOI_F2 ? 2.0f : 1.0f);
        greatest *= metric_length(&v, axes_of(is_edge ? 1 : v.dimensions) * reach);
    }
    return xyz_of(result) / greatest;
}

NODES_END
