// A model as BOP stores it.
#pragma once

#include <span>
#include <string>

#include "scene/surface_point.h"

namespace angara::engine {

inline constexpr double millimetres_per_metre = 1000;

/// In millimetres.
struct ModelFile {
    /// Binary, with a normal and the base colour at each vertex.
    std::string ply;
    /// The greatest distance between two vertices.
    double diameter = 0;
};

ModelFile make_model_file(std::span<const PlacedPart> parts);

/// The greatest distance between two of the points, which are finite.
double diameter_of(std::vector<vec3> points);

} // namespace angara::engine
