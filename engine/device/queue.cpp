#include "device/queue.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>
#include <thread>

#include "base/error.h"
#include "device/host_memory.h"
#include "device/opencl.h"
#include "device/pocl_launch.h"
#include "device/transfer_pool.h"

namespace angara::engine {
namespace {

/// Up to `limit`, and at least 1.
std::size_t largest_divisor(std::size_t number, std::size_t limit) {
    std::size_t divisor = std::clamp<std::size_t>(limit, 1, number);
    while (number % divisor != 0) --divisor;
    return divisor;
}

using Clock = std::chrono::steady_clock;

double host_seconds() { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }

/// A short wait is noticed within about 100 us. A long one is polled less often, at a cost of under 2% of its length.
Clock::duration poll_interval(Clock::duration waited) {
    return std::clamp<Clock::duration>(waited / 64, std::chrono::microseconds{40}, std::chrono::milliseconds{2});
}

void check_range(const Buffer& buffer, std::size_t offset, std::size_t bytes) {
    if (offset <= buffer.size() && bytes <= buffer.size() - offset) return;
    fail(ErrorKind::internal, "{} bytes at offset {} lie outside a buffer of {}", bytes, offset, buffer.size());
}

std::shared_ptr<cl::CommandQueue> create_command_queue(const Context& context, bool profile) {
    cl_int code = CL_SUCCESS;
    const cl_command_queue_properties properties = profile ? CL_QUEUE_PROFILING_ENABLE : 0;
    auto queue = std::make_shared<cl::CommandQueue>(context.context, context.device, properties, &code);
    context.check(code, "clCreateCommandQueue");
    return queue;
}

struct ProfiledLaunch {
    cl::Event event;
    const std::string* kernel = nullptr;
    std::size_t items = 0;
    double queued_at = 0;
};

/// One instant on the device's clock and on the host's.
struct ClockPair {
    cl_ulong device_nanoseconds = 0;
    double host_seconds = 0;
};

} // namespace

struct Queue::State {
    State(const Context& device_context, bool profile_launches)
        : context(device_context), profile(profile_launches), queue(create_command_queue(context, profile)),
          transfers(context, *queue), host_memory(context, *queue) {}

    bool has_ended(const cl::Event& event) const {
        cl_int code = CL_SUCCESS;
        const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(&code);
        context.check(code, "clGetEventInfo");
        if (status < 0) context.check(status, "a queued command");
        return status == CL_COMPLETE;
    }

    /// NVIDIA's clFinish and clWaitForEvents spin a core, so this polls.
    void wait_for(const cl::Event& event, std::uint64_t mark) {
        const Clock::time_point start = Clock::now();
        while (!has_ended(event)) std::this_thread::sleep_for(poll_interval(Clock::now() - start));
        statistics.reached(mark, host_seconds());
        for (; !profiled.empty() && has_ended(profiled.front().event); profiled.pop_front()) record(profiled.front());
    }

    void record(const ProfiledLaunch& launch) {
        const auto time = [&](cl_profiling_info name) {
            cl_ulong nanoseconds = 0;
            context.check(launch.event.getProfilingInfo(name, &nanoseconds), "clGetEventProfilingInfo");
            return nanoseconds;
        };
        const auto seconds = [](cl_ulong from, cl_ulong to) {
            return 1e-9 * static_cast<double>(static_cast<std::int64_t>(to - from));
        };
        if (!clocks) clocks = ClockPair{time(CL_PROFILING_COMMAND_QUEUED), launch.queued_at};
        const cl_ulong start = time(CL_PROFILING_COMMAND_START);
        statistics.profiled({*launch.kernel, clocks->host_seconds + seconds(clocks->device_nanoseconds, start),
                             seconds(start, time(CL_PROFILING_COMMAND_END)), launch.items});
    }

    void queued(cl_int code, std::string_view call) {
        context.check(code, call);
        idle = false;
    }

    void flush() const { context.check(queue->flush(), "clFlush"); }

    const Context& context;
    const bool profile;
    std::shared_ptr<cl::CommandQueue> queue;
    TransferPool transfers;
    HostMemoryPool host_memory;
    /// Nothing was queued since the last `finish`.
    bool idle = true;
    QueueStatistics statistics;
    std::deque<ProfiledLaunch> profiled;
    std::optional<ClockPair> clocks;
};

struct PendingRead::State {
    Queue::State* queue = nullptr;
    std::shared_ptr<TransferPool::Transfer> transfer;
    std::size_t size = 0;
    std::uint64_t mark = 0;
};

PendingRead::PendingRead() = default;
PendingRead::~PendingRead() = default;
PendingRead::PendingRead(PendingRead&& other) noexcept = default;
PendingRead& PendingRead::operator=(PendingRead&& other) noexcept = default;

std::vector<std::byte> PendingRead::wait() {
    if (!state_) fail(ErrorKind::internal, "there is no read to wait for");
    const std::unique_ptr<State> read = std::move(state_);
    read->queue->wait_for(read->transfer->event, read->mark);
    return {read->transfer->bytes, read->transfer->bytes + read->size};
}

std::unique_ptr<Queue> create_queue(const Context& context, bool profile) {
    return std::make_unique<Queue>(std::make_unique<Queue::State>(context, profile));
}

Queue::Queue(std::unique_ptr<State> state) : state_(std::move(state)) {}

Queue::~Queue() {
    try {
        finish();
    } catch (const Error&) {
        // A device that has failed has no work left to wait for.
    }
}

void Queue::write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset) {
    check_range(buffer, offset, bytes.size());
    if (bytes.empty()) return;
    finish(); // So that the driver's own wait lasts only as long as the copy.
    state_->context.check(
        state_->queue->enqueueWriteBuffer(buffer.state_->memory, CL_TRUE, offset, bytes.size(), bytes.data()),
        "clEnqueueWriteBuffer");
}

