#include "support/test_device.h"

#include <cstdio>

#include "base/text.h"

namespace angara::test {
namespace {

engine::Log test_log() {
    const std::string verbose = environment("ANGARA_TEST_VERBOSE");
    return {[](LogLevel, std::string_view message) { fmt::print(stderr, "{}\n", message); },
            verbose.empty() ? LogLevel::warning : static_cast<LogLevel>(std::stoi(verbose))};
}

engine::DeviceInfo chosen_device() {
    const std::string choice = environment("ANGARA_TEST_DEVICE");
    return engine::select_devices(choice.empty() ? "auto" : choice, test_log()).front();
}

struct SharedDevice {
    engine::ProgramCache cache{cache_options(), test_log()};
    engine::Device device{chosen_device(), cache, test_log(), false};
};

} // namespace

engine::CacheOptions cache_options() {
    const std::filesystem::path folder = ANGARA_TEST_CACHE;
    if (!environment("ANGARA_CACHE_DIR").empty() || !std::filesystem::exists(folder.parent_path())) return {};
    return {.directory = folder};
}

engine::Device& device() {
    // Never destroyed: at exit, the driver may have shut down first.
    static auto* const shared = new SharedDevice;
    return shared->device;
}

engine::ProgramSource program(std::string name, std::string_view text, std::string flags) {
    return {std::move(name), engine::expand_includes(text), std::move(flags)};
}

void run(const engine::ProgramSource& source, std::string_view kernel, std::size_t items,
         const std::vector<const engine::Buffer*>& arguments, std::size_t group_size) {
    engine::Kernel& entry = device().kernel(source, kernel);
    entry.set_arguments(arguments);
    device().queue().launch(entry, items, group_size);
    device().queue().finish();
}

} // namespace angara::test
