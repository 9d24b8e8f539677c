#pragma once

#include "dataset/instances.h"
#include "dataset/lighting.h"
#include "dataset/orbit.h"
#include "film/revision.h"
#include "session/shot.h"

namespace angara::engine {

/// A scene and its views. It never changes, and each view follows from its index alone.
class Dataset {
public:
    /// Reads the poses. The shot is not yet aimed, and was made with `import` and `overrides`. Throws an input error.
    Dataset(Shot shot, const ImportOptions& import, const Overrides& overrides, DatasetOptions options);

    const DatasetOptions& options() const { return options_; }
    /// Its view is a node and a camera of their own, which are still to be set for each view.
    const Shot& shot() const { return shot_; }
    /// Empty without masks and annotations.
    const InstanceTable& instances() const { return instances_; }
    bool has(DatasetProduct product) const { return options_.products.contains(product); }
    /// Whether each view has an EXR with the AOVs that were asked for by name.
    bool has_layers() const { return has_layers_; }

    std::size_t size() const { return poses_.empty() ? options_.views : poses_.size(); }
    Pinhole camera(std::size_t view) const;
    Lighting lighting(std::size_t view) const;
    /// With the AOVs that the products need, and a depth of 0 where nothing is hit.
    RenderSettings settings(std::size_t view) const;

    /// A hash of all that decides the view's files, but for the device. Neither the number of views nor the places of
    /// the input files count. It is the one that a build of this picture revision records.
    std::string fingerprint(std::size_t view, int revision) const;

    /// As `SceneDigests::reading`. A view must agree in it too.
    const std::string& reading() const { return reading_; }

    /// This build's, with the corrections that touch the views. It compiles the scene, which takes a while.
    PictureRevision revision() const;

private:
    Chance chance(std::size_t view) const { return {shot_.settings.seed, view}; }
    Intrinsics chosen_lens(const glm::ivec2& size, const std::optional<double>& fov) const;
    void place_cameras(const Overrides& overrides, const ImportOptions& import);

    DatasetOptions options_;
    Shot shot_;
    bool has_layers_ = false;
    std::vector<Pinhole> poses_;
    /// Of random views.
    Intrinsics lens_;
    InstanceTable instances_;
    /// The part of a fingerprint that all views share, and what it was in picture revision 0.
    std::string recipe_, first_recipe_;
    std::string reading_;
};

} // namespace angara::engine
