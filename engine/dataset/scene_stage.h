#pragma once

#include "controller/scene_controller.h"
#include "dataset/scene_dataset.h"

namespace angara::engine {

/// Sets one scene up for one view after another. Only the camera and the light are compiled again.
class SceneStage : public ViewStage {
public:
    SceneStage(const SceneDataset& dataset, std::shared_ptr<const InstanceTable> instances,
               std::vector<std::size_t> views);

    StagedView next() override;

private:
    /// Puts together the views that have the same sky map, so that each map is read, compiled and uploaded once. The
    /// largest view comes first, so that a lack of memory shows before any is rendered.
    void order(std::vector<std::size_t>& views) const;
    void light(const Lighting& lighting);

    const SceneDataset& dataset_;
    std::shared_ptr<const InstanceTable> instances_;
    std::vector<std::size_t> views_;
    std::size_t given_ = 0;
    Scene scene_;
    /// The one that the scene's sky has.
    std::optional<std::size_t> map_;
    SceneController controller_;
};

} // namespace angara::engine
