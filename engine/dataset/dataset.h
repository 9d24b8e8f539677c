#pragma once

#include <functional>
#include <memory>

#include "dataset/instances.h"
#include "dataset/lighting.h"
#include "dataset/normalize.h"
#include "film/revision.h"
#include "image/output.h"

namespace angara::engine {

/// A view that is ready for a device.
struct StagedView {
    std::size_t view = 0;
    std::shared_ptr<const CompiledScene> compiled;
    Pinhole camera;
    OutputOptions output;
    /// It keeps the scene that it points into, unless the data set does.
    std::shared_ptr<const InstanceTable> instances;
    /// That it took to make.
    double seconds = 0;
};

/// Gives a run's views one after another, in an order of its own. Throws an input error.
class ViewStage {
public:
    virtual ~ViewStage() = default;
    virtual StagedView next() = 0;
};

/// What a stage may ask of the job.
struct StageContext {
    std::function<bool()> is_cancelled;
    /// The bytes on each device that may stay taken from view to view. It waits until the devices are found.
    std::function<std::uint64_t()> resident_bytes;
};

/// A model's triangles in its own space.
struct ModelSurface {
    std::vector<PlacedPart> parts;
    /// What they point into, unless the data set keeps that.
    std::shared_ptr<const Scene> scene;
};

/// Views and what they show. It never changes, and each view follows from its index alone.
class Dataset {
public:
    virtual ~Dataset() = default;
    Dataset(const Dataset&) = delete;
    Dataset& operator=(const Dataset&) = delete;

    /// With the products that others imply.
    const DatasetOptions& options() const { return options_; }
    bool has(DatasetProduct product) const { return options_.products.contains(product); }
    /// Whether each view has an EXR with the AOVs that were asked for by name.
    bool has_layers() const { return has_layers_; }
    /// Whether some product needs each instance's visible pixels, its whole mask, or its model.
    bool needs_regions() const;
    bool needs_wholes() const { return has(DatasetProduct::amodal) || has(DatasetProduct::bop); }
    bool needs_models() const;
    bool needs_instances() const { return has(DatasetProduct::masks) || needs_regions(); }

    /// As they were given, without a crop.
    const RenderSettings& settings() const { return settings_; }
    const OutputOptions& output() const { return output_; }
    /// With the view's size and noise, the AOVs that the products need, and a depth of 0 where nothing is hit.
    RenderSettings settings(const StagedView& staged) const;

    virtual std::size_t size() const = 0;
    /// It points into the data set or into `labels`, which are those of the view's record.
    virtual ViewLayout layout(std::size_t view, const ViewLabels& labels) const = 0;
    /// The instances of all views. Null where each view has its own, and so its record holds its layout.
    virtual const InstanceTable* shared_instances() const = 0;
    virtual const Categories& categories() const = 0;
    /// Empty unless it `needs_models`.
    virtual const std::vector<LabeledModel>& models() const = 0;
    virtual ModelSurface surface(std::size_t model) const = 0;
    virtual Lighting lighting(std::size_t /*view*/) const { return {}; }
    virtual std::optional<Normalization> normalization() const { return {}; }

    /// A hash of all that decides the view's files, but for the device. Neither the number of views nor the places of
    /// the input files count. It is the one that a build of this picture revision records.
    virtual std::string fingerprint(std::size_t view, int revision) const = 0;
    /// As `SceneDigests::reading`. A view must agree in it too.
    virtual std::string reading() const { return {}; }
    /// This build's, with the corrections that touch the views. It compiles a scene, which takes a while.
    virtual PictureRevision revision() const = 0;

    /// `views` are not empty. The data set must outlive the stage.
    virtual std::unique_ptr<ViewStage> stage(std::vector<std::size_t> views, const StageContext& context) const = 0;

protected:
    /// Throws an input error for settings out of range.
    Dataset(DatasetOptions options, RenderSettings settings, OutputOptions output);

    Chance chance(std::size_t view) const { return {settings_.seed, view}; }
    /// The part of a fingerprint that the settings and the options decide. `maps` are the digests of the sky maps.
    std::string choices(const std::vector<std::string>& maps) const;
    PictureRevision revision_for(const Scene& scene, bool relit, const std::set<std::string>& contents = {}) const;

private:
    DatasetOptions options_;
    RenderSettings settings_;
    OutputOptions output_;
    bool has_layers_ = false;
};

} // namespace angara::engine
