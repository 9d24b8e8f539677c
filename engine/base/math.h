#pragma once

#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace angara::engine {

using glm::dmat4;
using glm::dvec3;
using glm::uvec3;
using glm::vec2;
using glm::vec3;
using glm::vec4;

/// An axis-aligned box, empty until it grows.
struct Bounds {
    vec3 low{std::numeric_limits<float>::infinity()};
    vec3 high{-std::numeric_limits<float>::infinity()};

    bool empty() const { return !(low.x <= high.x); }
    vec3 centre() const { return 0.5f * low + 0.5f * high; }
    vec3 size() const { return high - low; }
    void grow(const vec3& point) { grow(Bounds{point, point}); }
    void grow(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

inline vec3 transform_point(const dmat4& matrix, const vec3& point) { return {matrix * glm::dvec4{point, 1}}; }
inline bool is_finite(const vec3& v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }
inline float max_component(const vec3& v) { return glm::max(v.x, glm::max(v.y, v.z)); }
/// Rec. 709.
inline float luminance(const vec3& color) { return glm::dot(color, vec3{0.2126f, 0.7152f, 0.0722f}); }

} // namespace angara::engine
