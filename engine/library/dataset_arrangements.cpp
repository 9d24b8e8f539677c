// Data sets of arrangements.

#include <algorithm>

#include "angara/arrangement.h"
#include "dataset/arranged_dataset.h"
#include "library/dataset_job.h"
#include "library/staging.h"

namespace angara::engine {
namespace {

bool gets_labels(const ArrangerModel& model) { return !model.is_distractor && model.error.empty(); }

/// Also those of broken models, so that mending one changes no other's ID.
Categories categories_of(const Arranger& arranger, const DatasetOptions& options) {
    std::set<std::string> names;
    for (const ArrangerModel& model : arranger.models()) {
        if (!model.is_distractor) names.insert(model.category);
    }
    return Categories{options.categories, names};
}

/// Puts an `Arranger`'s scenes and models in a data set's terms.
class ArrangerAdapter {
public:
    ArrangerAdapter(const Arranger& arranger, const RenderSettings& settings, const DatasetOptions& options)
        : arranger_(arranger), settings_(settings), options_(options), categories_(categories_of(arranger, options)) {
        for (std::size_t index = 0; index < arranger.models().size(); ++index) {
            const ArrangerModel& model = arranger.models()[index];
            if (!gets_labels(model)) continue;
            const std::string name = model.file.empty() ? model.category : model.file.string();
            models_.push_back({index + 1, name, categories_.id_of(model.category, name),
                               model.scale * to_engine(model.bounds.low), model.scale * to_engine(model.bounds.high),
                               model.scale});
            indices_.push_back(index);
        }
        prefer_category_ids(models_);
    }

    /// It refers to this.
    ArrangementSource source() const {
        return {arranger_.digest(), categories_, models_,
                [this](std::size_t model) { return detail::model_of(arranger_.model_scene(indices_[model])); },
                [this](std::size_t view) { return at(view); }};
    }

private:
    ArrangedView at(std::size_t view) const {
        const Arrangement arrangement = arranger_.at(view);
        Shot shot = detail::shot_of(arrangement.scene, settings_, options_.look).shot;
        const RenderSettings own = arrangement.scene.settings();
        const auto [fx, fy, cx, cy] = arrangement.intrinsics;
        ArrangedView arranged{std::move(shot.scene),
                              shot.output,
                              {{own.width, own.height, fx, fy, cx, cy}, detail::to_engine(arrangement.camera)}};
        for (const PlacedModel& placed : arrangement.objects) {
            if (placed.is_distractor) continue;
            const std::uint32_t node = detail::Access::state(arrangement.scene).index_of(placed.node);
            arranged.groups.push_back({node, label_of(placed, arranged.scene.nodes[node].name)});
        }
        return arranged;
    }

    InstanceLabel label_of(const PlacedModel& placed, const std::string& name) const {
        const std::size_t model = std::ranges::lower_bound(indices_, placed.model.value()) - indices_.begin();
        const double scale = placed.scale / models_[model].file_scale;
        if (scale != 1 && options_.products.contains(DatasetProduct::bop)) {
            fail(ErrorKind::input, "BOP's poses are rigid, and its models have one size; leave out --object-scale, or "
                                   "write the labels \"poses\", which have a scale, in place of \"bop\"");
        }
        dmat4 to_world = detail::to_engine(placed.transform);
        for (int axis = 0; axis < 3; ++axis) to_world[axis] /= placed.scale;
        return {name, models_[model].category_id, model, to_world, scale};
    }

    const Arranger& arranger_;
    const RenderSettings& settings_;
    const DatasetOptions& options_;
    const Categories categories_;
    std::vector<LabeledModel> models_;
    /// For each of those, into the arranger's.
    std::vector<std::size_t> indices_;
};

} // namespace
} // namespace angara::engine

namespace angara {

DatasetResult render_dataset(Session& session, const Arranger& arranger, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks) {
    engine::DatasetJob job{session, options, callbacks};
    const engine::ArrangerAdapter adapter{arranger, settings, options};
    const engine::Shot look = detail::shot_of(Scene{}, settings, options.look).shot;
    const std::vector<std::filesystem::path> files = arranger.files();
    return job.run({std::make_unique<engine::ArrangedDataset>(adapter.source(), look.settings, look.output, options),
                    {files.begin(), files.end()}});
}

} // namespace angara
