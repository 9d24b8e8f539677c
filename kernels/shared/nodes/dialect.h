// Nodes are written once, in the common subset of C++ and OpenCL C, so that the host computes what a device does.
// Vectors have their components and arithmetic, but no literals, swizzles or comparisons.
#pragma once

#ifdef __OPENCL_VERSION__

#include "math.cl"

#define NODES_BEGIN
#define NODES_END
#define GLOBAL __global
#define NO_UNROLL _Pragma("unroll 1")
#define UNROLL _Pragma("unroll")

INLINE float3 make_float3(float x, float y, float z) { return (float3)(x, y, z); }
INLINE float4 make_float4(float x, float y, float z, float w) { return (float4)(x, y, z, w); }

#else

#include <bit>
#include <cmath>
#include <cstdint>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#define NODES_BEGIN namespace angara::nodes {
#define NODES_END }
#define GLOBAL
#define INLINE inline
#define OUTLINE inline
#define NO_UNROLL
#define UNROLL

// What OpenCL and kernels/math.cl have.
namespace angara::nodes {

using uint = std::uint32_t;
using float3 = glm::vec3;
using float4 = glm::vec4;

using glm::clamp, glm::cross, glm::dot, glm::floor, glm::max, glm::min, glm::mix;
using std::acos, std::asin, std::atan, std::atan2, std::ceil, std::copysign, std::cos, std::cosh, std::exp, std::exp2,
    std::fabs, std::fma, std::fmax, std::fmin, std::fmod, std::isnan, std::log, std::log2, std::pow, std::rint,
    std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::trunc;

inline constexpr float PI = 3.14159265358979f, INV_PI = 0.318309886183791f;

inline float3 make_float3(float x, float y, float z) { return {x, y, z}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline uint as_uint(float x) { return std::bit_cast<uint>(x); }
inline uint rotate(uint x, uint bits) { return std::rotl(x, static_cast<int>(bits)); }
inline float as_float(uint x) { return std::bit_cast<float>(x); }
inline float3 fabs(float3 v) { return glm::abs(v); }
inline float3 fmin(float3 a, float3 b) { return glm::min(a, b); }
inline float3 fmax(float3 a, float3 b) { return glm::max(a, b); }
inline float4 fabs(float4 v) { return glm::abs(v); }
inline float4 fmin(float4 a, float4 b) { return glm::min(a, b); }
inline float approx_sin(float x) { return sin(x); }
inline float approx_cos(float x) { return cos(x); }

inline float sqr(float x) { return x * x; }
inline float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
inline float safe_sqrt(float x) { return sqrt(fmax(x, 0.0f)); }
inline float max3(float3 v) { return fmax(v.x, fmax(v.y, v.z)); }
inline float min3(float3 v) { return fmin(v.x, fmin(v.y, v.z)); }
inline float luminance(float3 color) { return dot(color, float3{0.2126f, 0.7152f, 0.0722f}); }

inline float3 unit_or(float3 v, float3 fallback) {
    const float length2 = dot(v, v);
    return length2 > 1e-36f && length2 < INFINITY ? v / sqrt(length2) : fallback;
}

struct Basis {
    float3 x, y, z;
};

inline float3 to_local(Basis basis, float3 v) { return {dot(v, basis.x), dot(v, basis.y), dot(v, basis.z)}; }
inline float3 to_world(Basis basis, float3 v) { return basis.x * v.x + basis.y * v.y + basis.z * v.z; }

} // namespace angara::nodes

#endif

NODES_BEGIN

INLINE float3 splat3(float x) { return make_float3(x, x, x); }
INLINE float3 xyz_of(float4 v) { return make_float3(v.x, v.y, v.z); }

NODES_END
