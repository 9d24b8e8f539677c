#pragma once

#include "dataset/dataset.h"

namespace angara::engine {

struct ArrangedView {
    /// With its light and its view.
    Scene scene;
    OutputOptions output;
    Pinhole camera;
    /// The objects that get labels.
    std::vector<LabeledGroup> groups;
};

/// Where arrangements come from. Any thread may call its functions, which throw input errors.
struct ArrangementSource {
    /// Of all that decides them.
    std::string digest;
    Categories categories;
    std::vector<LabeledModel> models;
    /// A model's scene, at the size that its file gives it.
    std::function<Scene(std::size_t model)> model_scene;
    std::function<ArrangedView(std::size_t view)> at;
};

/// A scene of its own for each view.
class ArrangedDataset : public Dataset {
public:
    /// Throws an input error for options that would choose cameras or light.
    ArrangedDataset(ArrangementSource source, const RenderSettings& settings, const OutputOptions& output,
                    const DatasetOptions& options);

    std::size_t size() const override { return options().views; }
    ViewLayout layout(std::size_t /*view*/, const ViewLabels& labels) const override {
        return {labels.camera.value_or(Pinhole{}), labels.instances};
    }
    const InstanceTable* shared_instances() const override { return nullptr; }
    const Categories& categories() const override { return source_.categories; }
    const std::vector<LabeledModel>& models() const override { return source_.models; }
    ModelSurface surface(std::size_t model) const override;

    std::string fingerprint(std::size_t view, int revision) const override;
    PictureRevision revision() const override { return revision_for(source_.at(0).scene, false); }

    std::unique_ptr<ViewStage> stage(std::vector<std::size_t> views, const StageContext& context) const override;

private:
    ArrangementSource source_;
    std::string recipe_;
};

} // namespace angara::engine
