#include "dataset/lighting.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "import/file_access.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

bool is_always(const Interval& range, double value) { return range.low == value && range.high == value; }

dvec3 random_factor(const Interval& strength, double tint, const Chance& chance, std::string_view purpose,
                    std::size_t item) {
    dvec3 factor{chance.uniform(strength, purpose, 4 * item + 3)};
    for (int channel = 0; channel < 3; ++channel)
        factor[channel] *= chance.uniform({1 - tint, 1 + tint}, purpose, 4 * item + channel);
    return factor;
}

} // namespace

bool changes_sky(const LightVariation& variation) {
    return !variation.maps.empty() || !is_always(variation.sky_rotation, 0) || !is_always(variation.sky_strength, 1) ||
           variation.sky_tint > 0;
}

bool changes_lamps(const LightVariation& variation) {
    return !is_always(variation.lamp_strength, 1) || variation.lamp_tint > 0;
}

Lighting random_lighting(const LightVariation& variation, std::size_t lamps, const Chance& chance) {
    Lighting lighting{.sky_rotation = chance.uniform(in_radians(variation.sky_rotation), "sky rotation"),
                      .sky_factor = random_factor(variation.sky_strength, variation.sky_tint, chance, "sky", 0)};
    if (!variation.maps.empty()) lighting.map = chance.bits("sky map") % variation.maps.size();
    if (!changes_lamps(variation)) return lighting;
    lighting.lamp_factors.resize(lamps);
    for (std::size_t lamp = 0; lamp < lamps; ++lamp)
        lighting.lamp_factors[lamp] = random_factor(variation.lamp_strength, variation.lamp_tint, chance, "lamp", lamp);
    return lighting;
}

std::vector<fs::path> sky_maps_at(const fs::path& path, const fs::path& confine) {
    const std::optional<fs::path> admitted = FileAccess{confine}.admit(path);
    std::error_code error;
    // Reading a file says what is wrong with it.
    if (!admitted || !fs::is_directory(*admitted, error)) return {path};
    std::vector<fs::path> maps;
    for (const fs::directory_entry& entry : fs::directory_iterator{*admitted, error}) {
        const std::string extension = lower_case(entry.path().extension().string());
        const bool is_hidden = entry.path().filename().native().starts_with('.');
        if (!is_hidden && (extension == ".hdr" || extension == ".exr")) maps.push_back(path / entry.path().filename());
    }
    if (maps.empty())
        fail(ErrorKind::input, "{}: {}", path.string(),
             error ? error.message() : "the folder has no .hdr or .exr file");
    std::ranges::sort(maps);
    return maps;
}

} // namespace angara::engine
