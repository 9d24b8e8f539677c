#pragma once

#include <set>
#include <string>

#include "render/renderer.h"

namespace angara::engine {

/// Of the workers that have sampled.
std::set<std::string> device_models(std::span<const WorkerStatistics> workers);

/// Records in the image's header how it was made. Nothing there depends on how the work was shared among devices of
/// one model, so such renders give identical files.
void stamp_header(RenderResult& result, const RenderSettings& settings);

/// Adds a frame's counts and times to those of a batch.
void add_to_totals(RenderResult& totals, const RenderResult& frame);

/// Wall-clock seconds of what the renderer does not see.
struct StageTimes {
    /// Reading the files, and compiling the scene.
    double import = 0, build = 0;
    /// After that, waiting for device discovery.
    double discovery = 0;
    double write = 0, total = 0;
};

/// The document of `--stats`.
std::string statistics_json(const RenderResult& result, const StageTimes& times);

} // namespace angara::engine
