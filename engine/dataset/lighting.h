#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/math.h"
#include "dataset/chance.h"

namespace angara::engine {

bool changes_sky(const LightVariation& variation);
bool changes_lamps(const LightVariation& variation);

/// What one view has drawn.
struct Lighting {
    /// Into the variation's maps.
    std::optional<std::size_t> map;
    /// Radians.
    double sky_rotation = 0;
    dvec3 sky_factor{1};
    /// For each of the scene's lights; empty where they do not change.
    std::vector<dvec3> lamp_factors;
};

Lighting random_lighting(const LightVariation& variation, std::size_t lamps, const Chance& chance);

/// The file itself, or a folder's .hdr and .exr files in the order of their names. Throws an input error for a folder
/// without any, and looks at nothing outside `confine`.
std::vector<std::filesystem::path> sky_maps_at(const std::filesystem::path& path, const std::filesystem::path& confine);

} // namespace angara::engine
