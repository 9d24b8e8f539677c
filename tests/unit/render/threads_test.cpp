#include <atomic>
#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "render/scheduler.h"

namespace angara::test {
namespace {

using namespace engine;
using namespace std::chrono_literals;

using Film = std::vector<std::atomic<int>>;

/// Commits every few units, and fails while it holds its `last_unit`-th.
void work(Scheduler& scheduler, std::size_t worker, const FrameWork& frame, Film& film, int last_unit) {
    std::uint64_t finished = 0;
    int taken = 0;
    while (scheduler.wait_for_work(worker)) {
        std::vector<std::size_t> sums;
        while (const std::optional<WorkUnit> unit = scheduler.take(worker, 200)) {
            for (std::uint64_t path = 0; path < unit->paths(); ++path) {
                const std::size_t pixel = unit->first_pixel + path / unit->sample_count;
                sums.push_back(pixel * frame.sample_count + unit->first_sample + path % unit->sample_count);
            }
            std::this_thread::sleep_for(200us);
            scheduler.report(worker, finished += unit->paths());
            if (++taken == last_unit) return scheduler.fail(worker);
            if (taken % 5 == 0) break;
        }
        for (const std::size_t index : sums) ++film[index];
        scheduler.commit(worker);
    }
}

TEST_CASE("threads that fail along the way add each sample to the film once") {
    const FrameWork frame{.pixel_count = 4000, .sample_count = 70};
    Film film(std::size_t{frame.pixel_count} * frame.sample_count);
    Scheduler scheduler{frame, 6};
    {
        std::vector<std::jthread> workers;
        for (const int last_unit : {1, 8, 23, 64, -1, -1}) {
            workers.emplace_back(work, std::ref(scheduler), workers.size(), frame, std::ref(film), last_unit);
        }
        while (scheduler.wait(5ms) == FrameStatus::running) {
            const FrameProgress progress = scheduler.progress();
            CHECK(progress.done <= progress.total);
        }
    }
    CHECK(scheduler.status() == FrameStatus::done);
    CHECK(scheduler.progress().done == film.size());
    CHECK(std::count(film.begin(), film.end(), 1) == std::ssize(film));
}

TEST_CASE("a slow worker that was refused waits until the frame ends or the fast one fails") {
    Scheduler scheduler{{.pixel_count = 1000, .sample_count = 1}, 2, {1e8, 1e5}};
    REQUIRE(scheduler.take(0, 900));
    REQUIRE_FALSE(scheduler.take(1, 900));
    std::future<bool> woken = std::async(std::launch::async, [&] { return scheduler.wait_for_work(1); });
    CHECK(woken.wait_for(50ms) == std::future_status::timeout);

    SECTION("it fails") {
        scheduler.fail(0);
        CHECK(woken.get());
        CHECK(scheduler.take(1, 900).value_or(WorkUnit{}).paths() == 900);
    }
    SECTION("it finishes") {
        CHECK(scheduler.take(0, 900));
        scheduler.commit(0);
        CHECK_FALSE(woken.get());
        CHECK(scheduler.wait(1h) == FrameStatus::done);
    }
    SECTION("the frame is cancelled") {
        scheduler.cancel();
        CHECK_FALSE(woken.get());
        CHECK_FALSE(scheduler.take(0, 900));
        CHECK(scheduler.wait(1h) == FrameStatus::cancelled);
    }
}

} // namespace
} // namespace angara::test
