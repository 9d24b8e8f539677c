#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "angara/error.h"
#include "support/scratch.h"
#include "unit/device/fake_program.h"
#include "unit/device/recorded_log.h"

namespace angara::test {
namespace {

using namespace engine;
using namespace std::chrono_literals;

/// Two caches on one folder exclude each other through its file lock, as two processes do.
struct TwoCaches {
    explicit TwoCaches(const CacheOptions& options = {})
        : first{with_folder(options), recorded.log()}, second{with_folder(options), recorded.log()} {}

    CacheOptions with_folder(CacheOptions options) const {
        options.directory = scratch.path();
        return options;
    }

    Scratch scratch;
    RecordedLog recorded;
    ProgramCache first, second;
};

std::future<void> start(FakeProgram& program, ProgramCache& cache) {
    return std::async(std::launch::async, [&] { program.get_from(cache); });
}

void wait_until(const std::function<bool()>& condition) {
    for (int waited = 0; waited < 60'000 && !condition(); ++waited) std::this_thread::sleep_for(1ms);
}

/// A compilation that lasts until it is released.
class Holder {
public:
    explicit Holder(ProgramCache& cache) {
        program_.while_compiling = [this] { release_.get_future().get(); };
        done_ = start(program_, cache);
        wait_until([&] { return program_.compilations == 1; });
    }
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;
    ~Holder() {
        if (done_.valid()) release_.set_value();
    }

    void fail() {
        release_.set_exception(std::make_exception_ptr(Error{ErrorKind::device, "the compiler failed"}));
        CHECK_THROWS_WITH(done_.get(), "the compiler failed");
    }

private:
    FakeProgram program_{"held"};
    std::promise<void> release_;
    std::future<void> done_;
};

TEST_CASE("of eight threads that want a program, one compiles it and seven wait and load it") {
    TwoCaches caches;
    FakeProgram program{"shade"};
    program.while_compiling = [&] { wait_until([&] { return caches.recorded.count("Waiting for another") == 7; }); };
    std::vector<std::future<void>> threads(8);
    for (std::size_t index = 0; index < threads.size(); ++index) {
        threads[index] = start(program, index % 2 == 0 ? caches.first : caches.second);
    }
    for (std::future<void>& thread : threads) thread.get();

    CHECK(program.compilations == 1);
    CHECK(program.loads == 7);
    CHECK(caches.recorded.count("Compiling shade for a device\n") == 1);
    CHECK(caches.recorded.count("Waiting for another worker to compile shade") == 6);
    CHECK(caches.recorded.count("Waiting for another process to compile shade") == 1);
    CHECK(caches.recorded.count("warning") == 0);
}

TEST_CASE("threads share one compilation without a usable folder too") {
    const Scratch scratch;
    ProgramCache cache{{.directory = scratch.write("file", "") / "cache"}, {}};
    FakeProgram program{"held"};
    std::future<void> waiter;
    {
        const Holder holder{cache};
        waiter = start(program, cache);
    }
    waiter.get();
    CHECK(program.compilations == 0);
}

TEST_CASE("another key does not wait") {
    TwoCaches caches;
    const Holder holder{caches.first};
    FakeProgram other{"other"};
    other.get_from(GENERATE(true, false) ? caches.first : caches.second);
    CHECK(other.compilations == 1);
    CHECK(caches.recorded.count("Waiting") == 0);
}

TEST_CASE("one waiter takes over from a stalled holder, and the others load its binary") {
    TwoCaches caches{{.stall_timeout = 1s}};
    ProgramCache& cache = GENERATE(true, false) ? caches.first : caches.second;
    const Holder holder{caches.first};
    FakeProgram program{"held"};
    std::array waiters{start(program, cache), start(program, cache), start(program, cache)};
    for (std::future<void>& waiter : waiters) waiter.get();

    CHECK(program.compilations == 1);
    CHECK(program.loads == 2);
    CHECK(caches.recorded.count("warning: gave up waiting") == 1);
}

TEST_CASE("a holder that gives signs of life is waited for beyond the silence timeout") {
    TwoCaches caches{{.silence_timeout = 1500ms}};
    FakeProgram program{"held"};
    std::future<void> waiter;
    {
        const Holder holder{caches.first};
        waiter = start(program, caches.second);
        CHECK(waiter.wait_for(2500ms) == std::future_status::timeout);
    }
    waiter.get();
    CHECK(program.compilations == 0);
}

TEST_CASE("a waiter compiles when the holder's compilation fails") {
    TwoCaches caches;
    Holder holder{caches.first};
    FakeProgram program{"held"};
    std::future<void> waiter = start(program, GENERATE(true, false) ? caches.first : caches.second);
    wait_until([&] { return caches.recorded.count("Waiting") == 1; });
    holder.fail();
    waiter.get();
    CHECK(program.compilations == 1);
}

TEST_CASE("shutting down ends a wait") {
    TwoCaches caches;
    ProgramCache& cache = GENERATE(true, false) ? caches.first : caches.second;
    const Holder holder{caches.first};
    FakeProgram program{"held"};
    std::future<void> waiter = start(program, cache);
    cache.stop_waiting();
    CHECK_THROWS_WITH(waiter.get(), Catch::Contains("stopped waiting"));
}

} // namespace
} // namespace angara::test
