// The pieces of curves, and points. Each is the convex hull of two spheres.
//
// A hit's weights are two smooth coordinates. The first runs from 0 to 1 along the cone, and goes on over the spheres
// by their angle. The second is the angle around the axis.
#pragma once

#include "geometry/leaf.cl"
#include "geometry/octahedral.cl"

#ifdef CURVES

INLINE bool is_round_leaf(uint flags) { return (flags & LEAF_ROUND) == LEAF_ROUND; }

INLINE __global const RoundLeaf* round_leaf(const Scene* scene, uint leaf) {
    return (__global const RoundLeaf*)pair_of(scene, leaf);
}

typedef struct {
    float4 start, end;
    float3 axis;
    /// It is 0 where one sphere holds the other, and stands for both.
    float length;
    /// The part of the cone's normals along the axis.
    float sine;
} Capsule;

/// `start` and `end` are those of the leaf at this block, which has these `flags`.
INLINE Capsule capsule_at(const Scene* scene, uint block, uint flags, float4 start, float4 end) {
#ifdef MOTION_BLUR
    if (leaf_steps(flags) > 0) {
        float share;
        const uint key = key_before(leaf_steps(flags), scene->time, &share);
        __global const RoundKey* keys = (__global const RoundKey*)geometry_block(scene, block + 1 + key / 2) + key % 2;
        start = between_keys(keys[0].start, keys[1].start, share);
        end = between_keys(keys[0].end, keys[1].end, share);
    }
#endif
    const float4 change = end - start;
    const float length2 = dot(change.xyz, change.xyz), inverse = approx_rsqrt(length2);
    if (length2 > fma(1.001f * change.w, change.w, 1e-36f)) {
        const Capsule cone = {start, end, change.xyz * inverse, length2 * inverse, -change.w * inverse};
        return cone;
    }
    const float4 larger = start.w > end.w ? start : end;
    const Capsule sphere = {larger, larger, (float3)(0.0f, 1.0f, 0.0f), 0.0f, -1.0f};
    return sphere;
}

/// It rises with the angle from the x axis, from -2 to 2, and takes no trigonometry.
INLINE float pseudo_angle(float x, float y) {
    return copysign(1.0f - approx_divide(x, fmax(fabs(x) + fabs(y), FLT_MIN)), y);
}

/// The cosine and the sine, and the radians for each unit of the pseudo-angle.
INLINE float3 from_pseudo_angle(float angle) {
    const float x = 1.0f - fabs(angle), y = angle < 0.0f ? fabs(x) - 1.0f : 1.0f - fabs(x);
    const float inverse = approx_rsqrt(x * x + y * y);
    return (float3)(x, y, inverse) * inverse;
}

/// From the axis's negative end, of a normal with this part along the axis.
INLINE float profile_angle(float sine) { return pseudo_angle(-sine, safe_sqrt(1.0f - sine * sine)); }

/// A ray from where it comes nearest to a capsule's axis. From there, no sum loses the digits of a thin radius.
typedef struct {
    /// The parts across the axis of the way from the capsule's start, and of the unit direction.
    float3 origin, direction;
    /// The parts along it.
    float height, climb;
    /// From the ray's own origin; in the same way for its own direction once multiplied by `scale`.
    float distance, scale;
} AxialRay;

INLINE AxialRay axial_ray(const Capsule* capsule, float3 origin, float3 direction) {
    AxialRay ray;
    ray.scale = approx_rsqrt(dot(direction, direction));
    const float3 d = direction * ray.scale, offset = origin - capsule->start.xyz;
    const float to_start = -dot(offset, d);
    const float3 nearer = fma((float3)(to_start), d, offset);
    const float height = dot(nearer, capsule->axis);
    ray.climb = dot(d, capsule->axis);
    ray.direction = d - ray.climb * capsule->axis;
    const float3 across = nearer - height * capsule->axis;

    const float reach = capsule->length + fmax(capsule->start.w, capsule->end.w);
    const float to_axis = -approx_divide(dot(across, ray.direction), dot(ray.direction, ray.direction) + 1e-30f);
    const float step = clamp(to_axis, -reach, reach);
    ray.origin = fma((float3)(step), ray.direction, across);
    ray.height = fma(step, ray.climb, height);
    ray.distance = to_start + step;
    return ray;
}

/// Most rays that enter a leaf's box fail this.
INLINE bool may_meet(const Capsule* capsule, const AxialRay* ray) {
    return dot(ray->origin, ray->origin) < sqr(fmax(capsule->start.w, capsule->end.w));
}

