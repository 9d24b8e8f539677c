#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "device/queue_statistics.h"

namespace angara::test {
namespace {

using namespace engine;
using Names = std::vector<std::string>;

TEST_CASE("batches in flight together share the time, and idle time counts for none") {
    QueueStatistics statistics;
    statistics.launched("shade", 10);
    statistics.launched("intersect", 10.1);
    statistics.launched("shade", 10.2);
    const std::uint64_t first = statistics.mark();
    statistics.launched("shadow", 10.3);
    const std::uint64_t second = statistics.mark();
    statistics.reached(first, 12);
    statistics.reached(second, 15);
    statistics.reached(first, 16);
    statistics.launched("shadow", 100);
    statistics.reached(statistics.mark(), 101);

    const QueueReport report = statistics.take_report("a device");
    REQUIRE(report.combinations.size() == 2);
    CHECK(report.combinations[1].kernels == Names{"intersect", "shade"});
    CHECK(format_combinations(report) == "Time between synchronisations on a device: 6.000 s\n"
                                         "    seconds  share    count   ms each  kernels\n"
                                         "     4.0000  66.7%        2  2000.000  shadow\n"
                                         "     2.0000  33.3%        1  2000.000  intersect shade");
}

TEST_CASE("batches that the host did not wait between are one combination") {
    QueueStatistics statistics;
    statistics.launched("b", 1);
    statistics.mark();
    statistics.launched("a", 2);
    statistics.reached(statistics.mark(), 4);

    const QueueReport report = statistics.take_report("");
    REQUIRE(report.combinations.size() == 1);
    CHECK(report.combinations[0].kernels == Names{"a", "b"});
    CHECK(report.combinations[0].seconds == 3);
}

TEST_CASE("a trace has a track for each worker, in microseconds from the first launch") {
    QueueStatistics first, second;
    first.profiled({"shade", 100.5, 0.25, 64});
    second.profiled({"intersect", 100, 0.125, 128});
    const std::array reports{first.take_report("a \"quoted\" GPU"), second.take_report("a CPU")};

    std::map<std::string, nlohmann::json> events;
    const nlohmann::json trace = nlohmann::json::parse(format_trace(reports));
    for (const nlohmann::json& event : trace.at("traceEvents")) {
        events[event.at("ph") == "X" ? event.at("name") : event.at("args").at("name")] = event;
    }
    CHECK(events.at("shade").at("ts") == 500'000);
    CHECK(events.at("shade").at("dur") == 250'000);
    CHECK(events.at("shade").at("tid") == events.at("worker 0: a \"quoted\" GPU").at("tid"));
    CHECK(events.at("intersect").at("ts") == 0);
    CHECK(events.at("intersect").at("tid") == events.at("worker 1: a CPU").at("tid"));
    CHECK(nlohmann::json::accept(format_trace({})));
}

} // namespace
} // namespace angara::test
