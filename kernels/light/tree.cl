// Chooses among triangles and lamps, after Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with
// Adaptive Tree Splitting".
#pragma once

#include "light/types.cl"

/// The least probability of a branch that may give light. The other branch may be in shadow.
#define LEAST_BRANCH_PROBABILITY (1.0f / 128.0f)

/// Once the choices so far are this unlikely, too few of a random number's 24 bits are left, and a hash replaces it.
#define REHASH_PROBABILITY (1.0f / 1024.0f)

/// For a cluster of spots. The receiver lies `outside` their cone's surface, and `facing` along it.
INLINE float beam_share(float outside, float facing, float distance2, float radius2, float beam_radius) {
    if (distance2 > radius2 && facing * fabs(facing) < 0.999f * distance2 - radius2) return 0.0f;
    // Towards the edge, spots fade and ever fewer of them reach the receiver.
    const float blur = approx_sqrt(radius2) + 0.5f * beam_radius;
    return sqr(clamp(0.5f - 0.5f * approx_divide(outside, blur + 1e-30f), 0.05f, 1.0f));
}

/// An estimate of the irradiance from a cluster, which is 0 only if there is none.
INLINE float cluster_weight(__global const LightCluster* cluster, uint flags, LightReceiver receiver) {
    const float4 centre = cluster->centre, half_size = cluster->half_size, cone = cluster->cone;
    const float3 offset = receiver.position - centre.xyz;
    const float distance2 = fmax(dot(offset, offset), 1e-24f), radius2 = dot(half_size.xyz, half_size.xyz);
    const float distance = approx_sqrt(distance2);

    // The receiver's greatest height over an emitter's plane. Unlike a bound on angles, it is exact for flat clusters.
    const float signed_along = dot(cone.xyz, offset);
    const float along = flags & CLUSTER_DOUBLE_SIDED ? fabs(signed_along) : signed_along;
    const float across = safe_sqrt(distance2 - sqr(along)), sine = safe_sqrt(1.0f - sqr(cone.w));
    const float facing = along >= distance * cone.w ? distance : along * cone.w + across * sine;
    const float emitter_height = facing + half_size.w;
    float intensity = centre.w;
    if (flags & CLUSTER_BEAM) {
        const float outside = cone.w > 0.0f ? across * cone.w - along * sine : -distance;
        intensity *= beam_share(outside, facing, distance2, radius2, distance * sine);
    }

    // The box's mean height over the receiver's plane, counting what is below as 0.
    const float middle = -dot(receiver.normal, offset), extent = dot(fabs(receiver.normal), half_size.xyz);
    const float receiver_height =
        middle >= extent ? middle : approx_divide(sqr(fmax(middle + extent, 0.0f)), 4.0f * extent + 1e-30f);

    // Heights become cosines at little more than the distance to the box, as the nearest emitters give the most light.
    const float3 gap = fmax(fabs(offset) - half_size.xyz, 0.0f);
    const float inverse_near = approx_recip(0.9f * approx_sqrt(dot(gap, gap)) + 0.1f * distance);
    const float receiver_cosine = receives_from_all_sides(receiver) ? 1.0f : saturate(receiver_height * inverse_near);
    // A third of radius^2 is right at the centre of a ball. Less favours the clusters near by, whose light varies most.
    const float falloff = approx_recip(distance2 + 0.2f * radius2);
    return fmin(intensity * saturate(emitter_height * inverse_near) * receiver_cosine * falloff, 1e30f);
}

/// A node as a receiver sees it.
typedef struct {
    float left, right;
    uint left_link, right_link, flags, middle;
} LightFork;

INLINE __global const LightNode* light_node(const Lights* lights, uint index) {
    return ARENA(LightNode, lights->arena, lights->layout->nodes) + index;
}

INLINE LightFork light_fork(const Lights* lights, uint index, LightReceiver receiver) {
    __global const LightNode* node = light_node(lights, index);
    const uint4 links = *(__global const uint4*)&node->left_link;
    const LightFork fork = {cluster_weight(&node->left, links.z, receiver),
                            cluster_weight(&node->right, links.z >> 16, receiver),
                            links.x,
                            links.y,
                            links.z,
                            links.w};
    return fork;
}

/// Weighs nothing where there is no tree.
INLINE LightFork light_tree_root(const Lights* lights, LightReceiver receiver) {
    const LightFork none = {0.0f};
    if (lights->layout->node_count == 0) return none;
    return light_fork(lights, 0, receiver);
}

/// The probabilities of left and right. Both are 0 where neither gives light.
INLINE float2 fork_probabilities(LightFork fork) {
    if (!(fork.left > 0.0f && fork.right > 0.0f)) return (float2)(fork.left > 0.0f, fork.right > 0.0f);
    const float left = clamp(approx_divide(fork.left, fork.left + fork.right), LEAST_BRANCH_PROBABILITY,
                             1.0f - LEAST_BRANCH_PROBABILITY);
    return (float2)(left, 1.0f - left);
}

typedef struct {
    /// Of a triangle or a lamp.
    uint index;
    bool is_lamp;
    /// 0 is failure.
    float probability;
} TreeChoice;

/// Monotonic in `u` until it is rehashed. `seed` holds the random bits for that.
INLINE TreeChoice light_tree_choose(const Lights* lights, LightReceiver receiver, LightFork fork, float u, uint seed) {
    float probability = 1.0f, rehash_below = REHASH_PROBABILITY;
    for (;;) {
        const float2 shares = fork_probabilities(fork);
        const bool right = u >= shares.x;
        const float share = right ? shares.y : shares.x;
        const uint link = right ? fork.right_link : fork.left_link, flags = right ? fork.flags >> 16 : fork.flags;
        probability *= share;
        if ((flags & (CLUSTER_TRIANGLE | CLUSTER_LAMP)) || share == 0.0f) {
            const TreeChoice choice = {link, (flags & CLUSTER_LAMP) != 0, probability};
            return choice;
        }
        u = fmin(approx_divide(right ? u - shares.x : u, share), ONE_BELOW);
        if (probability < rehash_below) {
            seed = (seed ^ (seed >> 16) ^ link) * 0x7feb352du;
            seed = (seed ^ (seed >> 15)) * 0x846ca68bu;
            u = (seed >> 8) * 0x1p-24f;
            rehash_below = probability * REHASH_PROBABILITY;
        }
        fork = light_fork(lights, link, receiver);
    }
}

/// The probability that light_tree_choose() ends at a leaf.
INLINE float light_tree_probability(const Lights* lights, LightReceiver receiver, LightFork fork, uint leaf) {
    float probability = 1.0f;
    for (;;) {
        const float2 shares = fork_probabilities(fork);
        const bool right = leaf >= fork.middle;
        const uint flags = right ? fork.flags >> 16 : fork.flags;
        probability *= right ? shares.y : shares.x;
        if ((flags & (CLUSTER_TRIANGLE | CLUSTER_LAMP)) || probability == 0.0f) return probability;
        fork = light_fork(lights, right ? fork.right_link : fork.left_link, receiver);
    }
}

/// Whether a ray crosses a cluster's box before `distance`. `inverse` is 1 / direction, and finite.
INLINE bool ray_meets_cluster(__global const LightCluster* cluster, float3 origin, float3 inverse, float distance) {
    const float3 offset = cluster->centre.xyz - origin;
    // The slack covers rounding, which would otherwise lose flat boxes.
    const float3 middle = offset * inverse, reach = (cluster->half_size.xyz + 1e-5f * fabs(offset)) * fabs(inverse);
    return fmax(max3(middle - reach), 0.0f) <= fmin(min3(middle + reach), distance);
}
