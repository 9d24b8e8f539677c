#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "angara/log.h"

namespace angara {

enum class Axis { x, y, z };

/// `blender` undoes the factor that Blender's glTF exporter puts on lamps. `automatic` does so for its files.
enum class LightUnits { automatic, uniform, blender };

struct LoadOptions {
    /// The name of a camera, or its object's name or path. Where empty, the file's own choice.
    std::string camera;
    /// Makes every warning about the file an error.
    bool strict = false;
    /// Without a callback, messages are dropped.
    LogCallback log;
    LogLevel log_level = LogLevel::notice;
    /// Where not empty, no file outside this folder is read, whatever a file names or links to.
    std::filesystem::path confine;
    /// For a model whose file does not say: the axis that points up, and the metres in one of its units.
    std::optional<Axis> up;
    std::optional<double> scale;
    LightUnits light_units = LightUnits::automatic;
    /// A scene's textures with a longer side are scaled down.
    std::optional<int> max_texture_size;
    /// Of the spheres that show a point cloud, in the file's units. Without it, the file's own or one that closes the
    /// gaps between them.
    std::optional<double> point_radius;
    /// Of a .blend file or a USD stage. Without it, the frame at which the file was saved, or the stage's first.
    std::optional<int> frame;
    /// The interpreter, with the package `angara`, that reads .blend and USD files. Where empty, the one that
    /// ANGARA_PYTHON names, or else python3.
    std::filesystem::path python;
    /// For USD: the variant to select in each variant set. "color" means every set of that name, and "/Car:color" that
    /// of one prim.
    std::map<std::string, std::string> variants;
};

} // namespace angara
