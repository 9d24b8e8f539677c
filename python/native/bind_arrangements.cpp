// Random arrangements, and data sets of them.

#include "angara/arrangement.h"
#include "angara/dataset.h"
#include "functions.h"

namespace angara::python {

template <>
inline constexpr const char* handle_name<Arranger> = "Arranger";

namespace {

void add_option_records() {
    add_choices<Surroundings>({"mixed", "room", "floor", "none"});
    add_tuple<CountRange>("tuple[int, int] | int", "(low, high) or one whole number",
                          {member("low", &CountRange::low), member("high", &CountRange::high)})
        .spreads = true;
    add_record<ModelSource>(
        "ModelSource", "A model's file, a folder that is searched for models, or a scene in memory.",
        {member("path", &ModelSource::path), member("scene", &ModelSource::scene, "In place of the path"),
         member("category", &ModelSource::category, "By default the file's name, or that of its subfolder"),
         member("size", &ModelSource::size, "The longest side of its box, in metres")});
    using Options = ArrangementOptions;
    add_record<Options>(
        "ArrangementOptions", "Each arrangement draws evenly from every range. Lengths are in metres.",
        {member("models", &Options::models, "The objects that get labels"),
         member("distractors", &Options::distractors, "Objects that only get in their way"),
         member("load", &Options::load, "How files are read"),
         member("seed", &Options::seed, "Arrangement n depends only on it, n and these options"),
         member("object_count", &Options::object_count, "How many models are placed"),
         member("distractor_count", &Options::distractor_count),
         member("shape_count", &Options::shape_count, "How many generated shapes are added as distractors"),
         member("pool", &Options::pool, "Where not 0, each arrangement draws from only so many models"),
         member("model_size", &Options::model_size, "Gives each model a longest side from this range"),
         member("keep_sizes", &Options::keep_sizes, "Keeps the models' sizes, however they differ"),
         member("object_scale", &Options::object_scale, "A further factor for each placed object"),
         member("floating", &Options::floating, "Objects float, instead of resting in stable poses"),
         member("upright", &Options::upright, "The share of the objects that keep their +Y up"),
         member("density", &Options::density, "The share of the ground or the space that they fill"),
         member("region", &Options::region, "Spreads them over this box instead"),
         member("surroundings", &Options::surroundings, "What is generated around them"),
         member("backdrop", &Options::backdrop, "A scene's file that stands in its place"),
         member("backdrop_scene", &Options::backdrop_scene, "The same in memory"),
         member("surface", &Options::surface, "Its object that things rest on; by default, any level surface"),
         member("random_materials", &Options::random_materials,
                "The share of the objects whose materials are replaced"),
         member("roughness_jitter", &Options::roughness_jitter, "The most by which the others' roughness changes"),
         member("textures", &Options::textures, "Images or folders; without any, textures are generated"),
         member("skies", &Options::skies, "Maps or folders; without any, skies are generated"),
         member("lamp_count", &Options::lamp_count),
         member("brightness", &Options::brightness, "A factor on the light; at 1, a white floor is about white"),
         member("width", &Options::width, "Of the picture"),
         member("height", &Options::height),
         member("fov", &Options::fov, "Vertical, in degrees"),
         member("intrinsics", &Options::intrinsics, "Or in its place fx, fy, cx and cy in pixels"),
         member("elevation", &Options::elevation, "Of the camera, in degrees above the horizon"),
         member("azimuth", &Options::azimuth, "From +Z towards +X"),
         member("roll", &Options::roll, "About its axis"),
         member("distance", &Options::distance, "From the objects; by default they about fill the picture"),
         member("views_per_layout", &Options::views_per_layout, "So many in a row differ only in their cameras"),
         member("cache_bytes", &Options::cache_bytes, "Files beyond this much memory are read again when needed")})
        .complete = [](void* options) { complete_load_options(&static_cast<Options*>(options)->load); };
}

void add_result_records() {
    add_result<ArrangerModel>("ArrangerModel", "One of the models that an arranger has found.",
                              {result("file", &ArrangerModel::file), result("category", &ArrangerModel::category),
                               result("is_distractor", &ArrangerModel::is_distractor),
                               result("error", &ArrangerModel::error, "Why it is never placed; else empty"),
                               result("bounds", &ArrangerModel::bounds, "Around its own scene"),
                               result("scale", &ArrangerModel::scale, "Gives it its size in arrangements")});
    add_result<PlacedModel>(
        "PlacedModel", "An object of an arrangement.",
        {result("model", &PlacedModel::model, "An index into `Arranger.models`; None for a generated shape"),
         result("node", &PlacedModel::node, "The group that holds its objects"),
         result("transform", &PlacedModel::transform, "From the model's own scene to the world, with the scale"),
         result("scale", &PlacedModel::scale), result("is_distractor", &PlacedModel::is_distractor)});
    add_result<Arrangement>("Arrangement", "A random scene, and where its objects are.",
                            {result("scene", &Arrangement::scene, "With its light, its view and the picture's size"),
                             result("objects", &Arrangement::objects, "Distractors come last"),
                             result("camera", &Arrangement::camera, "The view's transform to the world"),
                             result("intrinsics", &Arrangement::intrinsics, "fx, fy, cx and cy in pixels")});
}

Arranger new_arranger(const ArrangementOptions& options) {
    Task& task = Task::current();
    return Arranger{options, [&task](std::size_t files_read, std::size_t files) {
                        if (task.is_cancelled) throw Error{ErrorKind::input, "reading the models was cancelled"};
                        task.fraction = static_cast<double>(files_read) / std::max(1.0, static_cast<double>(files));
                    }};
}

DatasetResult render_arrangements(Session& session, const Arranger& arranger, const RenderSettings& settings,
                                  const DatasetOptions& options) {
    return without_hold(render_dataset(session, arranger, settings, options, Task::current().job_callbacks(false)));
}

} // namespace

void bind_arrangements(Module& module) {
    add_option_records();
    add_result_records();
    module.handle<Arranger>();
    module.quick(
        "arrangement_options", +[](const ArrangementOptions& options) { return options; });
    module.slow("arranger_new", new_arranger);
    module.quick("arranger_models", &Arranger::models);
    module.slow("arranger_model_scene", &Arranger::model_scene);
    module.slow("arranger_at", &Arranger::at);
    module.quick("arranger_digest", &Arranger::digest);
    module.quick("arranger_files", &Arranger::files);
    module.slow("render_arrangements", render_arrangements);
}

} // namespace angara::python