/// Finds where the ray's line enters the capsule, or with a `side` of 1 in place of -1 where it leaves, at any
/// distance. The spheres count only where the strand's other pieces leave them bare, so a strand has no inner walls.
INLINE bool intersect_round(const Capsule* capsule, const AxialRay* ray, __global const RoundLeaf* leaf, uint flags,
                            float side, float* distance, float2* weights) {
    const float3 o = ray->origin, d = ray->direction;
    const float sine = capsule->sine, cosine2 = 1.0f - sine * sine, oo = dot(o, o), od = dot(o, d);

    // On the cone, cosine * (the distance from the axis) + sine * height is the first radius.
    const float rest = capsule->start.w - sine * ray->height, fall = sine * ray->climb;
    const float a = cosine2 * dot(d, d) - fall * fall, b = cosine2 * od + rest * fall, c = cosine2 * oo - rest * rest;
    const float discriminant = b * b - a * c, root = side * safe_sqrt(discriminant);
    float step = b * side > 0.0f ? approx_divide(-c, b + root) : approx_divide(root - b, a);
    float along =
        approx_divide(fma(step, ray->climb, ray->height) - sine * capsule->start.w, cosine2 * capsule->length);

    bool is_met = capsule->length > 0.0f && discriminant > 0.0f && along >= 0.0f && along <= 1.0f;
    const bool has_start = flags & ROUND_HAS_START && capsule->length > 0.0f;
#pragma unroll 1
    for (int end = 1; !is_met && end >= !has_start; --end) {
        const float radius = end ? capsule->end.w : capsule->start.w;
        const float height = end ? ray->height - capsule->length : ray->height;
        const float to_centre = -(od + height * ray->climb);
        const float3 across = fma((float3)(to_centre), d, o);
        const float depth2 = radius * radius - dot(across, across) - sqr(fma(to_centre, ray->climb, height));
        if (!(depth2 > 0.0f)) continue;
        step = to_centre + side * approx_sqrt(depth2);
        const float3 radial = fma((float3)(step), d, o);
        const float axial = fma(step, ray->climb, height);
        // The margin closes the gaps that rounding would leave between the parts.
        const float margin = 1e-3f * radius, beyond = axial - sine * radius;
        if ((end ? beyond : -beyond) < -margin) continue;
        if (end && dot(radial + axial * capsule->axis, decode_direction(leaf->next_axis)) >
                       fma(leaf->next_sine, radius, margin))
            continue;
        const float turn = pseudo_angle(-axial, approx_length(radial)) - profile_angle(sine);
        along = end ? 1.0f + fmax(turn, 0.0f) : fmin(turn, 0.0f);
        is_met = true;
    }
    if (!is_met) return false;

    const float3 radial = to_local(basis_around(capsule->axis), fma((float3)(step), d, o));
    *weights = (float2)(along, pseudo_angle(radial.x, radial.y));
    *distance = (ray->distance + step) * ray->scale;
    return true;
}

/// How far a hit with this first weight lies from the leaf's position to the next one, and that share's rate.
INLINE float2 place_in_span(__global const RoundLeaf* leaf, float along) {
    const float2 ends = convert_float2(as_ushort2(leaf->span)) * (1.0f / 65535.0f);
    return (float2)(mix(ends.x, ends.y, saturate(along)), along == saturate(along) ? ends.y - ends.x : 0.0f);
}

/// A point of a leaf, in its mesh's space.
typedef struct {
    /// Of the sphere that touches the surface there.
    float3 centre;
    float radius;
    /// The second changes smoothly from one piece to the next.
    float3 normal, smooth_normal;
    float3 tangent;
    /// How the position changes with each weight.
    float3 along, around;
    /// The largest coordinates of the leaf, and its size.
    float3 magnitude;
    float size;
} RoundPoint;

INLINE RoundPoint round_point(const Scene* scene, uint leaf, float2 weights) {
    __global const RoundLeaf* stored = round_leaf(scene, leaf);
    const Capsule capsule = capsule_at(scene, leaf >> 1, stored->flags, stored->start, stored->end);
    const float share = saturate(weights.x);
    const float3 polar = from_pseudo_angle(profile_angle(capsule.sine) + (weights.x - share));
    const float3 turn = from_pseudo_angle(weights.y);
    const Basis basis = basis_around(capsule.axis);
    const float3 radial = basis.x * turn.x + basis.y * turn.y;
    const float4 change = capsule.end - capsule.start, sphere = fma((float4)(share), change, capsule.start);

    RoundPoint point;
    point.centre = sphere.xyz;
    point.radius = sphere.w;
    point.normal = radial * polar.y - capsule.axis * polar.x;
    point.along = weights.x == share ? change.xyz + change.w * point.normal
                                     : sphere.w * polar.z * (radial * polar.x + capsule.axis * polar.y);
    point.around = sphere.w * polar.y * turn.z * (basis.y * turn.x - basis.x * turn.y);
    point.size = capsule.length + fmax(capsule.start.w, capsule.end.w);
    point.magnitude = fabs(sphere.xyz) + point.size;

    point.tangent = capsule.axis;
    point.smooth_normal = point.normal;
    if (capsule.length == 0.0f) return point;
    float3 tangent = mix(decode_direction(stored->tangents[0]), decode_direction(stored->tangents[1]), share);
#ifdef MOTION_BLUR
    tangent += capsule.axis - unit_or(stored->end.xyz - stored->start.xyz, capsule.axis);
#endif
    point.tangent = unit_or(tangent, capsule.axis);
    const float misfit = -polar.x - dot(point.normal, point.tangent);
    if (weights.x == share) point.smooth_normal = unit(point.normal + misfit * point.tangent);
    return point;
}

#endif
