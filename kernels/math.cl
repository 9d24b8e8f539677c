// Arithmetic that every kernel needs.
#pragma once

#include "shared/types.h"

// A struct whose address is taken stays in registers only when every function that sees it is inlined.
#define INLINE static inline __attribute__((always_inline))
/// For a function too large to repeat at each use, which would make the program slow to compile.
#define OUTLINE static __attribute__((noinline))

/// Tells the compiler the size of a kernel's work-groups, where the driver is known to allow it. Other devices may need
/// smaller groups, which the attribute would forbid.
#ifdef ANGARA_NVIDIA
#define IN_GROUPS_OF(size) __attribute__((reqd_work_group_size(size, 1, 1)))
#else
#define IN_GROUPS_OF(size)
#endif

#define PI 3.14159265358979f
#define INV_PI 0.318309886183791f
#define ONE_BELOW 0x1.fffffep-1f

/// The struct array at `offset` in an arena. Offsets count 16-byte units, so an arena may hold 64 GiB.
#define ARENA(Type, arena, offset) ((__global const Type*)((arena) + (offset)))

/// Fails to compile unless the condition holds.
#define STATIC_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]

// The approx_ functions are the fastest that are right to a few ulp, or to about 1e-6 absolutely for a logarithm near 1
// and for a sine between -pi and pi. OpenCL promises nothing of its native_ functions and of mad, and 11 bits of its
// fast_ and half_ ones; Intel's native_recip is in fact off by 3e-4. So those are used only here, and only where the
// driver's maker documents them, as NVIDIA's PTX manual does.
#ifdef ANGARA_NATIVE_MATH
#define approx_recip native_recip
#define approx_divide native_divide
#define approx_sqrt native_sqrt
#define approx_rsqrt native_rsqrt
#define approx_exp native_exp
#define approx_exp2 native_exp2
#define approx_log native_log
#define approx_log2 native_log2
#define approx_sin native_sin
#define approx_cos native_cos
#define approx_length fast_length
#define approx_mad mad
#else
#define approx_recip(x) (1.0f / (x))
#define approx_divide(x, y) ((x) / (y))
#define approx_sqrt sqrt
#define approx_rsqrt rsqrt
#define approx_exp exp
#define approx_exp2 exp2
#define approx_log log
#define approx_log2 log2
#define approx_sin sin
#define approx_cos cos
#define approx_length(v) sqrt(dot(v, v))
#define approx_mad(a, b, c) ((a) * (b) + (c))
#endif

INLINE float sqr(float x) { return x * x; }
INLINE float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
INLINE float safe_sqrt(float x) { return approx_sqrt(fmax(x, 0.0f)); }
INLINE float max3(float3 v) { return fmax(v.x, fmax(v.y, v.z)); }
INLINE float min3(float3 v) { return fmin(v.x, fmin(v.y, v.z)); }
INLINE float mean3(float3 v) { return (v.x + v.y + v.z) * (1.0f / 3.0f); }
INLINE float luminance(float3 color) { return dot(color, (float3)(0.2126f, 0.7152f, 0.0722f)); }

/// normalize() without its care for lengths whose square overflows or vanishes.
INLINE float3 unit(float3 v) { return v * approx_rsqrt(dot(v, v)); }

/// unit(), or `fallback` for a vector that has no direction.
INLINE float3 unit_or(float3 v, float3 fallback) {
    const float length2 = dot(v, v);
    return length2 > 1e-36f && length2 < INFINITY ? v * approx_rsqrt(length2) : fallback;
}

/// The point of the unit circle at `turns` in [0, 1]. The hardware's sine is accurate only between -pi and pi.
INLINE float2 circle_point(float turns) {
    const float angle = 2.0f * PI * (turns - 0.5f);
    return -(float2)(approx_cos(angle), approx_sin(angle));
}

/// Three orthonormal axes.
typedef struct {
    float3 x, y, z;
} Basis;

// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
INLINE Basis basis_around(float3 z) {
    const float side = copysign(1.0f, z.z);
    const float a = -1.0f / (side + z.z);
    const float b = z.x * z.y * a;
    const Basis basis = {(float3)(1.0f + side * z.x * z.x * a, side * b, -side * z.x),
                         (float3)(b, side + z.y * z.y * a, -z.y), z};
    return basis;
}

INLINE float3 to_local(Basis basis, float3 v) { return (float3)(dot(v, basis.x), dot(v, basis.y), dot(v, basis.z)); }
INLINE float3 to_world(Basis basis, float3 v) { return basis.x * v.x + basis.y * v.y + basis.z * v.z; }
