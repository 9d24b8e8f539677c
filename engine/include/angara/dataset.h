// Training data: views of a scene with their poses, depth, normals, masks and annotations.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "angara/dataset_options.h"
#include "angara/error.h"
#include "angara/job.h"
#include "angara/session.h"

namespace angara {

class Arranger;

/// A model that got no data set.
struct FailedModel {
    /// Into the list that was given.
    std::size_t index = 0;
    ErrorKind kind = ErrorKind::input;
    std::string message;
};

struct DatasetResult {
    /// Views: of this run, and all that the folder now lists.
    std::size_t written = 0, skipped = 0, listed = 0;
    bool cancelled = false;
    /// Taken before the lists were written, so that a signal which comes later need not count as a failure.
    ExitHold exit_hold;
    /// Of `render_datasets`, in the order of its list. Each got a warning.
    std::vector<FailedModel> failed;
};

/// Renders the views and lists all that are finished, also after a cancellation or a failure. The scene's framing is
/// ignored. Throws an input, a device or an output error.
DatasetResult render_dataset(Session& session, const SceneSource& scene, const DatasetOptions& options,
                             const JobCallbacks& callbacks = {});
DatasetResult render_dataset(Session& session, const Scene& scene, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks = {});

/// Renders the first `options.views` arrangements, with their own size, cameras and light; the options must not ask
/// for others. Each placed model is one instance, and nothing else gets a label.
DatasetResult render_dataset(Session& session, const Arranger& arranger, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks = {});

/// Gives each model a data set of its own, in a subfolder that has its name, and lists them in models.json. Several
/// are loaded at once, ahead of the devices. A shard is a share of the models. One that cannot be loaded or rendered
/// is recorded there and in the result, and the others go on. Any other error is thrown.
DatasetResult render_datasets(Session& session, const std::vector<SceneSource>& models, const DatasetOptions& options,
                              const JobCallbacks& callbacks = {});

/// The file itself; the models in a folder at any depth, in the order of their paths and without scene files; or those
/// that a .txt file names, one on each line and from its own folder. Throws an input error where there is none. Of the
/// options, `confine` applies.
std::vector<std::filesystem::path> find_models(const std::filesystem::path& path, const LoadOptions& options = {});

/// The names in a text file, one on each line, for `DatasetOptions::categories`. Throws an input error.
std::vector<std::string> read_categories(const std::filesystem::path& path);

/// The file itself, or a folder's .hdr and .exr files in the order of their names. Throws an input error for a folder
/// without any. Of the options, `confine` applies.
std::vector<std::filesystem::path> find_sky_maps(const std::filesystem::path& path, const LoadOptions& options = {});

} // namespace angara
