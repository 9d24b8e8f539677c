#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "angara/load_options.h"
#include "angara/pose.h"
#include "angara/settings.h"
#include "base/log.h"
#include "scene/scene.h"

namespace angara::engine {

/// How a sequence plays the frame that is read for it.
struct Playback {
    double fps = 24;
    /// Whether it needs the times around the frame, for motion blur or motion vectors.
    bool with_motion = false;
};

/// The names of the variants in each variant set of a USD stage.
using VariantSets = std::map<std::string, std::set<std::string>>;

struct ImportOptions {
    LightUnits light_units = LightUnits::automatic;
    /// Makes every warning about the input an error.
    bool strict = false;
    Log log;
    /// For a model whose file does not say: the axis that points up, and the metres in one of its units.
    std::optional<Axis> up;
    std::optional<double> scale;
    /// A texture with a longer side is scaled down.
    std::optional<int> max_texture_size;
    /// Where not empty, no file outside this folder is read.
    std::filesystem::path confine;
    /// Of the spheres that show a point cloud, in the file's units.
    std::optional<double> point_radius;
    /// As in `LoadOptions`.
    std::optional<int> frame;
    std::filesystem::path python;
    std::map<std::string, std::string> variants;
    std::optional<Playback> playback;
};

/// Of a file that numbers its frames itself.
struct FileFrame {
    enum class Kind {
        /// Only the file's own program can play it, so each frame is read by itself, with its own motion blur.
        blurred,
        /// Each frame is read by itself, with the animation around it that `ImportOptions::playback` asks for.
        single,
        /// The scene's animation holds all frames.
        whole,
    };

    int number = 0;
    double fps = 24;
    /// Whether each frame has other noise.
    bool varies_seed = false;
    /// Those of this frame, so that another need not repeat them.
    std::vector<std::string> warnings;
    Kind kind = Kind::blurred;
    /// In seconds: when its animation starts and ends. Not for `blurred`.
    double start = 0, end = 0;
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
    /// Every file that was read for it.
    std::vector<std::filesystem::path> files;
    /// What its files hold that is not rendered, each once.
    std::vector<std::string> ignored;
    /// For each file, its path from the scene's folder and a digest of the bytes that were read. Checkpoints depend on
    /// the form of these texts.
    std::set<std::string> contents;
    /// Whether the default material is the file's own, as in a scene file. A model that is placed in a scene file takes
    /// that file's instead.
    bool has_default_material = false;
    /// What a transparent picture lies on in a format without alpha. Only an archive sets it.
    vec3 backdrop{0};
    std::optional<Pose> pose;
    std::optional<FileFrame> frame;
    VariantSets variant_sets;
    /// As `OutputOptions::background` and `Staging::shadow_ground`.
    std::optional<vec3> background;
    bool shadow_ground = false;
    /// The one of the scene's variants that it shows, if any.
    std::string variant;
};

/// Reads a model, a scene file or an archive into a valid scene. Adds no camera and no light, but sets `view` to the
/// file's chosen or first camera. Throws an input error that names the file and the cause.
ImportedScene import_scene(const std::filesystem::path& path, const ImportOptions& options);

/// Reads an equirectangular map. Texels that are negative or not finite become black, with a warning.
std::shared_ptr<const Bitmap> import_sky_map(const std::filesystem::path& path, const ImportOptions& options);

} // namespace angara::engine
