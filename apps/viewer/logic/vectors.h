// The viewer calculates with GLM. These convert to and from the library's plain structs, and keep every bit.
#pragma once

#include <algorithm>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "angara/transform.h"

namespace angara::viewer {

using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::vec2;
using glm::vec3;

inline vec2 to_glm(const Vec2& v) { return {v.x, v.y}; }
inline vec3 to_glm(const Vec3& v) { return {v.x, v.y, v.z}; }
inline dvec3 to_glm(const Point& p) { return {p.x, p.y, p.z}; }
inline Vec3 from_glm(const vec3& v) { return {v.x, v.y, v.z}; }
inline Point from_glm(const dvec3& p) { return {p.x, p.y, p.z}; }

inline dmat4 to_glm(const Transform& transform) {
    dmat4 matrix{1};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) matrix[column][row] = transform.rows[row][column];
    }
    return matrix;
}

inline Transform from_glm(const dmat4& matrix) {
    Transform transform;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) transform.rows[row][column] = matrix[column][row];
    }
    return transform;
}

inline Vec3 grey(float value) { return {value, value, value}; }
inline float max_component(const Vec3& v) { return std::max({v.x, v.y, v.z}); }
inline float min_component(const Vec3& v) { return std::min({v.x, v.y, v.z}); }

} // namespace angara::viewer
