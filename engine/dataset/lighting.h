#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/math.h"
#include "dataset/chance.h"

namespace angara::engine {

/// How the light differs from view to view.
struct Variation {
    /// Each view gets one of them as its sky.
    std::vector<std::filesystem::path> maps;
    /// Radians, added to the sky's own.
    Range sky_rotation;
    /// Factors. Each lamp gets its own.
    Range sky_strength{1, 1}, lamp_strength{1, 1};
    /// Red, green and blue are each multiplied by a factor this near to 1.
    double sky_tint = 0, lamp_tint = 0;

    bool changes_sky() const;
    bool changes_lamps() const;
};

/// What one view has drawn.
struct Lighting {
    /// Into the variation's maps.
    std::optional<std::size_t> map;
    double sky_rotation = 0;
    dvec3 sky_factor{1};
    /// For each of the scene's lights; empty where they do not change.
    std::vector<dvec3> lamp_factors;
};

Lighting random_lighting(const Variation& variation, std::size_t lamps, const Chance& chance);

/// The file itself, or a folder's .hdr and .exr files in the order of their names. Throws an input error for a folder
/// without any.
std::vector<std::filesystem::path> sky_maps_at(const std::filesystem::path& path);

} // namespace angara::engine
