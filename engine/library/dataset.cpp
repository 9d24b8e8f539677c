// Data sets of one scene.

#include "angara/dataset.h"

#include "base/hash.h"
#include "dataset/documents.h"
#include "dataset/scene_dataset.h"
#include "library/bitmap_files.h"
#include "library/dataset_job.h"
#include "library/options.h"
#include "library/staging.h"
#include "session/fingerprints.h"

namespace angara::engine {
namespace {

/// Tells an edited scene from every other, whatever its view is: by what the kernels read, and by its instances.
std::string digest_of_edited(Scene scene, DatasetInstances level) {
    const std::string instances = instances_json({scene, scene.nodes.size(), {level}});
    scene.view = scene.nodes.size();
    scene.nodes.push_back({.name = "dataset camera", .camera = scene.cameras.size()});
    scene.cameras.emplace_back();
    return compiled_digest(*SceneController{}.compile(scene)) + digest(instances).hex();
}

} // namespace

LoadedDataset load_dataset(const SceneSource& source, const std::string& name, const DatasetOptions& options,
                           const Log& log, std::shared_ptr<SkyMaps> maps) {
    const SceneAndSettings loaded = source.load();
    std::set<std::filesystem::path> inputs = detail::input_files(loaded.scene);
    inputs.insert({source.name, options.poses});
    inputs.insert(options.variation.maps.begin(), options.variation.maps.end());

    auto [shot, origin] = detail::shot_of(loaded.scene, loaded.settings, options.look, options.variant);
    origin.import.log = log;
    Overrides& overrides = origin.overrides;
    overrides.staging.framing = detail::checked(Framing{.fov = options.fov});
    if (options.has_size)
        overrides.settings.set("size", std::vector{1.0 * shot.settings.width, 1.0 * shot.settings.height});
    if (options.seed_by_name)
        shot.settings.seed = static_cast<std::uint32_t>(digest(fmt::format("{} {}", shot.settings.seed, name)).low);
    if (!options.variation.maps.empty() && !std::holds_alternative<Vec3>(overrides.staging.sky.source)) {
        // A white sky holds the strength and the rotation, until each view gives it a map.
        overrides.staging.sky.source = Vec3{1, 1, 1};
        shot.scene.sky = Sky{};
        shot.relit = false;
    }
    if (!origin.is_as_loaded) shot.contents = {"edited " + digest_of_edited(shot.scene, options.instances)};
    return {std::make_unique<SceneDataset>(std::move(shot), origin.import, overrides, options, name, std::move(maps)),
            std::move(inputs)};
}

} // namespace angara::engine

namespace angara {

DatasetResult render_dataset(Session& session, const SceneSource& scene, const DatasetOptions& options,
                             const JobCallbacks& callbacks) {
    engine::DatasetJob job{session, options, callbacks};
    const std::string name = scene.name.empty() ? "object" : scene.name.stem().string();
    return job.run(engine::load_dataset(scene, name, options, job.log()));
}

DatasetResult render_dataset(Session& session, const Scene& scene, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks) {
    return render_dataset(session, {{}, [&] { return SceneAndSettings{scene, settings}; }}, options, callbacks);
}

} // namespace angara
