#include "dataset/arranged_dataset.h"

#include <glm/ext/matrix_transform.hpp>

#include "base/error.h"
#include "base/stopwatch.h"
#include "controller/resident_set.h"
#include "controller/scene_controller.h"
#include "dataset/lookahead.h"
#include "dataset/option_checks.h"

namespace angara::engine {
namespace {

constexpr int most_ahead = 12;

/// With 20 of 200 models in each, 99 % of the models occur in two of so many arrangements.
constexpr std::size_t largest_sample = 64;

/// Finds what the views share by looking at some of them. Null for a run that is too short to gain from it.
std::shared_ptr<const ResidentSet> find_resident(const ArrangementSource& source, const std::vector<std::size_t>& views,
                                                 const StageContext& context) {
    const std::size_t count = std::min(views.size() / 2, largest_sample);
    if (count < 2) return nullptr;
    Lookahead<Scene> sample{count, lookahead_depth(most_ahead),
                            [&](std::size_t index) { return source.at(views[index * views.size() / count]).scene; }};
    ResidentSurvey survey{context.resident_bytes()};
    while (!sample.empty() && !survey.is_full() && !context.is_cancelled()) {
        try {
            survey.add(sample.next());
        } catch (const Error&) {
            // It is reported in its turn, after the views before it.
            continue;
        }
    }
    return context.is_cancelled() ? nullptr : survey.compile();
}

/// A table with the scene that it points into.
struct OwnInstances {
    OwnInstances(Scene own, const std::vector<LabeledGroup>& groups) : scene(std::move(own)), table(scene, groups) {}

    const Scene scene;
    const InstanceTable table;
};

/// Arranges and compiles several views at once, ahead of the devices.
class ArrangementStage : public ViewStage {
public:
    ArrangementStage(const ArrangementSource& source, const RenderSettings& settings, std::vector<std::size_t> views,
                     const StageContext& context)
        : source_(source), settings_(settings), views_(std::move(views)), context_(context) {}

    StagedView next() override {
        if (!ahead_) begin();
        return ahead_->next();
    }

private:
    void begin() {
        const std::shared_ptr<const ResidentSet> resident = find_resident(source_, views_, context_);
        const std::size_t depth = lookahead_depth(most_ahead);
        while (controllers_.size() < depth) controllers_.emplace_back(Log{}, resident);
        ahead_.emplace(views_.size(), depth,
                       [this, depth](std::size_t index) { return make(views_[index], controllers_[index % depth]); });
    }

    StagedView make(std::size_t view, SceneController& controller) const {
        const Stopwatch watch;
        ArrangedView arranged = source_.at(view);
        const auto compiled =
            with_pixel_aspect(controller.compile(arranged.scene, settings_), arranged.camera.intrinsics);
        const auto own = std::make_shared<const OwnInstances>(std::move(arranged.scene), arranged.groups);
        return {view, compiled, arranged.camera, arranged.output, {own, &own->table}, watch.seconds()};
    }

    const ArrangementSource& source_;
    const RenderSettings& settings_;
    const std::vector<std::size_t> views_;
    const StageContext context_;
    std::deque<SceneController> controllers_;
    std::optional<Lookahead<StagedView>> ahead_;
};

} // namespace

ArrangedDataset::ArrangedDataset(ArrangementSource source, const RenderSettings& settings, const OutputOptions& output,
                                 const DatasetOptions& options)
    : Dataset(options, settings, output), source_(std::move(source)) {
    check_for_arrangements(options);
    recipe_ = digest(fmt::format("arrangements {} {} {}", source_.digest, choices({}), settings.seed)).hex();
}

ModelSurface ArrangedDataset::surface(std::size_t model) const {
    const auto scene = std::make_shared<const Scene>(source_.model_scene(model));
    ModelSurface found{placed_parts(*scene), scene};
    const dmat4 to_size = glm::scale(dmat4{1}, dvec3{source_.models[model].file_scale});
    for (PlacedPart& part : found.parts) part.to_world = to_size * part.to_world;
    return found;
}

std::string ArrangedDataset::fingerprint(std::size_t view, int /*revision*/) const {
    return digest(fmt::format("{} {}", recipe_, view)).hex();
}

std::unique_ptr<ViewStage> ArrangedDataset::stage(std::vector<std::size_t> views, const StageContext& context) const {
    return std::make_unique<ArrangementStage>(source_, settings(), std::move(views), context);
}

} // namespace angara::engine
