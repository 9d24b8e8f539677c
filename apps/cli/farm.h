#pragma once

#include <memory>
#include <string>
#include <vector>

#include "angara/error.h"
#include "film/checkpoint.h"
#include "render/remote.h"

namespace angara::cli {

/// What has become of a job's frames.
struct Tally {
    engine::RenderResult totals;
    std::size_t written = 0, skipped = 0;
    double write_seconds = 0;
    /// The scenes that could not be rendered, and why the first could not.
    std::vector<std::string> failed;
    ErrorKind failure_kind = ErrorKind::input;
};

/// The processes that run one `render` command together.
class Farm {
public:
    Farm() = default;
    virtual ~Farm() = default;
    Farm(const Farm&) = delete;
    Farm& operator=(const Farm&) = delete;

    virtual std::size_t size() const = 0;
    /// One does: it writes a shared frame, and the reports.
    virtual bool leads() const = 0;

    /// Every process's first call, which waits for all, so that none writes before the lead has accepted the command.
    /// Throws an input error where they differ in their builds or in `job`.
    virtual void begin(const std::string& job) = 0;

    /// Counts up for each scene, so that no two processes get the same frame.
    virtual std::size_t claim_frame(std::size_t scene) = 0;

    /// To share one frame, the lead waits for the others, which then follow it. Throws an input error where one of them
    /// has another scene.
    virtual std::vector<std::shared_ptr<engine::Remote>> wait_for_followers(const engine::FilmRecord& frame) = 0;
    virtual std::unique_ptr<engine::RemoteLead> follow(const engine::FilmRecord& frame) = 0;

    /// Every process's last call, which waits for all. The lead's tally gains the others'.
    virtual void finish(Tally& tally) = 0;
};

} // namespace angara::cli
