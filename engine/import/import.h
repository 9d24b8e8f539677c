#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "angara/settings.h"
#include "base/log.h"
#include "scene/scene.h"

namespace angara::engine {

enum class LightUnits {
    /// `blender` for a glTF file from Blender's exporter 3.4 or later, with a notice; else `uniform`.
    automatic,
    uniform,
    blender,
};

struct ImportOptions {
    LightUnits light_units = LightUnits::automatic;
    /// Makes every warning about the input an error.
    bool strict = false;
    Log log;
};

/// A scene, and what its file says about rendering it.
struct ImportedScene {
    Scene scene;
    /// The defaults, but for what a scene file sets.
    RenderSettings settings;
    /// Whether the file gave the width and height.
    bool has_size = false;
    /// The file's exposure in stops, and the name of its tone mapping.
    std::optional<float> exposure;
    std::optional<std::string> tonemap;
};

/// Reads a model or a scene file into a valid scene. Adds no camera and no light, but sets `view` to the file's chosen
/// or first camera. Throws an input error that names the file and the cause.
ImportedScene import_scene(const std::filesystem::path& path, const ImportOptions& options);

/// Reads an equirectangular map. Texels that are negative or not finite become black, with a warning.
std::shared_ptr<const Bitmap> import_sky_map(const std::filesystem::path& path, const ImportOptions& options);

} // namespace angara::engine
