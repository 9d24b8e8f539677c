#include "viewer/logic/final_render.h"

#include <fmt/core.h>

#include "common/signals.h"

namespace angara::viewer {

void FinalRender::start(SceneSource scene, BatchOptions batch) {
    if (!session_) session_.emplace(SessionOptions{options_, SessionMode::final_image});
    percent_ = 0;
    cancels_ = false;
    name_ = batch.outputs.at(0).filename().string();

    const auto progress = [this](double fraction, double /*seconds*/) {
        // A cancellation that came before the batch began has not reached it.
        if (cancels_) session_->cancel();
        const auto percent = static_cast<int>(100 * fraction);
        if (percent_.exchange(percent) != percent) changed_();
    };
    std::packaged_task<std::string()> task{[this, progress, source = std::move(scene), options = std::move(batch)] {
        const BatchResult result =
            render_batch(*session_, {source}, options, {.progress = progress, .exit_guard = cli::signal_guard()});
        const std::string output = options.outputs.front().string();
        return fmt::format("{} {}", result.cancelled ? "Cancelled" : "Rendered", output);
    }};
    result_ = task.get_future();
    thread_ = std::async(std::launch::async, [this, waiting = std::move(task)]() mutable {
        waiting();
        changed_();
    });
}

void FinalRender::cancel() {
    if (!is_running()) return;
    cancels_ = true;
    session_->cancel();
}

std::optional<std::string> FinalRender::complete() {
    if (!is_running() || result_.wait_for(std::chrono::seconds{0}) != std::future_status::ready) return std::nullopt;
    return result_.get();
}

} // namespace angara::viewer
