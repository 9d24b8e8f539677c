#include <cstring>
#include <deque>
#include <future>

#include <catch2/catch.hpp>

#include "angara/error.h"
#include "base/file.h"
#include "base/text.h"
#include "device/compiler_process.h"
#include "device/drivers.h"
#include "device/embedded_kernels.h"
#include "device/program.h"
#include "support/scratch.h"
#include "support/test_device.h"
#include "unit/device/recorded_log.h"

namespace angara::test {
namespace {

using namespace engine;
using Catch::Contains;

ProgramSource arithmetic() {
    return program("arithmetic", R"(
        __kernel void add(__global int* values, __constant int* step) { values[get_global_id(0)] += *step; }
        __kernel void twice(__global int* values) { values[get_global_id(0)] *= 2; })");
}

template <typename Call>
Error error_of(Call call) {
    try {
        call();
    } catch (const Error& error) {
        return error;
    }
    FAIL("nothing was thrown");
    return {ErrorKind::internal, ""};
}

int as_int(const std::vector<std::byte>& bytes) {
    int value = 0;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

/// A device with a log and an empty cache of its own.
struct LoggedDevice {
    Scratch scratch;
    RecordedLog recorded;
    ProgramCache cache{{.directory = scratch.path()}, recorded.log(LogLevel::launch)};
    Device own{device().info(), cache, recorded.log(LogLevel::launch), true};
};

TEST_CASE("a launch is rounded up to whole groups") {
    const Buffer values = zeros<int>(192), step = upload(std::vector{3});
    run(arithmetic(), "add", 65, {&values, &step}, 64);
    std::vector<int> expected(128, 3);
    expected.resize(192);
    CHECK(download<int>(values) == expected);
}

TEST_CASE("another process compiles a program that this one can load") {
    const DeviceInfo& info = device().info();
    const std::string flags = build_flags(info, arithmetic());
    const Context context{info, {}, cl::Device{static_cast<cl_device_id>(info.handle), true}, create_context(info)};
    const cl::Program loaded = from_binary(context, compile_in_reader(info, arithmetic().text, flags), flags);
    REQUIRE(loaded() != nullptr);
    CHECK_THAT(loaded.getInfo<CL_PROGRAM_KERNEL_NAMES>(), Contains("twice"));
    CHECK(compile_in_reader(info, "no program", flags).empty());
}

TEST_CASE("transfers and zeroing keep to their ranges") {
    Queue& queue = device().queue();
    const Buffer buffer = upload(std::vector<char>{1, 2, 3, 4, 5, 6, 7});
    const std::array<char, 2> pair{8, 9};
    queue.write(buffer, std::as_bytes(std::span{pair}), 1);
    queue.write_async(buffer, std::as_bytes(std::span{pair}), 5);
    CHECK(download<char>(buffer) == std::vector<char>{1, 8, 9, 4, 5, 8, 9});
    CHECK(queue.read_async(buffer, 1, 3).wait() == std::vector{std::byte{4}});
    queue.zero(buffer);
    CHECK(download<char>(buffer) == std::vector<char>(7));
    CHECK_THROWS_WITH(queue.write(buffer, std::as_bytes(std::span{pair}), 6), Contains("outside a buffer of 7"));
}

TEST_CASE("each pending read sees the queue as it was, however many are in flight") {
    Queue& queue = device().queue();
    const Buffer values = zeros<int>(64), step = zeros<int>(4096);
    Kernel& add = device().kernel(arithmetic(), "add");
    add.set_arguments(std::array{&values, &step});

    const std::size_t depth = GENERATE(3, 100);
    std::deque<std::pair<PendingRead, int>> reads;
    for (int batch = 1; batch <= 300; ++batch) {
        const std::vector<int> payload(batch % 7 == 0 ? 4096 : 1, batch);
        queue.write_async(step, std::as_bytes(std::span{payload}));
        queue.launch(add, 64, 64);
        queue.read_async(values, sizeof(int)); // Dropped.
        reads.emplace_back(queue.read_async(values, sizeof(int)), batch * (batch + 1) / 2);
        if (reads.size() < depth) continue;
        REQUIRE(as_int(reads.front().first.wait()) == reads.front().second);
        reads.pop_front();
    }
}

TEST_CASE("two workers on one device can run a kernel at once, in launches of growing size") {
    const ProgramSource source = program("slow", R"(
        __kernel void count(volatile __global int* values) {
            for (int i = 0; i < 3000; ++i) values[get_global_id(0)] += 1;
        })");
    const Scratch scratch;
    ProgramCache cache{{.directory = scratch.path()}, {}};
    const auto work = [&](std::size_t growth) {
        Device own{device().info(), cache, {}, false};
        const Buffer values = own.allocate(40 * growth * sizeof(int), "values");
        own.queue().zero(values);
        Kernel& count = own.kernel(source, "count");
        count.set_arguments(std::array{&values});
        for (std::size_t launch = 1; launch <= 40; ++launch) {
            own.queue().launch(count, launch * growth, 64);
            own.queue().finish();
        }
        return as_int(own.queue().read_async(values, sizeof(int)).wait());
    };
    std::future<int> other = std::async(std::launch::async, work, 128);
    CHECK(work(64) == 40 * 3000);
    CHECK(other.get() == 40 * 3000);
}

TEST_CASE("memory is counted, and a buffer that is too large is refused with the sizes") {
    const std::uint64_t before = device().allocated_bytes();
    Buffer buffer = device().allocate(1000, "a test");
    CHECK(device().allocated_bytes() == before + 1000);
    buffer = device().allocate(0, "a test");
    CHECK(device().allocated_bytes() == before);
    CHECK(download<int>(buffer).empty());

    const std::uint64_t largest = device().info().largest_buffer;
    const Error error = error_of([&] { device().allocate(2 * largest, "the film"); });
    CHECK(error.kind() == ErrorKind::device);
    CHECK_THAT(error.what(), Contains("the film needs " + format_bytes(2 * largest)) &&
                                 Contains(device().info().name) && Contains(format_bytes(largest)));
}

TEST_CASE("misuse of a kernel is named") {
    CHECK_THROWS_WITH(device().kernel(arithmetic(), "absent"), Contains("(absent) failed with CL_INVALID_KERNEL_NAME"));
    CHECK_THROWS_WITH(run(arithmetic(), "add", 1, {}), "kernel add has 2 arguments and was given 0");
}

TEST_CASE("a malformed choice of devices is bad input, and an absent device is not") {
    for (const char* choice : {"", "fast", "0,", "-1", "0 1", "1.5", "99999999999999999999999"}) {
        CHECK(error_of([&] { select_devices(choice, {}); }).kind() == ErrorKind::input);
    }
    CHECK(error_of([&] { select_devices("0,999", {}); }).kind() == ErrorKind::device);
    CHECK(select_devices("0,0", {}).size() == 2);
}

TEST_CASE_METHOD(LoggedDevice, "a program or kernel is never created twice, whatever its name") {
    ProgramSource renamed = arithmetic();
    renamed.name = "renamed";
    own.build(std::array{arithmetic(), renamed});
    own.build(std::array{renamed});
    CHECK(&own.kernel(arithmetic(), "add") == &own.kernel(renamed, "add"));
    CHECK(recorded.count("Program ") == 1);
    CHECK(recorded.count("-cl-std=CL1.2") == 1);
}

TEST_CASE_METHOD(LoggedDevice, "a failed build gives the compiler's whole log and the saved source") {
    const ProgramSource broken = program("broken", "#include \"shared/types.h\"\n"
                                                   "#include \"shared/types.h\"\n"
                                                   "__kernel void first() { first_typo = 1; }\n"
                                                   "__kernel void second() { second_typo = 1; }\n");
    const Error error = error_of([&] { own.kernel(broken, "first"); });
    const std::string message = error.what();
    CHECK(error.kind() == ErrorKind::device);
    CHECK_THAT(message, Contains("cannot compile broken") && Contains("first_typo") && Contains("second_typo") &&
                            Contains("program:3:") && Contains("program:4:"));
    const std::string_view label = "source: ";
    CHECK(read_file(split(message, '\n').at(2).substr(label.size())) == broken.text);
    CHECK(list_cache({.directory = scratch.path()}).empty());
}

TEST_CASE_METHOD(LoggedDevice, "the warnings of a build that succeeded are logged") {
    // The folder's name makes the source new to the driver's own cache.
    own.build(
        std::array{program("noisy", "#warning mind " + scratch.path().filename().string() + "\n__kernel void k() {}")});
    CHECK(recorded.count("Compiler log of noisy") == 1);
    CHECK(recorded.count("mind angara-test") >= 1);
}

TEST_CASE_METHOD(LoggedDevice, "a profiled queue reports its combinations, its kernels and their order") {
    const Buffer values = own.allocate(6400 * sizeof(int), "values");
    Kernel& add = own.kernel(arithmetic(), "add");
    Kernel& twice = own.kernel(arithmetic(), "twice");
    const Buffer step = own.allocate(sizeof(int), "step");
    add.set_arguments(std::array{&values, &step});
    twice.set_arguments(std::array{&values});
    Queue& queue = own.queue();
    std::array<PendingRead, 3> reads;
    for (PendingRead& read : reads) {
        queue.launch(twice, 6400, 64);
        queue.launch(add, 6399, 64);
        read = queue.read_async(values, 4);
    }
    for (PendingRead& read : reads) read.wait();
    queue.launch(add, 64, 64);

    const QueueReport report = queue.take_report();
    std::map<std::vector<std::string>, std::uint64_t> counts;
    for (const KernelCombination& row : report.combinations) counts[row.kernels] = row.count;
    for (const KernelTime& row : report.kernels) counts[{"profiled", row.kernel}] = row.launches;
    CHECK(counts ==
          decltype(counts){{{"add", "twice"}, 3}, {{"add"}, 1}, {{"profiled", "add"}, 4}, {{"profiled", "twice"}, 3}});
    REQUIRE(report.trace.size() == 7);
    for (std::size_t index = 1; index < report.trace.size(); ++index) {
        CHECK(report.trace[index].seconds > 0);
        CHECK(report.trace[index].start > report.trace[index - 1].start);
    }
    CHECK(recorded.count("launches add: 6400 items in groups of 64") == 3);
    CHECK(recorded.count(format_combinations(report)) == 1);
    CHECK(queue.take_report().combinations.empty());
}

TEST_CASE("every embedded kernel file expands to self-contained source") {
    REQUIRE_FALSE(embedded_kernels().empty());
    for (const EmbeddedKernel& file : embedded_kernels()) {
        const std::string include = fmt::format("  #  include \"{}\" // Twice.\n", file.path);
        const std::string text = expand_includes(include + include);
        CAPTURE(file.path);
        CHECK(occurrences(text, fmt::format("#line 1 \"{}\"", file.path)) == 1);
        CHECK(occurrences(text, "\n#include \"") + occurrences(text, "\n#pragma once") == 0);
    }
    CHECK_THROWS_WITH(expand_includes("\n#include \"absent.cl\""), Contains("program:2: there is no \"absent.cl\""));
}

} // namespace
} // namespace angara::test
