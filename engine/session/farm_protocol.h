#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "film/checkpoint.h"
#include "render/remote.h"
#include "session/farm_message.h"

namespace angara::engine {

/// What has become of a batch's frames.
struct Tally {
    RenderResult totals;
    std::size_t written = 0, skipped = 0;
    double write_seconds = 0;
    /// The scenes that could not be rendered, and why the first could not.
    std::vector<std::string> failed;
    ErrorKind failure_kind = ErrorKind::input;
    /// The first of a file or a denoiser, which the batch went on after.
    std::optional<Error> error;
    /// Whether a cancellation left some frame undone.
    bool is_cut_short = false;
};

/// What the ranks of a farm say to one another. Rank 0 leads, and renders too.
class FarmProtocol {
public:
    /// Opens the farm.
    FarmProtocol(Farm& farm, Log log);

    std::size_t size() const { return static_cast<std::size_t>(farm_.size()); }
    bool leads() const { return farm_.rank() == 0; }

    /// Every rank's first call, which waits for all, so that none writes before the lead has accepted the batch.
    /// Throws an input error where they differ in their builds or in `job`. From then on, another thread asks
    /// `is_cancelled_here` a few times a second.
    void begin(const std::string& job, std::function<bool()> is_cancelled_here);

    /// Whether word has come that some rank is cancelled.
    bool is_cancelled() const { return is_cancelled_; }

    /// For a scene whose frames several ranks may render. Throws an input error where the first of them gave another
    /// description.
    void agree_on_scene(std::size_t scene, const std::string& description);

    /// Counts up for each scene, so that no two ranks get the same frame.
    std::size_t claim_frame(std::size_t scene);

    /// To share one frame, the lead waits for the others, which then follow it. Throws an input error where one of them
    /// has another scene.
    std::vector<std::shared_ptr<Remote>> wait_for_followers(const FilmRecord& frame);
    std::unique_ptr<RemoteLead> follow(const FilmRecord& frame);

    /// Every rank's last call, which waits for all and closes the farm. The lead's tally gains the others'.
    void finish(Tally& tally);

private:
    struct Board;

    /// Of the lead's board, on any rank and thread.
    Message ask(Message question);
    void agree_on_job(const std::string& job);
    void share_cancellation();

    Farm& farm_;
    const Mail mail_;
    const Log log_;
    /// Shared with the farm's responder, which may outlive this.
    const std::shared_ptr<Board> board_;
    /// A farm need not tell the answers to two threads apart.
    std::mutex asking_;
    std::function<bool()> is_cancelled_here_;
    std::atomic<bool> is_cancelled_ = false;
    std::jthread watcher_;
};

} // namespace angara::engine
