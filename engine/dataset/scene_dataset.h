#pragma once

#include "dataset/dataset.h"
#include "dataset/orbit.h"
#include "dataset/scene_models.h"
#include "dataset/sky_maps.h"
#include "session/shot.h"

namespace angara::engine {

/// Many views of one scene.
class SceneDataset : public Dataset {
public:
    /// Reads the poses. The shot is in its variant but not yet aimed, and was made with `import` and `overrides`.
    /// `name` is as in `InstanceRule`, and `maps` may be shared with other sets of these options. Throws an input
    /// error.
    SceneDataset(Shot shot, ImportOptions import, const Overrides& overrides, const DatasetOptions& options,
                 const std::string& name = {}, std::shared_ptr<SkyMaps> maps = {});

    /// Its view is a node and a camera of their own, which are still to be set for each view.
    const Scene& scene() const { return shot_.scene; }
    /// The options that the scene was loaded with, which hold for its sky maps too.
    const ImportOptions& import() const { return import_; }
    Pinhole camera(std::size_t view) const;

    std::size_t size() const override { return poses_.empty() ? options().views : poses_.size(); }
    ViewLayout layout(std::size_t view, const ViewLabels& /*labels*/) const override {
        return {camera(view), instances_->labels()};
    }
    const InstanceTable* shared_instances() const override { return instances_.get(); }
    const Categories& categories() const override { return instances_->categories(); }
    const std::vector<LabeledModel>& models() const override { return models_.models; }
    ModelSurface surface(std::size_t model) const override { return {models_.parts[model]}; }
    Lighting lighting(std::size_t view) const override;
    std::optional<Normalization> normalization() const override { return normalization_; }

    std::string fingerprint(std::size_t view, int revision) const override;
    std::string reading() const override { return reading_; }
    PictureRevision revision() const override { return revision_for(shot_.scene, shot_.relit, shot_.contents); }

    std::unique_ptr<ViewStage> stage(std::vector<std::size_t> views, const StageContext& context) const override;

private:
    Intrinsics chosen_lens(const glm::ivec2& size, const std::optional<double>& fov) const;
    void place_cameras(const Overrides& overrides);
    void find_instances(std::size_t nodes, const std::string& name);

    Shot shot_;
    ImportOptions import_;
    std::shared_ptr<SkyMaps> maps_;
    std::optional<Normalization> normalization_;
    std::vector<Pinhole> poses_;
    /// Of random views.
    OrbitOptions orbit_;
    Intrinsics lens_;
    /// Empty where no product needs them.
    std::shared_ptr<InstanceTable> instances_ = std::make_shared<InstanceTable>();
    SceneModels models_;
    /// The part of a fingerprint that all views share, and what it was in picture revision 0.
    std::string recipe_, first_recipe_;
    std::string reading_;
};

} // namespace angara::engine
