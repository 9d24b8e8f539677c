#include "device/queue_statistics.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace angara::engine {
namespace {

template <typename Row>
void sort_longest_first(std::vector<Row>& rows) {
    std::ranges::stable_sort(rows, std::greater{}, &Row::seconds);
}

template <typename Map>
std::vector<typename Map::mapped_type> longest_first(const Map& totals) {
    using Row = typename Map::mapped_type;
    std::vector<Row> rows;
    rows.reserve(totals.size());
    for (const auto& entry : totals) rows.push_back(entry.second);
    sort_longest_first(rows);
    return rows;
}

/// Adds the rows of `more` to those with the same `key`, and keeps the longest first.
template <typename Row, typename Key, typename Count>
void add_rows(std::vector<Row>& rows, const std::vector<Row>& more, Key Row::*key, Count Row::*count) {
    for (const Row& row : more) {
        const auto same = std::find_if(rows.begin(), rows.end(), [&](const Row& r) { return r.*key == row.*key; });
        if (same == rows.end()) {
            rows.push_back(row);
        } else {
            same->seconds += row.seconds;
            (*same).*count += row.*count;
        }
    }
    sort_longest_first(rows);
}

struct TableRow {
    double seconds = 0;
    std::uint64_t count = 0;
    std::string kernels;
};

std::string format_table(std::string_view title, const std::vector<TableRow>& rows) {
    double total = 0;
    for (const TableRow& row : rows) total += row.seconds;
    std::string table = fmt::format("{}: {:.3f} s\n  {:>9} {:>6} {:>8} {:>9}  kernels", title, total, "seconds",
                                    "share", "count", "ms each");
    for (const TableRow& row : rows) {
        table +=
            fmt::format("\n  {:9.4f} {:5.1f}% {:8} {:9.3f}  {}", row.seconds, total > 0 ? 100 * row.seconds / total : 0,
                        row.count, 1e3 * row.seconds / static_cast<double>(row.count), row.kernels);
    }
    return table;
}

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace

void append_report(QueueReport& report, const QueueReport& more) {
    report.device = more.device;
    add_rows(report.combinations, more.combinations, &KernelCombination::kernels, &KernelCombination::count);
    add_rows(report.kernels, more.kernels, &KernelTime::kernel, &KernelTime::launches);
    report.trace.insert(report.trace.end(), more.trace.begin(), more.trace.end());
}

std::string format_combinations(const QueueReport& report) {
    std::vector<TableRow> rows;
    rows.reserve(report.combinations.size());
    for (const KernelCombination& row : report.combinations) {
        rows.push_back({row.seconds, row.count, fmt::format("{}", fmt::join(row.kernels, " "))});
    }
    return format_table("Time between synchronisations on " + report.device, rows);
}

std::string format_kernel_times(const QueueReport& report) {
    std::vector<TableRow> rows;
    rows.reserve(report.kernels.size());
    for (const KernelTime& row : report.kernels) rows.push_back({row.seconds, row.launches, row.kernel});
    return format_table("Time in kernels on " + report.device, rows);
}

std::string format_trace(std::span<const QueueReport> reports) {
    double origin = std::numeric_limits<double>::infinity();
    for (const QueueReport& report : reports) {
        for (const TraceEvent& event : report.trace) origin = std::min(origin, event.start);
    }
    // Written event by event: a tree of them all would take a kilobyte for each.
    std::string json = R"({"displayTimeUnit":"ms","traceEvents":[)"
                       "\n"
                       R"({"ph":"M","name":"process_name","pid":1,"args":{"name":"Angara"}})";
    for (std::size_t worker = 0; worker < reports.size(); ++worker) {
        const std::size_t track = worker + 1;
        json += ",\n" + fmt::format(R"({{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":{{"name":{}}}}})", track,
                                    json_string(fmt::format("worker {}: {}", worker, reports[worker].device)));
        for (const TraceEvent& event : reports[worker].trace) {
            json +=
                ",\n" +
                fmt::format(R"({{"ph":"X","name":{},"pid":1,"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"items":{}}}}})",
                            json_string(event.kernel), track, 1e6 * (event.start - origin), 1e6 * event.seconds,
                            event.items);
        }
    }
    return json + "\n]}\n";
}

void QueueStatistics::launched(std::string_view kernel, double now) {
    if (open_.kernels.empty()) open_.first_launch = now;
    if (!open_.kernels.contains(kernel)) open_.kernels.emplace(kernel);
}

std::uint64_t QueueStatistics::mark() {
    open_.mark = ++marks_;
    if (!open_.kernels.empty()) in_flight_.push_back(std::exchange(open_, {}));
    return marks_;
}

void QueueStatistics::reached(std::uint64_t mark, double now) {
    if (in_flight_.empty() || in_flight_.front().mark > mark) return;
    const double start = std::max(last_reached_, in_flight_.front().first_launch);
    KernelSet kernels;
    for (; !in_flight_.empty() && in_flight_.front().mark <= mark; in_flight_.pop_front()) {
        kernels.merge(in_flight_.front().kernels);
    }
    KernelCombination& row = combinations_[kernels];
    if (row.count++ == 0) row.kernels.assign(kernels.begin(), kernels.end());
    row.seconds += now - start;
    last_reached_ = now;
}

void QueueStatistics::profiled(TraceEvent event) {
    KernelTime& row = kernels_[event.kernel];
    if (row.launches++ == 0) row.kernel = event.kernel;
    row.seconds += event.seconds;
    if (trace_.size() < max_trace_events) trace_.push_back(std::move(event));
}

QueueReport QueueStatistics::take_report(std::string device) {
    return {std::move(device), longest_first(std::exchange(combinations_, {})),
            longest_first(std::exchange(kernels_, {})), std::exchange(trace_, {})};
}

} // namespace angara::engine
