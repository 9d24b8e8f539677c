#pragma once

#include <memory>
#include <semaphore>

#include "render/renderer.h"

namespace angara::cli {

/// Keeps a process of a farm from claiming a frame before one of its devices is nearly free for it.
class FrameThrottle {
public:
    using Place = std::shared_ptr<void>;

    /// `places` is how many frames can be sampled at once.
    explicit FrameThrottle(std::size_t places) : free_(static_cast<std::ptrdiff_t>(places)) {}

    /// It is free again when the result and its copies are gone.
    Place wait_for_place() {
        free_.acquire();
        return {&free_, [](std::counting_semaphore<>* free) { free->release(); }};
    }

    /// Gives the place up in time for the next frame to be prepared.
    static ProgressCallback held_until_nearly_done(Place place) {
        return [held = std::move(place)](const Progress& progress) mutable {
            if (progress.done > 0 && progress.done >= progress.total / 5 * 4) held.reset();
            return true;
        };
    }

private:
    std::counting_semaphore<> free_;
};

} // namespace angara::cli
