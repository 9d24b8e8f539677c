#pragma once

#include <glm/gtc/type_ptr.hpp>

#include "base/math.h"

namespace angara::engine::dae {

/// From 16 numbers, row by row. The last row counts as 0 0 0 1.
inline dmat4 to_matrix(const double* numbers) { return dmat4{glm::dmat4x3{glm::transpose(glm::make_mat4(numbers))}}; }

} // namespace angara::engine::dae
