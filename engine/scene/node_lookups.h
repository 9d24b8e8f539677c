// The tables that kernels/shared/nodes/lookups.h reads. Each function is a node's `MapOpInfo::tabulate`.
#pragma once

#include <vector>

#include "scene/input_map.h"

namespace angara::engine {

std::vector<vec4> tabulate_color_ramp(const MapNode& node);
std::vector<vec4> tabulate_float_curve(const MapNode& node);
std::vector<vec4> tabulate_vector_curves(const MapNode& node);
std::vector<vec4> tabulate_rgb_curves(const MapNode& node);
std::vector<vec4> tabulate_wavelength(const MapNode& node);
std::vector<vec4> tabulate_blackbody(const MapNode& node);

} // namespace angara::engine
