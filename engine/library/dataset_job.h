// What the library's jobs for data sets share.
#pragma once

#include "angara/dataset.h"
#include "dataset/run.h"
#include "dataset/sky_maps.h"
#include "library/session_state.h"

namespace angara::engine {

struct LoadedDataset {
    std::unique_ptr<const Dataset> dataset;
    std::set<std::filesystem::path> inputs;
};

/// Views of the source's scene. `name` stands for it in labels and seeds. Throws an input error.
LoadedDataset load_dataset(const SceneSource& source, const std::string& name, const DatasetOptions& options,
                           const Log& log, std::shared_ptr<SkyMaps> maps = {});

/// One call of the public API, with the session's devices.
class DatasetJob {
public:
    /// Throws an input error for an option out of range.
    DatasetJob(Session& session, const DatasetOptions& options, const JobCallbacks& callbacks);

    const Log& log() const { return session_.options.log; }
    bool is_cancelled() const { return is_cancelled_(); }
    DatasetTotals& totals() { return totals_; }
    RunContext context(std::function<void(std::size_t written, std::size_t count)> progress);

    void show_progress(double fraction) const;
    /// As `run_frames`.
    void render(const FrameSource& source, std::size_t expected_frames);
    void write_statistics(FirstError& failure);

    /// The whole job, where it has one data set.
    DatasetResult run(LoadedDataset loaded);

private:
    Renderer& renderer();
    std::uint64_t resident_bytes();

    detail::SessionState& session_;
    const DatasetOptions& options_;
    const JobCallbacks& callbacks_;
    const std::function<bool()> is_cancelled_;
    DatasetTotals totals_;
};

} // namespace angara::engine
