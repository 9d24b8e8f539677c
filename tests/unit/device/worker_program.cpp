// What the tests start as another process, with an environment of its own. It logs to standard output.
//
//     worker_program list CHOICE       the chosen devices, and whether PoCL was started
//     worker_program run CHOICE        one worker for each builds two programs and checks their results
//     worker_program impatient CHOICE  the same, but it soon gives up on another's compilation
//     worker_program watchful CHOICE   the same, but only where the other gives no sign of life
//     worker_program hang CHOICE       stops for good inside the first compilation
//     worker_program driver LIBRARY    as run, on that driver's devices

#include <array>
#include <cstdio>
#include <future>
#include <thread>

#include <dlfcn.h>

#include "angara/environment.h"
#include "base/error.h"
#include "device/device.h"

namespace {

using namespace angara;
using namespace angara::engine;

void print_line(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

/// In launches of growing size, which a driver may treat as variants of the kernel.
void check_results(Device& device, std::span<const ProgramSource> programs) {
    constexpr std::size_t group = 64, launches = 200;
    std::vector<int> values(group * launches);
    const Buffer buffer = device.allocate(values.size() * sizeof(int), "the values");
    device.queue().zero(buffer);
    for (const ProgramSource& program : programs) {
        Kernel& kernel = device.kernel(program, "add");
        kernel.set_arguments(std::array{&buffer});
        for (std::size_t groups = 1; groups <= launches; ++groups) device.queue().launch(kernel, groups * group, group);
    }
    device.queue().read(buffer, std::as_writable_bytes(std::span{values}));
    for (std::size_t item = 0; item < values.size(); ++item) {
        if (values[item] != static_cast<int>(11 * (launches - item / group))) {
            fail(ErrorKind::internal, "item {} is {}", item, values[item]);
        }
    }
    print_line("Correct on " + device.info().name);
}

void run(const std::vector<DeviceInfo>& devices, const CacheOptions& options, const Log& log) {
    const std::string text = "__kernel void add(__global int* values) { values[get_global_id(0)] += STEP; }";
    const std::array<ProgramSource, 2> programs{{{"ones", text, "-DSTEP=1"}, {"tens", text, "-DSTEP=10"}}};
    ProgramCache cache{options, log};
    std::vector<std::future<void>> workers;
    workers.reserve(devices.size());
    for (const DeviceInfo& info : devices) {
        workers.push_back(std::async(std::launch::async, [&] {
            Device device{info, cache, log, false};
            device.build(programs);
            check_results(device, programs);
        }));
    }
    for (std::future<void>& worker : workers) worker.get();
}

void execute(std::string_view command, const std::string& choice) {
    const Log log{[&](LogLevel, std::string_view message) {
                      print_line(message);
                      if (command == "hang" && message.starts_with("Compiling")) {
                          std::this_thread::sleep_for(std::chrono::minutes{10});
                      }
                  },
                  LogLevel::detail};
    const std::vector<DeviceInfo> devices =
        command == "driver" ? devices_of_driver(choice) : select_devices(choice, log);
    if (command == "list") {
        for (const DeviceInfo& device : devices) print_line(fmt::format("Device {}: {}", device.index, device.name));
        if (::dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD) != nullptr) print_line("PoCL was started");
        return;
    }
    CacheOptions options;
    if (command == "impatient") options.stall_timeout = std::chrono::milliseconds{300};
    if (command == "watchful") options.silence_timeout = std::chrono::milliseconds{600};
    run(devices, options, log);
}

} // namespace

int main(int argc, char** argv) {
    angara::prepare_environment();
    try {
        if (argc != 3) fail(ErrorKind::input, "usage: worker_program COMMAND CHOICE");
        execute(argv[1], argv[2]);
        return 0;
    } catch (const Error& error) {
        std::puts(error.what());
        return static_cast<int>(error.kind());
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
