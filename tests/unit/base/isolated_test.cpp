#include "base/isolated.h"

#include <atomic>
#include <csignal>
#include <thread>

#include <catch2/catch.hpp>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/child_process.h"
#include "base/error.h"

using namespace angara::engine;
using Catch::Contains;

namespace {

struct FaultyReaders {
    ReaderPool pool{ANGARA_FAULTY_READER};
    Allowance small{.bytes = 64 << 20, .seconds = 1};

    std::string repeat(const std::string& letter, std::size_t count) {
        return pool.run<std::string>({"repeat", {std::to_string(count)}, small}, letter);
    }
    int run(const char* task) { return pool.run<int>({task, {}, small}, ""); }
};

} // namespace

TEST_CASE_METHOD(FaultyReaders, "a reader returns its result or its error, and its end costs only an error") {
    CHECK((repeat("a", 5 << 20) == std::string(5 << 20, 'a')));
    CHECK_THROWS_WITH(repeat("a", 256 << 20), Contains("64.0 MiB"));
    CHECK_THROWS_WITH(run("throw"), "its own words");
    CHECK_THROWS_WITH(run("abort"), Contains("damaged"));
    CHECK_THROWS_WITH(run("spin"), Contains("1 s"));
}

TEST_CASE_METHOD(FaultyReaders,
                 "a reader serves again, with each request's own allowance, until it fails or is killed") {
    const int first = run("pid");
    small.bytes = 512 << 20;
    CHECK(repeat("a", 100 << 20).size() == 100 << 20);
    CHECK(run("pid") == first);

    CHECK_THROWS(run("throw"));
    const int second = run("pid");
    CHECK(second != first);

    ::kill(second, SIGKILL);
    siginfo_t ending{};
    REQUIRE(::waitid(P_PID, second, &ending, WEXITED | WNOWAIT) == 0);
    CHECK(run("pid") != second);
}

TEST_CASE("a pool leaves no process behind") {
    const int reader = FaultyReaders{}.run("pid");
    CHECK(::kill(reader, 0) != 0);
}

TEST_CASE("a reader whose caller has gone leaves its task") {
    std::array<int, 2> ends{};
    REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    const Descriptor ours{ends[0]}, theirs{ends[1]};
    pid_t reader = 0;
    REQUIRE(spawn(reader, {ANGARA_FAULTY_READER}, {theirs.get(), STDOUT_FILENO, STDERR_FILENO}) == 0);
    std::string greeting, bytes;
    Wire{ours.get(), Wire::End::receiving}(greeting);
    ReaderRequest request{"spin", {}, {.bytes = 64 << 20, .seconds = 20}};
    Wire{ours.get(), Wire::End::sending}(request, bytes);
    ::shutdown(ours.get(), SHUT_RDWR);

    // Otherwise its allowance would end it, with a signal.
    int status = -1;
    ::waitpid(reader, &status, 0);
    CHECK(status == 0);
}

TEST_CASE("a program that is missing, or is no reader, gives an error that names it") {
    const auto run = [](const char* program) { ReaderPool{program}.run<int>({}, ""); };
    CHECK_THROWS_WITH(run("/no/such/reader"), Contains("cannot start /no/such/reader"));
    CHECK_THROWS_WITH(run("/bin/true"), Contains("/bin/true does not start, or belongs to another release"));
}

TEST_CASE_METHOD(FaultyReaders, "readers that start from busy threads all answer, whichever of them crash") {
    small.seconds = 5;
    std::atomic<int> right = 0;
    const auto work = [&] {
        for (int i = 0; i < 25; ++i) {
            try {
                if (i % 5 == 0) run("abort");
                right += i % 5 != 0 && repeat("b", i) == std::string(i, 'b');
            } catch (const angara::Error&) {
                right += i % 5 == 0;
            }
        }
    };
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread{work};
    threads.clear();
    CHECK(right == 200);
}
