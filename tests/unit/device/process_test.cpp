#include <csignal>
#include <thread>

#include <catch2/catch.hpp>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/text.h"
#include "device/cache_file.h"
#include "device/program_cache.h"
#include "support/scratch.h"
#include "unit/device/recorded_log.h"

namespace angara::test {
namespace {

using namespace engine;
using Catch::Contains;
using Strings = std::vector<std::string>;
namespace fs = std::filesystem;

fs::path beside_this_program(const fs::path& name) { return fs::canonical("/proc/self/exe").parent_path() / name; }

std::vector<char*> null_terminated(Strings& strings) {
    std::vector<char*> pointers;
    for (std::string& string : strings) pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// worker_program.cpp, with no environment but `variables`.
class Process {
public:
    Process(const std::string& command, const std::string& choice, Strings variables) {
        // One cache of PoCL's for all tests saves compiling. Of two equal variables the first counts.
        static const Scratch pocl_cache;
        variables.push_back("POCL_CACHE_DIR=" + pocl_cache.path().string());
        variables.push_back("PATH=" + environment("PATH"));
        Strings arguments{beside_this_program("worker_program"), command, choice};
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_.c_str(), O_WRONLY, 0);
        const int code = posix_spawn(&id_, arguments[0].c_str(), &actions, nullptr, null_terminated(arguments).data(),
                                     null_terminated(variables).data());
        posix_spawn_file_actions_destroy(&actions);
        REQUIRE(code == 0);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (id_ == 0) return;
        signal(SIGKILL);
        ::waitpid(id_, nullptr, 0);
    }

    void signal(int number) const { ::kill(id_, number); }

    void wait_for_output(std::string_view part) const {
        for (int waited = 0; waited < 12'000 && occurrences(read_file(output_), part) == 0; ++waited) {
            std::this_thread::sleep_for(std::chrono::milliseconds{10});
        }
        REQUIRE_THAT(read_file(output_), Contains(std::string{part}));
    }

    /// Its output, once it has exited with this status.
    std::string finish(int expected_status = 0) {
        int status = 0;
        ::waitpid(std::exchange(id_, 0), &status, 0);
        std::string output = read_file(output_);
        CAPTURE(output, status);
        REQUIRE((WIFEXITED(status) && WEXITSTATUS(status) == expected_status));
        return output;
    }

private:
    Scratch scratch_;
    fs::path output_ = scratch_.write("output", "");
    pid_t id_ = 0;
};

struct ProcessFixture {
    Scratch scratch;
    CacheOptions options{.directory = scratch / "cache"};
    Strings variables{"ANGARA_CACHE_DIR=" + options.directory.string()};

