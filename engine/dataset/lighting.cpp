#include "dataset/lighting.h"

#include <algorithm>

#include "base/error.h"
#include "image/letter_case.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

bool is_always(const Range& range, double value) { return range.low == value && range.high == value; }

dvec3 random_factor(const Range& strength, double tint, const Chance& chance, std::string_view purpose,
                    std::size_t item) {
    dvec3 factor{chance.uniform(strength, purpose, 4 * item + 3)};
    for (int channel = 0; channel < 3; ++channel)
        factor[channel] *= chance.uniform({1 - tint, 1 + tint}, purpose, 4 * item + channel);
    return factor;
}

} // namespace

bool Variation::changes_sky() const {
    return !maps.empty() || !is_always(sky_rotation, 0) || !is_always(sky_strength, 1) || sky_tint > 0;
}

bool Variation::changes_lamps() const { return !is_always(lamp_strength, 1) || lamp_tint > 0; }

Lighting random_lighting(const Variation& variation, std::size_t lamps, const Chance& chance) {
    Lighting lighting{.sky_rotation = chance.uniform(variation.sky_rotation, "sky rotation"),
                      .sky_factor = random_factor(variation.sky_strength, variation.sky_tint, chance, "sky", 0)};
    if (!variation.maps.empty()) lighting.map = chance.bits("sky map") % variation.maps.size();
    if (!variation.changes_lamps()) return lighting;
    lighting.lamp_factors.resize(lamps);
    for (std::size_t lamp = 0; lamp < lamps; ++lamp)
        lighting.lamp_factors[lamp] = random_factor(variation.lamp_strength, variation.lamp_tint, chance, "lamp", lamp);
    return lighting;
}

std::vector<fs::path> sky_maps_at(const fs::path& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) return {path};
    std::vector<fs::path> maps;
    for (const fs::directory_entry& entry : fs::directory_iterator{path, error}) {
        const std::string extension = lower_case(entry.path().extension().string());
        const bool is_hidden = entry.path().filename().native().starts_with('.');
        if (!is_hidden && (extension == ".hdr" || extension == ".exr")) maps.push_back(entry.path());
    }
    if (maps.empty()) fail(ErrorKind::input, "{}", error ? error.message() : "the folder has no .hdr or .exr file");
    std::ranges::sort(maps);
    return maps;
}

} // namespace angara::engine
