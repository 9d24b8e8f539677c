#include "angara/arrangement.h"

#include "arrangement/arranger.h"
#include "arrangement/options.h"
#include "import/source_file.h"
#include "library/bitmap_files.h"
#include "library/scene_state.h"
#include "scene/own_light.h"

namespace angara {

using namespace detail;
using engine::arrangement::Inputs;
using engine::arrangement::Reading;

struct detail::ArrangerState {
    ArrangerState(ArrangementOptions given, const std::optional<Scene>& backdrop, Inputs inputs,
                  const Arranger::Progress& progress)
        : options(std::move(given)), catalogue(options, std::move(inputs), progress) {
        options.load.log = {};
        if (backdrop) {
            const engine::Shot& own = Access::state(*backdrop).shot;
            look = {.settings = own.settings, .output = own.output, .has_named_tonemap = own.has_named_tonemap};
        }
        look.settings.width = options.width;
        look.settings.height = options.height;
        look.settings.crop.reset();
    }

    ArrangementOptions options;
    engine::arrangement::Catalogue catalogue;
    /// What every arrangement's shot has besides its scene.
    engine::Shot look;
};

namespace {

Reading<engine::Scene> reading_of(const Scene& scene) {
    const std::set<std::filesystem::path> files = input_files(scene);
    return {Access::state(scene).posed(), 0, {files.begin(), files.end()}};
}

std::optional<Scene> backdrop_of(const ArrangementOptions& options) {
    if (options.backdrop.empty()) return options.backdrop_scene;
    LoadOptions load = options.load;
    load.camera.clear();
    load.up.reset();
    load.scale.reset();
    // Its notices advise on a studio that an arrangement does not keep.
    load.log_level = LogLevel::warning;
    return Scene::load(options.backdrop, load);
}

void add_backdrop(Inputs& inputs, const Scene& backdrop, const ArrangementOptions& options) {
    const SceneState& state = Access::state(backdrop);
    Reading<engine::Scene> reading = reading_of(backdrop);
    if (!options.backdrop.empty()) reading.contents = state.shot.contents;
    const bool needed_studio = state.shot.studio_reason == engine::StudioReason::first_light;
    inputs.backdrop_light = {!needed_studio && engine::has_light(reading.value), backdrop.exposure()};
    inputs.backdrop = std::move(reading);
    if (options.surface.empty()) return;
    inputs.surface =
        state.index_of(engine::within("the surface", [&] { return backdrop.find_object(options.surface); }));
}

} // namespace

Arranger::Arranger(const ArrangementOptions& options, const Progress& progress) {
    engine::arrangement::check_options(options);
    Inputs inputs{to_engine(options.load)};
    const std::optional<Scene> backdrop = backdrop_of(options);
    guarded([&] {
        if (backdrop) add_backdrop(inputs, *backdrop, options);
        for (const auto* sources : {&options.models, &options.distractors}) {
            for (const ModelSource& source : *sources)
                inputs.models.push_back(source.scene ? std::optional{reading_of(*source.scene)} : std::nullopt);
        }
    });
    // What the callback throws must pass `guarded` as it is.
    std::exception_ptr interruption;
    const Progress report = [&](std::size_t done, std::size_t count) {
        try {
            if (progress) progress(done, count);
        } catch (...) {
            interruption = std::current_exception();
            throw;
        }
    };
    try {
        guarded([&] { state_ = std::make_shared<const ArrangerState>(options, backdrop, std::move(inputs), report); });
    } catch (...) {
        std::rethrow_exception(interruption ? interruption : std::current_exception());
    }
}

const std::vector<ArrangerModel>& Arranger::models() const { return Access::state(*this).catalogue.models(); }

Scene Arranger::model_scene(std::size_t index) const {
    if (index >= models().size()) refuse("there is no model {}; there are {}", index, models().size());
    Scene scene;
    model_of(scene) = *guarded([&] { return state_->catalogue.model(index); }).scene;
    return scene;
}

Arrangement Arranger::at(std::uint64_t number) const {
    const ArrangerState& state = Access::state(*this);
    engine::arrangement::Arranged arranged = engine::within(fmt::format("arrangement {}", number), [&] {
        return guarded([&] { return arrange(state.catalogue, state.options, number); });
    });
    const engine::Intrinsics& lens = arranged.camera.intrinsics;
    Arrangement result{.camera = to_public(arranged.camera.to_world),
                       .intrinsics = {lens.fx, lens.fy, lens.cx, lens.cy}};
    SceneState& scene = Access::state(result.scene);
    for (const auto& [model, node, scale, is_distractor] : arranged.objects) {
        result.objects.push_back(
            {model, scene.object_at(node), to_public(arranged.scene.nodes[node].transform), scale, is_distractor});
    }
    scene.shot = state.look;
    scene.shot.scene = std::move(arranged.scene);
    return result;
}

std::string Arranger::digest() const {
    // It rises whenever the same options give other arrangements, so that no data set mixes the two.
    constexpr int version = 1;
    const ArrangerState& state = Access::state(*this);
    const std::string contents = guarded([&] { return state.catalogue.contents_text(); });
    return engine::digest(fmt::format("{}\n{}{}", version, engine::arrangement::options_text(state.options), contents))
        .hex();
}

std::vector<std::filesystem::path> Arranger::files() const {
    const std::set<std::filesystem::path>& files = Access::state(*this).catalogue.files();
    return {files.begin(), files.end()};
}

} // namespace angara
