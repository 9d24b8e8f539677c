// A scene holds the public API's plain vectors, and degrees. The engine computes with glm's vectors, and radians.
#pragma once

#include <glm/trigonometric.hpp>

#include "angara/transform.h"
#include "base/math.h"

namespace angara::engine {

inline vec2 to_engine(const Vec2& v) { return {v.x, v.y}; }
inline vec3 to_engine(const Vec3& v) { return {v.x, v.y, v.z}; }
inline vec4 to_engine(const Vec4& v) { return {v.x, v.y, v.z, v.w}; }
inline dvec3 to_engine(const Point& p) { return {p.x, p.y, p.z}; }
inline Bounds to_engine(const Box& box) { return {to_engine(box.low), to_engine(box.high)}; }

inline Vec2 to_public(const vec2& v) { return {v.x, v.y}; }
inline Vec3 to_public(const vec3& v) { return {v.x, v.y, v.z}; }
inline Point to_public(const dvec3& p) { return {p.x, p.y, p.z}; }
inline Box to_public(const Bounds& box) { return {to_public(dvec3{box.low}), to_public(dvec3{box.high})}; }

/// Pixels depend on an angle only through this float, and `to_degrees` loses none of its bits.
inline float to_radians(double degrees) { return static_cast<float>(glm::radians(degrees)); }
inline double to_degrees(float radians) { return glm::degrees(double{radians}); }

} // namespace angara::engine
