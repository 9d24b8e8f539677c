// What a data set holds, and where it goes.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "angara/image.h"
#include "angara/transform.h"

namespace angara {

/// With both ends.
struct Interval {
    double low = 0, high = 0;
};

/// Where random cameras stand. They are level, and look at one point.
struct OrbitOptions {
    /// Degrees above the horizon, and from +Z towards +X.
    Interval elevation{0, 90}, azimuth{0, 360};
    /// By default the middle of the model, and a distance from which every camera sees all of it.
    std::optional<Point> target;
    std::optional<Interval> distance;
};

/// How the light differs from view to view.
struct LightVariation {
    /// Each view gets one of these files as its sky.
    std::vector<std::filesystem::path> maps;
    /// Degrees, added to the sky's own.
    Interval sky_rotation;
    /// Factors. Each lamp gets its own.
    Interval sky_strength{1, 1}, lamp_strength{1, 1};
    /// Red, green and blue are each multiplied by a factor this near to 1; at most 1.
    double sky_tint = 0, lamp_tint = 0;
};

enum class DatasetProduct {
    color,
    depth,
    depth_mm,
    normals,
    masks,
    coco,
    /// These two imply `coco`, and add to each annotation: its 6-DoF pose and its 3D box; its whole mask, as if nothing
    /// hid it, and the share of that which is visible.
    poses,
    amodal,
    /// Pictures, depth, poses, both kinds of mask and the models, in BOP's layout.
    bop,
    /// YOLO's labels: boxes, or in their place outlines.
    yolo,
    yolo_seg,
    /// A contact sheet: some views with their boxes, masks and pose axes drawn on.
    sheet,
};

/// What gets one number in the masks: an object, a node with a class, a group, or the whole scene.
enum class DatasetInstances { object, category, group, model };

struct DatasetOptions {
    static constexpr std::size_t max_views = 10'000'000;

    std::filesystem::path folder;

    /// Random views, unless there is a file of poses. The settings' seed chooses them and their light.
    std::size_t views = 0;
    OrbitOptions orbit;
    /// A transforms.json, and whether its world has +Z up. That wins over what the file says.
    std::filesystem::path poses;
    std::optional<bool> poses_have_z_up;
    /// Whether the settings' size was chosen for these views. If not, poses keep their own.
    bool has_size = false;
    /// fx, fy, cx and cy in pixels, or else a vertical field of view in degrees. They replace those of the poses.
    std::optional<std::array<double, 4>> intrinsics;
    std::optional<double> fov;

    LightVariation variation;
    std::optional<std::string> variant;

    /// The colour is always written, and an EXR of the settings' AOVs where there are any.
    std::set<DatasetProduct> products{DatasetProduct::depth, DatasetProduct::depth_mm, DatasetProduct::normals,
                                      DatasetProduct::masks, DatasetProduct::coco};
    /// Of the colour: ".png", ".jpg" or ".exr".
    std::string extension = ".png";
    /// A background and transparent glass also hide the sky.
    SaveOptions look;
    bool normals_in_camera_space = false;
    DatasetInstances instances = DatasetInstances::object;

    /// This run's views are those that leave the remainder `shard` when divided by `shards`. Jobs that make
    /// different views of one set may share a folder; any other job there is an output error.
    std::size_t shard = 0, shards = 1;
    /// Keeps the views whose every file is sound. One of another scene or other options is an input error.
    bool skip_existing = false;
    /// Times and counts as JSON, summed over the views.
    std::optional<std::filesystem::path> stats;

    /// The classes in the order of their IDs, which count from 1, and in YOLO's labels from 0. An instance of another
    /// class is an input error, and one without any gets no label. By default, those that occur, by name.
    std::vector<std::string> categories;
    /// COCO's masks are polygons, and not run-length encoded.
    bool polygons = false;
    /// Moves and scales the scene, so that its box has its middle at the origin and a longest side of 1.
    bool normalize = false;
    /// Mixes the source's name into the seed, so that each of many models is seen from other places.
    bool seed_by_name = false;
};

} // namespace angara
