#include "import/vdb/vdb.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/ranges.h>
#include <glm/matrix.hpp>

#include "base/isolated.h"
#include "base/text.h"
#include "import/formats.h"
#include "import/model_frame.h"
#include "import/vdb/grid_file.h"
#include "scene/conversions.h"
#include "scene/volume.h"
#include "scene/volume_material.h"

namespace angara::engine {
namespace {

GridFile run_reader(const SourceFile& source) {
    constexpr std::uint64_t mebibyte = 1 << 20, gibibyte = 1 << 30;
    const std::optional<std::filesystem::path> module = find_reader_file("angara-vdb.so");
    if (!module) fail(ErrorKind::input, "reading grids needs angara-vdb.so, which is installed with angara-reader");
    const std::string bytes = source.read();
    const Allowance allowance{2 * gibibyte + 256 * bytes.size(), 5 + 2 * bytes.size() / mebibyte};
    return ReaderPool{}.run<GridFile>({"vdb", {module->string()}, allowance}, bytes);
}

/// The name of a grid with one channel: `word` itself, or else the first that holds it. Empty without any.
std::string scalar_grid_named(const Volume& volume, const std::string& word) {
    std::string found;
    for (const auto& [name, grid] : volume.grids) {
        if (grid.channels != 1 || lower_case(name).find(word) == std::string::npos) continue;
        if (found.empty() || name == word) found = name;
    }
    return found;
}

struct GridMeasures {
    /// Of the values above 0.
    double mean = 0, peak = 0;
    /// The side of a cube with the volume of those voxels.
    double side = 0;
};

GridMeasures measure(const SparseGrid& grid) {
    GridMeasures measures;
    double count = 0;
    auto value = grid.values.begin();
    for (const Brick& brick : grid.bricks) {
        const double weight = double{brick_voxels} / brick.voxels;
        for (const auto end = value + brick.voxels; value != end; ++value) {
            if (!(*value > 0)) continue;
            count += weight;
            measures.mean += weight * *value;
            measures.peak = std::max<double>(measures.peak, *value);
        }
    }
    if (count == 0) return {};
    measures.mean /= count;
    measures.side = std::cbrt(count * std::abs(glm::determinant(glm::dmat3{grid.transform})));
    return measures;
}

/// Makes the hottest voxel a flame, where the grid is not in kelvin, and the whole a few times as bright as white in
/// daylight. What is too cool to glow stays smoke.
void show_fire(const GridMeasures& heat, PrincipledVolume& values) {
    constexpr double flame = 2200, least_kelvin = 100, draper_point = 798, radiance = 5;
    const double hottest = heat.peak < least_kelvin ? flame : heat.peak;
    if (hottest < draper_point) return;
    const auto tint = static_cast<float>(radiance / (blackbody_constant * std::pow(hottest, 4) * heat.side));
    values.temperature = static_cast<float>(std::min(hottest / heat.peak, 1e30));
    values.blackbody_intensity = 1;
    values.blackbody_tint = {tint, tint, tint};
}

/// A file holds no material, and its densities are in no agreed unit. This shows it as a cloud, or as smoke and fire.
VolumeMaterial material_to_show(const Volume& volume) {
    constexpr double cloud_depth = 30, smoke_depth = 4;
    PrincipledVolume values{.color = {0.98f, 0.98f, 0.98f},
                            .density_attribute = scalar_grid_named(volume, "density"),
                            .temperature_attribute = scalar_grid_named(volume, "temperature")};
    if (!values.temperature_attribute.empty()) {
        const GridMeasures heat = measure(volume.grids.at(values.temperature_attribute));
        if (heat.peak > 0) show_fire(heat, values);
    }
    const bool burns = values.blackbody_intensity > 0;
    if (burns) values.color = PrincipledVolume{}.color;
    for (const char* name : {"Cd", "color"}) {
        if (volume.grids.contains(name)) values.color_attribute = name;
    }

    if (values.density_attribute.empty() && !burns) values.density_attribute = scalar_grid_named(volume, "");
    if (values.density_attribute.empty()) {
        values.density = 0;
    } else if (const GridMeasures density = measure(volume.grids.at(values.density_attribute)); density.peak > 0) {
        const double factor = (burns ? smoke_depth : cloud_depth) / (density.mean * density.side);
        values.density = static_cast<float>(std::clamp(factor, 1.0, 1e30));
    }
    return {values};
}

std::set<std::string> grids_read_by(const Volume& volume, const PrincipledVolume& values) {
    std::set<std::string> names{values.density_attribute, values.color_attribute};
    if (values.blackbody_intensity > 0) names.insert(values.temperature_attribute);
    std::erase_if(names, [&](const std::string& name) { return !volume.grids.contains(name); });
    return names;
}

/// The choice is a guess, and the user needs the grids' names to make another.
void report_choice(const Volume& volume, const std::set<std::string>& shown, const SourceFile& source) {
    std::vector<std::string> others;
    for (const auto& [name, grid] : volume.grids) {
        if (!shown.contains(name)) others.push_back(name);
    }
    if (std::ranges::none_of(volume.grids, [](const auto& entry) { return entry.second.channels == 1; })) {
        source.warn("nothing shows, since it has only grids of vectors, and none for a density");
    } else if (!others.empty()) {
        source.options().log.print(LogLevel::notice,
                                   R"(Showing "{}" of the grids, and not "{}"; a material can name others)",
                                   fmt::join(shown, R"(", ")"), fmt::join(others, R"(", ")"));
    }
}

/// A cloud has no shape without a sun from the side, and stands out over a blue sea. Fire needs a dark background.
Sky sky_to_show(const VolumeMaterial& material) {
    const float strength = glows(material) ? 0.5f : 1.15f;
    Sky sky{.color = {strength, strength, strength}};
    sky.daylight = Daylight{.sun_direction = {-0.3f, 0.7f, 0.65f}, .ground_albedo = {0.05f, 0.11f, 0.26f}};
    return sky;
}

/// Of the grid that has this many of its name before it in the file.
std::string repeated_name(const std::string& name, int repeat) {
    return repeat == 0 ? name : fmt::format("{}[{}]", name, repeat);
}

Volume read_volume(SourceFile& source) {
    GridFile file = run_reader(source);
    for (std::string& feature : file.ignored) source.ignore(std::move(feature));
    Volume volume;
    for (auto& [given, grid, repaired] : file.grids) {
        const std::string stem = given.empty() ? "grid" : given;
        std::string name = stem;
        for (int repeat = 1; volume.grids.contains(name); ++repeat) name = repeated_name(stem, repeat);
        if (repaired > 0)
            source.warn(
                fmt::format("grid \"{}\": {} values are not finite, and count as its background", name, repaired));
        volume.grids.emplace(std::move(name), std::move(grid));
    }
    if (volume.grids.empty()) fail(ErrorKind::input, "it has no grid of numbers or vectors on a regular lattice");
    check_volume(volume);
    if (std::ranges::all_of(volume.grids, [](const auto& entry) { return entry.second.bricks.empty(); }))
        source.warn("its grids are empty");
    return volume;
}

/// Houdini saves several clouds as grids of one name. Takes out each further set of the grids that the material reads.
std::vector<Volume> take_repeats(Volume& volume, const std::set<std::string>& names) {
    std::vector<Volume> repeats;
    for (int repeat = 1; !names.empty(); ++repeat) {
        const auto is_repeated = [&](const std::string& name) {
            return volume.grids.contains(repeated_name(name, repeat));
        };
        if (!std::ranges::all_of(names, is_repeated)) break;
        Volume& own = repeats.emplace_back();
        for (const std::string& name : names)
            own.grids.emplace(name, std::move(volume.grids.extract(repeated_name(name, repeat)).mapped()));
    }
    return repeats;
}

} // namespace

Geometry read_grids(SourceFile& source) { return volume_geometry(read_volume(source)); }

ImportedScene read_vdb(SourceFile& source) {
    // Light leaves a cloud only after many bounces.
    constexpr int bounces = 64;
    const std::string name = source.path().stem().string();
    Volume volume = read_volume(source);
    const auto material = std::make_shared<const VolumeMaterial>(material_to_show(volume));
    const std::set<std::string> shown = grids_read_by(volume, material->values);
    std::vector<Volume> parts = take_repeats(volume, shown);
    report_choice(volume, shown, source);
    parts.insert(parts.begin(), std::move(volume));

    ImportedScene imported;
    Scene& scene = imported.scene;
    scene.materials.emplace_back(Material{.name = "volume"}).volume = material;
    scene.meshes.push_back({name});
    for (Volume& part : parts)
        scene.meshes[0].parts.push_back({std::make_shared<const Geometry>(volume_geometry(std::move(part))), 0});
    scene.nodes.push_back({.name = name, .transform = unstated_frame(source), .mesh = 0});
    scene.sky = sky_to_show(*material);
    imported.settings.max_bounces = bounces;
    validate(scene);
    return imported;
}

} // namespace angara::engine
