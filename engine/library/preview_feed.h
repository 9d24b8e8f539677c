#pragma once

#include <algorithm>
#include <atomic>
#include <functional>

#include "base/stopwatch.h"
#include "film/resolve.h"
#include "library/image_state.h"
#include "render/renderer.h"

namespace angara::detail {

/// Gives a callback the running frames about once a second. Thread-safe.
class PreviewFeed {
public:
    /// The callback may be empty.
    explicit PreviewFeed(std::function<void(const Image&)> callback) : callback_(std::move(callback)) {}

    /// Adds to the watcher what it takes to show that frame. The feed must outlive the watcher's use.
    void watch(engine::FrameWatcher& watcher, const engine::OutputOptions& output) {
        if (!callback_) return;
        watcher.wants_film = [this] { return is_due(); };
        watcher.show_film = [this, output](const engine::UnfinishedFrame& frame) {
            if (!is_due()) return;
            const double began = watch_.seconds();
            show(engine::resolve(frame.film, frame.aovs, {}), static_cast<int>(frame.film.sample_range().first),
                 output);
            // A large frame takes long to show, and the devices wait meanwhile.
            next_picture_ = watch_.seconds() + std::max(1.0, 40 * (watch_.seconds() - began));
        };
    }

    void show(const engine::Image& image, int samples_per_pixel, const engine::OutputOptions& output) const {
        if (!callback_) return;
        engine::Image rgba{image.width, image.height, image.window};
        for (const char* name : {"R", "G", "B", "A"}) rgba.channels.push_back(*image.find(name));
        callback_(make_image(std::move(rgba), samples_per_pixel, output));
    }

private:
    bool is_due() const { return watch_.seconds() >= next_picture_; }

    const std::function<void(const Image&)> callback_;
    const engine::Stopwatch watch_;
    std::atomic<double> next_picture_ = 0;
};

} // namespace angara::detail
