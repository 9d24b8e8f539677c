#pragma once

#include <span>

#include "controller/arena.h"
#include "shared/light.h"

namespace angara::engine {

/// Makes room for `rows` distributions over `count` cells each, at most 65,536.
gpu::CellTable allocate_cell_table(Arena& arena, std::size_t count, std::size_t rows);

/// Makes one row's cells as likely as their weights, whose sum it returns. If that is 0, the row must never be sampled.
/// Different rows may be filled at once.
double fill_cell_table(Arena& arena, const gpu::CellTable& table, std::size_t row, std::span<const float> weights);

} // namespace angara::engine
