#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace angara::engine {

/// The host's time for all stretches between two synchronisations in which exactly these kernels were launched.
struct KernelCombination {
    /// In alphabetical order.
    std::vector<std::string> kernels;
    double seconds = 0;
    std::uint64_t count = 0;
};

/// The device's own time for all launches of one kernel.
struct KernelTime {
    std::string kernel;
    double seconds = 0;
    std::uint64_t launches = 0;
};

/// One launch, as the device timed it.
struct TraceEvent {
    std::string kernel;
    /// `start` is in seconds on the host's steady clock, which all queues share.
    double start = 0, seconds = 0;
    std::uint64_t items = 0;
};

struct QueueReport {
    std::string device;
    /// Longest first.
    std::vector<KernelCombination> combinations;
    /// Longest first. This and `trace` are empty without profiling.
    std::vector<KernelTime> kernels;
    /// In launch order, and at most `QueueStatistics::max_trace_events`.
    std::vector<TraceEvent> trace;
};

/// Adds a later report of the same queue.
void append_report(QueueReport& report, const QueueReport& more);

/// Tables for people, without a final newline.
std::string format_combinations(const QueueReport& report);
std::string format_kernel_times(const QueueReport& report);

/// Chrome's JSON trace format, which Perfetto opens, with one track for each report.
std::string format_trace(std::span<const QueueReport> reports);

/// Gathers a `QueueReport` from what an in-order queue does anyway. Times are seconds on the host's steady clock.
class QueueStatistics {
public:
    /// Keeps a long render's trace within what a viewer opens. `QueueReport::kernels` counts the later launches too.
    static constexpr std::size_t max_trace_events = 500'000;

    void launched(std::string_view kernel, double now);

    /// Names the present place in the queue, which the host may wait for after launching more.
    std::uint64_t mark();

    /// The host has seen the queue pass `mark`. The kernels before it are charged the time since the previous
    /// synchronisation or since the first of them was launched, whichever is later, so no time counts twice.
    void reached(std::uint64_t mark, double now);

    void profiled(TraceEvent event);

    /// All that was gathered since the last call.
    QueueReport take_report(std::string device);

private:
    using KernelSet = std::set<std::string, std::less<>>;
    struct Batch {
        KernelSet kernels;
        double first_launch = 0;
        std::uint64_t mark = 0;
    };

    Batch open_;
    std::deque<Batch> in_flight_;
    std::uint64_t marks_ = 0;
    double last_reached_ = 0;
    std::map<KernelSet, KernelCombination> combinations_;
    std::map<std::string, KernelTime> kernels_;
    std::vector<TraceEvent> trace_;
};

} // namespace angara::engine
