// Smaller copies of a picture, in which each texel is the mean of the area that it covers.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/math.h"

namespace angara::engine {

/// Level 0 is the picture itself, and the last is one texel.
glm::ivec2 level_size(const glm::ivec2& size, int level);
int last_level(const glm::ivec2& size);

/// Fills the row `y`. It is called from several threads.
using RowReader = std::function<void(int y, std::span<vec4> row)>;

/// Row by row. `to` is no larger than `from`.
std::vector<vec4> average_down(const glm::ivec2& from, const RowReader& read, const glm::ivec2& to);

} // namespace angara::engine
