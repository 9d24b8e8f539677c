// Random scenes for training data: models on a surface or in the air, with distractors, materials, light and a camera.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "angara/dataset_options.h"
#include "angara/scene.h"

namespace angara {

namespace detail {
struct ArrangerState;
}

/// A model's file, a folder that is searched for models at any depth, or a scene in memory.
struct ModelSource {
    std::filesystem::path path;
    /// In place of the path.
    std::optional<Scene> scene;
    /// By default a file's name without its extension; for one in a subfolder of `path`, that subfolder's name; and for
    /// a scene, "model" and its place in the list.
    std::string category;
    /// The longest side of its box in metres, whatever the options say about sizes.
    std::optional<double> size;
};

/// With both ends.
struct CountRange {
    int low = 0, high = 0;
};

/// What is generated around the objects: a floor with or without walls at random, always walls, never, or only a sky.
enum class Surroundings { mixed, room, floor, none };

/// Each arrangement draws evenly from every range. Lengths are in metres, angles in degrees, and shares from 0 to 1.
struct ArrangementOptions {
    /// For each kind of object, and for lamps.
    static constexpr int max_count = 1000;

    /// The objects that get labels, and others that only get in their way.
    std::vector<ModelSource> models, distractors;
    /// How files are read, and the log. `up` and `scale` apply to models and distractors.
    LoadOptions load;
    std::uint32_t seed = 0;

    /// How many models, distractors and generated shapes there are. No model repeats before all have been used.
    CountRange object_count{6, 12}, distractor_count{2, 6}, shape_count{0, 4};
    /// Where not 0, an arrangement draws from only so many of the models, and the next one exchanges one of them. That
    /// saves reading them again where they do not fit in `cache_bytes`.
    int pool = 0;

    /// Gives each model a longest side from this range, which it has in all arrangements and for every seed. Without
    /// it, models of about one size keep theirs, and others are brought to one size.
    std::optional<Interval> model_size;
    /// Keeps the sizes of all models and distractors, however they differ.
    bool keep_sizes = false;
    /// A further factor for each placed object.
    Interval object_scale{1, 1};

    /// Whether objects float, turned in any way. Otherwise they rest in stable poses.
    bool floating = false;
    /// The share of the objects that keep their +Y up.
    double upright = 0;
    /// The share of the ground that the objects cover, or of the space that their spheres fill.
    Interval density{0.3, 0.6};
    /// Spreads the objects over this box instead. On a generated floor, which lies at its bottom, its top is ignored.
    std::optional<Box> region;

    Surroundings surroundings = Surroundings::mixed;
    /// A scene that stands in place of the generated surroundings: a file, or one in memory.
    std::filesystem::path backdrop;
    std::optional<Scene> backdrop_scene;
    /// The name or path of its object that things rest on, such as a table. By default, any level surface that its
    /// own camera sees; without a camera, any at all.
    std::string surface;

    /// The share of the objects whose materials are replaced. A model without any always gets a random one.
    double random_materials = 0;
    /// The roughness of the others changes by at most this much.
    double roughness_jitter = 0.1;
    /// Images, or folders of them, for floors, walls and random materials. Without any, textures are generated.
    std::vector<std::filesystem::path> textures;

    /// Equirectangular maps, or folders of them. Without any, skies are generated, but a backdrop keeps its own.
    std::vector<std::filesystem::path> skies;
    CountRange lamp_count{1, 3};
    /// A factor on the light of those skies and lamps. At 1, a white floor is about white in the picture.
    Interval brightness{0.8, 1.5};

    /// Of the picture, in pixels.
    int width = 640, height = 480;
    /// Vertical; or in its place fx, fy, cx and cy in pixels, where the first pixel's centre is (0.5, 0.5).
    Interval fov{40, 40};
    std::optional<std::array<double, 4>> intrinsics;
    /// Of the camera: above the horizon, from +Z towards +X, and about its own axis.
    Interval elevation{15, 70}, azimuth{0, 360}, roll{-10, 10};
    /// From the middle of the objects. By default they about fill the picture.
    std::optional<Interval> distance;
    /// So many consecutive arrangements differ only in their cameras.
    int views_per_layout = 1;

    /// Models, textures and skies beyond this much memory are read again when they are needed. It changes no picture.
    std::uint64_t cache_bytes = std::uint64_t{4} << 30;
};

/// One of the models that an `Arranger` has found.
struct ArrangerModel {
    /// Empty for a scene in memory.
    std::filesystem::path file;
    std::string category;
    bool is_distractor = false;
    /// Why it is never placed; empty for a sound model.
    std::string error;
    /// Around its own scene; and the factor that gives it its size in arrangements.
    Box bounds;
    double scale = 1;
};

/// An object of an arrangement.
struct PlacedModel {
    /// Into `Arranger::models`; nothing for a generated shape.
    std::optional<std::size_t> model;
    /// A group at the top of the scene, which holds the model's objects. Unless it is a distractor, it has the model's
    /// category; no other object of the scene has any.
    ObjectId node{};
    /// From the model's own scene to the world: a scaling by `scale` about its origin, a rotation and a translation.
    Transform transform;
    /// The model's own factor, times one from `object_scale`.
    double scale = 1;
    bool is_distractor = false;
};

struct Arrangement {
    /// With its light and its view. Its settings have the picture's size.
    Scene scene;
    /// Distractors come last.
    std::vector<PlacedModel> objects;
    /// The view's rigid transform to the world; and its fx, fy, cx and cy. A `Camera` has square pixels, so where fx is
    /// not fy, only a data set renders with that fx.
    Transform camera;
    std::array<double, 4> intrinsics{};
};

/// Makes arrangements. It never changes, any number of threads may call it, and copies share what it has read.
class Arranger {
public:
    /// Called on the constructor's thread, several times a second. Whatever it throws, the constructor throws.
    using Progress = std::function<void(std::size_t files_read, std::size_t files)>;

    /// Reads every file once. A broken model, texture or sky gets a warning and is skipped, unless `load.strict` is
    /// set. Throws an input error for a bad option, and where no model is left. Only this call uses the log.
    explicit Arranger(const ArrangementOptions& options, const Progress& progress = {});

    /// In the order of the options, with a folder's files sorted by path. Distractors come last.
    const std::vector<ArrangerModel>& models() const;
    /// A model in its own space and size, as it is placed: posed, and without lamps, cameras or sky. Throws an input
    /// error for a broken one.
    Scene model_scene(std::size_t index) const;

    /// It follows from the options and `number` alone. Objects for which a region or a surface has no room are left
    /// out. Throws an input error where no object fits, no camera sees one, or a file has changed.
    Arrangement at(std::uint64_t number) const;

    /// Of the options that change arrangements, and of the inputs' contents, wherever the files lie.
    std::string digest() const;
    /// Every file that it reads.
    std::vector<std::filesystem::path> files() const;

private:
    friend struct detail::Access;
    std::shared_ptr<const detail::ArrangerState> state_;
};

} // namespace angara