    std::string run(const std::string& choice = "cpu") const { return Process{"run", choice, variables}.finish(); }
};

TEST_CASE_METHOD(ProcessFixture, "identical devices compile each program once, and a warm run compiles nothing") {
    variables.emplace_back("POCL_DEVICES=pthread pthread");
    const std::string cold = run();
    CHECK(occurrences(cold, "Correct on") == 2);
    CHECK(occurrences(cold, "Compiling ones for pthread") == 1);
    CHECK(occurrences(cold, "Compiling tens for pthread") == 1);

    const std::string warm = run("0,0,1");
    CHECK(occurrences(warm, "Correct on") == 3);
    CHECK(occurrences(warm, "Compiling") == 0);
}

TEST_CASE_METHOD(ProcessFixture, "two different models compile once each, and neither waits") {
    variables.emplace_back("POCL_DEVICES=basic pthread");
    const std::string output = run();
    CHECK(occurrences(output, "Correct on") == 2);
    CHECK(occurrences(output, "Compiling ones for basic") == 1);
    CHECK(occurrences(output, "Compiling ones for pthread") == 1);
    CHECK(occurrences(output, "Waiting") == 0);
}

TEST_CASE_METHOD(ProcessFixture, "four processes on an empty cache compile each program once between them") {
    variables.push_back("POCL_CACHE_DIR=" + (scratch / "pocl").string());
    std::array<Process, 4> processes{
        {{"run", "cpu", variables}, {"run", "cpu", variables}, {"run", "cpu", variables}, {"run", "cpu", variables}}};
    std::string output;
    for (Process& process : processes) output += process.finish();
    CHECK(occurrences(output, "Correct on") == 4);
    CHECK(occurrences(output, "Compiling ones") == 1);
    CHECK(occurrences(output, "Compiling tens") == 1);

    // Nor did PoCL generate a kernel again at its launch: it keeps a library for each time that it does.
    const fs::recursive_directory_iterator files{scratch / "pocl"};
    CHECK(std::count_if(begin(files), end(files), [](const fs::path& file) { return file.filename() == "add.so"; }) ==
          2);
}

TEST_CASE_METHOD(ProcessFixture, "a process outlasts one that holds the lock") {
    const Process holder{"hang", "cpu", variables};
    holder.wait_for_output("Compiling");
    SECTION("and is killed") {
        Process waiter{"run", "cpu", variables};
        waiter.wait_for_output("Waiting for another process");
        holder.signal(SIGKILL);
        CHECK_THAT(waiter.finish(), Contains("Correct on") && !Contains("gave up"));
    }
    SECTION("and hangs") {
        CHECK_THAT(Process("impatient", "cpu", variables).finish(), Contains("gave up") && Contains("Correct on"));
    }
    SECTION("and is suspended") {
        holder.signal(SIGSTOP);
        CHECK_THAT(Process("watchful", "cpu", variables).finish(), Contains("gave up") && Contains("Correct on"));
    }
    CHECK(occurrences(run(), "Compiling") == 0);
}

TEST_CASE_METHOD(ProcessFixture, "a bad binary is noticed and replaced") {
    run();
    const std::vector<CachedProgram> entries = list_cache(options);
    REQUIRE(entries.size() == 2);
    const std::string whole = read_file(entries[0].file);
    std::string altered = whole;
    altered[whole.size() / 2] ^= 1;
    CacheFile nonsense = decode_cache_file(whole).value_or(CacheFile{});
    nonsense.binary = "a checksum does not make this a program";

    const std::vector<std::pair<std::string, std::string>> faults{{whole.substr(0, whole.size() / 2), "is damaged"},
                                                                  {altered, "is damaged"},
                                                                  {read_file(entries[1].file), "is for another"},
                                                                  {encode_cache_file(nonsense), "rejected"}};
    for (const auto& [bytes, warning] : faults) {
        scratch.write(entries[0].file, bytes);
        const std::string output = run();
        CHECK_THAT(output, Contains(warning) && Contains("Correct on"));
        CHECK(occurrences(output, "Compiling") == 1);
    }
    CHECK(occurrences(run(), "Compiling") == 0);
}

TEST_CASE_METHOD(ProcessFixture, "the environment names the cache, the system caches and further flags") {
    const std::string root = scratch.path();
    variables = {"HOME=" + root + "/home", "XDG_CACHE_HOME=relative"};
    run();
    CHECK(list_cache({.directory = root + "/home/.cache/angara"}).size() == 2);

    variables = {"XDG_CACHE_HOME=" + root + "/home/.cache", "HOME=" + root + "/other"};
    CHECK(occurrences(run(), "Compiling") == 0);

    variables = {"ANGARA_SYSTEM_CACHE=/absent:" + root + "/home/.cache/angara"};
    CHECK(occurrences(run(), "Compiling") == 0);

    variables.emplace_back("ANGARA_KERNEL_FLAGS=-DTUNING=1");
    CHECK_THAT(run(), Contains("-DTUNING=1") && Contains("Compiling") && Contains("set ANGARA_CACHE_DIR"));
}

TEST_CASE("NVIDIA's driver is found without an ICD file") {
    Strings variables{"LD_LIBRARY_PATH=" + beside_this_program("mock").string()};
    CHECK_THAT(Process("list", "all", variables).finish(), Contains("Device 0: Mock GPU") && Contains(": pthread"));
    CHECK_THAT(Process("list", "cpu", variables).finish(), !Contains("Mock GPU") && Contains("PoCL was started"));
    for (const char* choice : {"auto", "gpu", "0"}) {
        CHECK(Process("list", choice, variables).finish() == "Device 0: Mock GPU\n");
    }
    CHECK_THAT(Process("run", "gpu", variables).finish(3),
               Contains("device 0 (Mock GPU): clCreateContext failed with CL_DEVICE_NOT_AVAILABLE (-2)"));

    // Unless the user tells the loader what to load.
    variables.emplace_back("OCL_ICD_VENDORS=libpocl.so.2");
    CHECK_THAT(Process("list", "auto", variables).finish(), Contains("No GPU found") && Contains("Device 0: pthread"));
    CHECK_THAT(Process("list", "gpu", variables).finish(3), Contains("there is no GPU") && Contains("OCL_ICD_VENDORS"));
}

TEST_CASE_METHOD(ProcessFixture, "Intel's driver gets its own TBB when the process has an older one") {
    const fs::path driver = beside_this_program("intel/libintelocl.so"), file = scratch.write("a.icd", driver.string());
    for (const fs::path& chosen : {scratch.path(), file, driver}) {
        variables = {"LD_PRELOAD=libtbb.so.12", "OCL_ICD_VENDORS=" + chosen.string()};
        CHECK(Process("list", "all", variables).finish() == "Device 0: Mock CPU\n");
    }
}

TEST_CASE_METHOD(ProcessFixture, "of two drivers for the CPU, only PoCL is chosen automatically") {
    scratch.write("a.icd", beside_this_program("intel/libintelocl.so").string());
    scratch.write("b.icd", "libpocl.so.2");
    variables.push_back("OCL_ICD_VENDORS=" + scratch.path().string());
    CHECK_THAT(Process("list", "cpu", variables).finish(), Contains("Mock CPU") && Contains(": pthread"));
    CHECK_THAT(Process("list", "auto", variables).finish(), !Contains("Mock CPU") && Contains(": pthread"));
}

TEST_CASE_METHOD(ProcessFixture, "a driver that the loader does not know builds and runs kernels") {
    fs::create_directory(scratch / "vendors");
    variables.push_back("OCL_ICD_VENDORS=" + (scratch / "vendors").string());
    CHECK_THAT(Process("run", "auto", variables).finish(3), Contains("there is no OpenCL device"));
    CHECK_THAT(Process("driver", "libpocl.so.2", variables).finish(), Contains("Correct on pthread"));
}

} // namespace
} // namespace angara::test
