#pragma once

#include "controller/scene_controller.h"
#include "dataset/dataset.h"

namespace angara::engine {

/// Sets a dataset's scene up for one view after another. Only the camera and the light are compiled again.
class ViewStage {
public:
    ViewStage(const Dataset& dataset, ImportOptions import);

    /// Puts together the views that have the same sky map, so that each map is read, compiled and uploaded once. The
    /// largest view comes first, so that a lack of memory shows before any is rendered.
    void order(std::vector<std::size_t>& views) const;

    /// Throws an input error now for any sky map that cannot be read. Mending one later would change the whole set.
    void check_maps() const;

    std::shared_ptr<const CompiledScene> compile(std::size_t view);

private:
    void light(const Lighting& lighting);

    const Dataset& dataset_;
    ImportOptions import_;
    Scene scene_;
    /// The one that the scene's sky has.
    std::optional<std::size_t> map_;
    SceneController controller_;
};

} // namespace angara::engine