void Queue::write_async(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset) {
    check_range(buffer, offset, bytes.size());
    if (bytes.empty()) return;
    const auto transfer = state_->transfers.begin(bytes.size());
    std::ranges::copy(bytes, transfer->bytes);
    state_->queued(state_->queue->enqueueWriteBuffer(buffer.state_->memory, CL_FALSE, offset, bytes.size(),
                                                     transfer->bytes, nullptr, &transfer->event),
                   "clEnqueueWriteBuffer");
}

void Queue::zero(const Buffer& buffer) {
    const std::size_t size = buffer.size();
    if (size == 0) return;
    const cl::Buffer& memory = buffer.state_->memory;
    state_->queued(size % sizeof(cl_uint) == 0 ? state_->queue->enqueueFillBuffer(memory, cl_uint{0}, 0, size)
                                               : state_->queue->enqueueFillBuffer(memory, cl_uchar{0}, 0, size),
                   "clEnqueueFillBuffer");
}

void Queue::copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
                 std::size_t bytes) {
    check_range(from, from_offset, bytes);
    check_range(to, to_offset, bytes);
    if (bytes == 0) return;
    state_->queued(
        state_->queue->enqueueCopyBuffer(from.state_->memory, to.state_->memory, from_offset, to_offset, bytes),
        "clEnqueueCopyBuffer");
}

void Queue::read(const Buffer& buffer, std::span<std::byte> bytes, std::size_t offset) {
    check_range(buffer, offset, bytes.size());
    finish(); // So that the driver's own wait lasts only as long as the copy.
    if (bytes.empty()) return;
    state_->context.check(
        state_->queue->enqueueReadBuffer(buffer.state_->memory, CL_TRUE, offset, bytes.size(), bytes.data()),
        "clEnqueueReadBuffer");
}

std::shared_ptr<std::byte[]> Queue::host_memory(std::size_t bytes, bool pinned) {
    return state_->host_memory.take(bytes, pinned);
}

PendingRead Queue::read_async(const Buffer& buffer, std::size_t bytes, std::size_t offset) {
    check_range(buffer, offset, bytes);
    if (bytes == 0) fail(ErrorKind::internal, "a pending read needs at least one byte");
    const auto transfer = state_->transfers.begin(bytes);
    state_->queued(state_->queue->enqueueReadBuffer(buffer.state_->memory, CL_FALSE, offset, bytes, transfer->bytes,
                                                    nullptr, &transfer->event),
                   "clEnqueueReadBuffer");
    state_->flush();
    PendingRead read;
    read.state_ = std::make_unique<PendingRead::State>(
        PendingRead::State{state_.get(), transfer, bytes, state_->statistics.mark()});
    return read;
}

void Queue::launch(Kernel& kernel, std::size_t items, std::size_t group_size) {
    if (group_size == 0) fail(ErrorKind::internal, "kernel {} was launched with empty work-groups", kernel.name());
    if (items == 0) return;
    const Context& context = state_->context;
    items = (items + group_size - 1) / group_size * group_size;
    group_size = largest_divisor(group_size, kernel.max_group_size());
    context.log.print(LogLevel::launch, "Device {} launches {}: {} items in groups of {}", context.info.index,
                      kernel.name(), items, group_size);

    const double now = host_seconds();
    cl::Event event;
    const auto enqueue = [&] {
        return state_->queue->enqueueNDRangeKernel(kernel.state_->kernel, cl::NullRange, {items}, {group_size}, nullptr,
                                                   state_->profile ? &event : nullptr);
    };
    const cl_int code =
        is_pocl(context.info) ? launch_on_pocl(state_->queue, *kernel.state_, items, group_size, enqueue) : enqueue();
    if (code != CL_SUCCESS) {
        context.check(code, fmt::format("clEnqueueNDRangeKernel({}, {} items in groups of {})", kernel.name(), items,
                                        group_size));
    }
    state_->idle = false;
    state_->statistics.launched(kernel.name(), now);
    if (state_->profile) state_->profiled.push_back({std::move(event), &kernel.name(), items, now});
}

void Queue::finish() {
    if (state_->idle) return;
    cl::Event end;
    state_->queued(state_->queue->enqueueMarkerWithWaitList(nullptr, &end), "clEnqueueMarkerWithWaitList");
    state_->flush();
    state_->wait_for(end, state_->statistics.mark());
    state_->idle = true;
}

QueueReport Queue::take_report() {
    finish();
    state_->clocks.reset(); // They drift apart.
    const Context& context = state_->context;
    QueueReport report = state_->statistics.take_report(describe(context.info));
    if (!report.combinations.empty() && context.log.enabled(LogLevel::kernels)) {
        context.log.write(LogLevel::kernels, format_combinations(report));
    }
    return report;
}

} // namespace angara::engine
