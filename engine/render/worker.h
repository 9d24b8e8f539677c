#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "render/frame_job.h"
#include "render/path_tracer.h"

namespace angara::engine {

/// A thread that drives one device. After a failure it leaves the frame, and tries again in the next.
class Worker {
public:
    /// `cache` and `options` must outlive it.
    Worker(std::size_t index, DeviceInfo info, ProgramCache& cache, const RendererOptions& options);
    /// Waits for the task in progress, and drops the others.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    const DeviceInfo& info() const { return info_; }

    /// Hold it while the worker has part in a frame.
    std::unique_lock<std::mutex> take_turn() { return std::unique_lock{turn_}; }

    /// Returns at once. The worker pulls units from the round's scheduler until the round is over.
    void join_round(std::shared_ptr<FrameJob> job, std::shared_ptr<Round> round);
    /// Returns at once. The worker fills the frame's planes if the one that should has failed.
    void stand_by(std::shared_ptr<FrameJob> job);

    /// The future holds the error where they cannot be built.
    std::future<void> build(std::vector<ProgramSource> programs);

    /// The future holds the error where the device fails. Both arguments must live until it is ready.
    std::future<void> denoise(Image& image, bool debug_layers, QueueReport& report);

    /// Ready once it has given up the buffers that it keeps for its next frame.
    std::future<void> free_memory();

    /// Ready once all earlier tasks are done.
    std::future<void> idle();

private:
    std::future<void> post(std::function<void()> task);
    void run();
    void open_device();
    void drop_tracer();
    void begin_frame(const std::shared_ptr<FrameJob>& job, const std::shared_ptr<const Guiding>& guiding);
    void render(const std::shared_ptr<FrameJob>& job, Round& round);
    void trace_planes(FrameJob& job);
    void trace_units(Scheduler& scheduler, std::uint64_t earlier_paths);
    void commit(FrameJob& job, Round& round);
    /// `round` may be null.
    void give_up(FrameJob& job, Round* round, const std::exception& error);

    const std::size_t index_;
    const DeviceInfo info_;
    ProgramCache& cache_;
    const RendererOptions& options_;

    // The thread's own.
    std::optional<Device> device_;
    std::optional<PathTracer> tracer_;
    /// The frame that it has begun or has failed in, and what is in its film of this worker's.
    std::weak_ptr<FrameJob> frame_;
    std::weak_ptr<const Guiding> guiding_;
    TraceCounts committed_;
    std::exception_ptr failure_;
    bool warned_ = false;

    std::mutex turn_, mutex_;
    std::condition_variable wake_;
    std::deque<std::packaged_task<void()>> tasks_;
    bool stopping_ = false;
    std::thread thread_;
};

/// By their index; null for those that take no part in a frame.
using Team = std::vector<Worker*>;

/// Returns at once.
void start_round(const std::shared_ptr<FrameJob>& job, const Team& team, const std::shared_ptr<Round>& round);

} // namespace angara::engine
