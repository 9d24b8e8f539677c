#pragma once

#include <deque>
#include <future>
#include <vector>

#include "film/aovs.h"
#include "guiding/learner.h"
#include "render/device_scene.h"
#include "render/memory_need.h"
#include "render/pool_size.h"
#include "render/renderer.h"
#include "render/scheduler.h"
#include "shared/pool.h"

namespace angara::engine {

/// What a device has done since its frame began.
struct TraceCounts {
    std::uint64_t started_paths = 0, finished_paths = 0;
    std::uint64_t rays = 0, shadow_rays = 0;
    std::uint64_t limited_samples = 0, invalid_samples = 0;
};

/// The host's side of the split path tracer on one device. The device refills its pool from the units that it has been
/// given; the host only launches steps, and learns a little later how far they came.
class PathTracer {
public:
    PathTracer(Device& device, const RendererOptions& options);

    /// Uploads what changed, and empties the pool and the sums. A frame that does not fit is refused first. Where
    /// `guiding` has a training pass, the units and sums are that pass's.
    void begin_frame(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs, const Film& film,
                     const Guiding& guiding);

    /// Of the frame that has begun: its pixels, the paths in its pool, and the arguments of its kernels.
    std::uint32_t pixel_count() const { return pixel_count_; }
    std::uint32_t capacity() const { return pool_.paths; }
    std::vector<const Buffer*> arguments() const;

    /// How many more paths it takes to keep the device busy until the next `advance` returns; often 0.
    std::uint64_t room() const;
    /// The pixels of later units count through this list, which rises within each; where it is null, through all
    /// pixels. It must not be busy.
    void list_pixels(std::shared_ptr<const std::vector<std::uint32_t>> pixels);
    void add_unit(const WorkUnit& unit);

    /// Whether some path of its units is not known to have finished.
    bool busy() const { return counts_.finished_paths < given_paths_; }
    /// Launches a batch of steps, and waits for an earlier one.
    void advance();
    const TraceCounts& counts() const { return counts_; }

    /// Takes from the device the sums of the units that were added since the last call. It must not be busy.
    Sums take_sums();

private:
    struct Launch {
        Kernel* kernel;
        std::size_t items;
        /// Whether it needs no more items than there are unfinished paths.
        bool shrinks;
    };

    void ensure(Buffer& buffer, std::size_t bytes, std::string_view purpose);
    void allocate(const MemoryNeed& need, const RenderSettings& settings, const Guiding& guiding);
    std::size_t sum_bytes() const;
    void update_counts(const gpu::Counters& now);

    Device& device_;
    std::uint32_t pool_size_;
    bool interactive_;
    /// The device has the later batches to do while the host looks at the first. A restart waits for them all.
    std::uint64_t steps_in_batch_, batches_in_flight_;
    Log log_;
    DeviceScene scene_;
#define ANGARA_MEMBER(type, name) Buffer name##_;
    FRAME_BUFFERS(ANGARA_MEMBER)
#undef ANGARA_MEMBER

    PoolSize pool_;
    std::uint32_t pixel_count_ = 0;
    std::size_t sum_channels_ = 0;
    /// 0 unless it is training.
    std::size_t training_sums_ = 0;
    std::shared_ptr<const std::vector<std::uint32_t>> listed_;
    std::vector<Launch> step_;
    std::deque<PendingRead> batches_;
    gpu::Counters seen_{};
    TraceCounts counts_;
    std::uint64_t given_paths_ = 0;
    std::uint32_t given_units_ = 0;
    /// The pixels that have sums on the device.
    std::uint32_t first_pixel_ = 0, end_pixel_ = 0;
    /// Where they will be read to.
    std::future<std::shared_ptr<std::byte[]>> host_memory_;
};

} // namespace angara::engine
