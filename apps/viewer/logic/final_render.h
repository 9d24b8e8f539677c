#pragma once

#include <atomic>
#include <future>

#include "angara/batch.h"

namespace angara::viewer {

/// Renders to files on another thread, one batch at a time. For use by one thread.
class FinalRender {
public:
    /// `changed` is called on any thread, when the batch has come further and when it has ended.
    FinalRender(RendererOptions options, std::function<void()> changed)
        : options_(std::move(options)), changed_(std::move(changed)) {}
    /// Cancels it.
    ~FinalRender() { cancel(); }
    FinalRender(const FinalRender&) = delete;
    FinalRender& operator=(const FinalRender&) = delete;

    /// None is running.
    void start(SceneSource scene, BatchOptions batch);
    /// Frames that are finished stay.
    void cancel();

    /// From `start` until `complete` has seen its end.
    bool is_running() const { return result_.valid(); }
    bool is_cancelling() const { return cancels_; }
    int percent() const { return percent_; }
    /// The name of its first output.
    const std::string& name() const { return name_; }
    /// Once a batch has ended: says how, in a sentence, or throws its error.
    std::optional<std::string> complete();

private:
    const RendererOptions options_;
    const std::function<void()> changed_;
    /// It is made on first use and kept, since destroying it would wait for a compiler.
    std::optional<Session> session_;
    std::atomic<int> percent_ = 0;
    std::atomic<bool> cancels_ = false;
    std::string name_;
    std::future<std::string> result_;
    /// Its destructor waits for the batch.
    std::future<void> thread_;
};

} // namespace angara::viewer
