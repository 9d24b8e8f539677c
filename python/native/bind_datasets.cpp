// Training data.

#include "angara/dataset.h"
#include "functions.h"

namespace angara::python {
namespace {

void add_dataset_records() {
    add_choices<DatasetProduct>({"color", "depth", "depth-mm", "normals", "masks", "coco", "poses", "amodal", "bop",
                                 "yolo", "yolo-seg", "sheet"});
    add_choices<DatasetInstances>({"object", "class", "group", "model"});
    add_tuple<Interval>("tuple[float, float] | float", "(low, high) or one number",
                        {member("low", &Interval::low), member("high", &Interval::high)})
        .spreads = true;
    add_record<OrbitOptions>(
        "OrbitOptions", "Where random cameras stand. They are level, and look at one point.",
        {member("elevation", &OrbitOptions::elevation, "Degrees above the horizon"),
         member("azimuth", &OrbitOptions::azimuth, "Degrees from +Z towards +X"),
         member("target", &OrbitOptions::target, "By default the middle of the model"),
         member("distance", &OrbitOptions::distance, "By default one from which every camera sees all of it")});
    using Variation = LightVariation;
    add_record<Variation>(
        "LightVariation", "How the light differs from view to view.",
        {member("maps", &Variation::maps, "Each view gets one of these files as its sky; see `find_sky_maps`"),
         member("sky_rotation", &Variation::sky_rotation, "Degrees, added to the sky's own"),
         member("sky_strength", &Variation::sky_strength, "A factor"),
         member("lamp_strength", &Variation::lamp_strength, "A factor for each lamp"),
         member("sky_tint", &Variation::sky_tint, "Red, green and blue each get a factor this near to 1"),
         member("lamp_tint", &Variation::lamp_tint, "The same for each lamp")});
    using Options = DatasetOptions;
    add_record<Options>(
        "DatasetOptions", "What a data set holds, and where it goes.",
        {member("folder", &Options::folder),
         member("views", &Options::views, "So many random views, unless there is a file of poses"),
         member("orbit", &Options::orbit, "Where their cameras stand"),
         member("poses", &Options::poses, "A transforms.json with the cameras"),
         member("poses_have_z_up", &Options::poses_have_z_up, "It wins over what that file says"),
         member("has_size", &Options::has_size, "Whether the settings' size wins over the poses'; `size` implies it"),
         member("intrinsics", &Options::intrinsics, "fx, fy, cx and cy in pixels"),
         member("fov", &Options::fov, "Or else the vertical field of view, in degrees"),
         member("variation", &Options::variation, "Of the light"),
         member("variant", &Options::variant, "Of the materials"),
         member("products", &Options::products, "What is written besides the colour"),
         member("extension", &Options::extension, "Of the colour: \".png\", \".jpg\" or \".exr\""),
         member("look", &Options::look, "A background and transparent glass also hide the sky"),
         member("normals_in_camera_space", &Options::normals_in_camera_space),
         member("instances", &Options::instances, "What gets one number in the masks"),
         member("shard", &Options::shard, "This run's views leave this remainder when divided by `shards`"),
         member("shards", &Options::shards),
         member("skip_existing", &Options::skip_existing, "Keeps the views whose every file is sound"),
         member("stats", &Options::stats, "A file for times and counts, as JSON"),
         member("categories", &Options::categories,
                "The classes in the order of their IDs; by default those that occur"),
         member("polygons", &Options::polygons, "COCO's masks are polygons, and not run-length encoded"),
         member("normalize", &Options::normalize, "Fits the scene into a unit box around the origin"),
         member("seed_by_name", &Options::seed_by_name, "Gives each of many models other cameras and light")});
    add_result<FailedModel>("FailedModel", "A model that got no data set.",
                            {result("index", &FailedModel::index, "Into the list of models"),
                             result("kind", &FailedModel::kind), result("message", &FailedModel::message)});
    add_result<DatasetResult>("DatasetResult", "What a run of a data set has done.",
                              {result("written", &DatasetResult::written, "Views of this run"),
                               result("skipped", &DatasetResult::skipped),
                               result("listed", &DatasetResult::listed, "All that the folder now lists"),
                               result("cancelled", &DatasetResult::cancelled),
                               result("failed", &DatasetResult::failed, "Of `render_datasets`")});
}

DatasetResult render_views(Session& session, const SceneSource& scene, const DatasetOptions& options) {
    return without_hold(render_dataset(session, scene, options, Task::current().job_callbacks(false)));
}

DatasetResult render_models(Session& session, const std::vector<SceneSource>& models, const DatasetOptions& options) {
    return without_hold(render_datasets(session, models, options, Task::current().job_callbacks(false)));
}

} // namespace

void bind_datasets(Module& module) {
    add_dataset_records();
    module.slow("render_dataset", render_views);
    module.slow("render_datasets", render_models);
    module.slow("find_models", find_models);
    module.slow("find_sky_maps", find_sky_maps);
    module.slow("read_categories", read_categories);
}

} // namespace angara::python
