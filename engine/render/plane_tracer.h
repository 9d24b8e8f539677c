#pragma once

#include <future>

#include "render/path_tracer.h"
#include "shared/planes.h"

namespace angara::engine {

/// Fills one frame's planes, a slice of pixels at a time. It borrows the scene and the pool of a path tracer that has
/// begun the frame and is not busy.
class PlaneTracer {
public:
    PlaneTracer(Device& device, const PathTracer& tracer, const CompiledScene& scene, const RenderSettings& settings,
                const AovPlan& plan);

    bool busy() const { return pass_.first_pixel < pixel_count_; }
    /// Traces the next slice, and reads it.
    void advance();
    /// It must not be busy.
    std::vector<Channel> take_planes() { return std::move(channels_); }

private:
    void launch_slice();

    struct Launch {
        Kernel* kernel;
        /// It runs for each camera sample below this; once at the end where that is 0.
        std::uint32_t rays;
    };

    Device& device_;
    std::uint32_t pixel_count_;
    std::future<std::vector<Channel>> allocation_;
    std::vector<Channel> channels_;
    gpu::PlanePass pass_{};
    Buffer pass_buffer_, identities_, planes_;
    std::vector<Launch> launches_;
};

} // namespace angara::engine
