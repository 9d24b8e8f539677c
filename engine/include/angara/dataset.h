// Training data: views of a scene with their poses, depth, normals, masks and annotations.
#pragma once

#include <filesystem>
#include <vector>

#include "angara/dataset_options.h"
#include "angara/job.h"
#include "angara/session.h"

namespace angara {

struct DatasetResult {
    /// Views: of this run, and all that the folder now lists.
    std::size_t written = 0, skipped = 0, listed = 0;
    bool cancelled = false;
    /// Taken before the lists were written, so that a signal which comes later need not count as a failure.
    ExitHold exit_hold;
};

/// Renders the views and lists all that are finished, also after a cancellation or a failure. The scene's framing is
/// ignored. Throws an input, a device or an output error.
DatasetResult render_dataset(Session& session, const SceneSource& scene, const DatasetOptions& options,
                             const JobCallbacks& callbacks = {});
DatasetResult render_dataset(Session& session, const Scene& scene, const RenderSettings& settings,
                             const DatasetOptions& options, const JobCallbacks& callbacks = {});

/// The file itself, or a folder's .hdr and .exr files in the order of their names. Throws an input error for a folder
/// without any. Of the options, `confine` applies.
std::vector<std::filesystem::path> find_sky_maps(const std::filesystem::path& path, const LoadOptions& options = {});

} // namespace angara
