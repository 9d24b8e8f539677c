#pragma once

#include <span>

namespace angara::engine {

/// The directional albedos that the kernels' bsdf_prepare reads; see shared/bsdf_table_layout.h.
std::span<const float> bsdf_tables();

} // namespace angara::engine
