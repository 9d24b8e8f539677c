#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "session/report.h"

namespace angara::cli {
namespace {

struct DevicesCommand {
    bool json = false;
};

std::string format_table(const engine::DeviceList& list) {
    if (list.devices.empty()) return {};
    std::size_t name_width = 0;
    for (const engine::DeviceInfo& device : list.devices) name_width = std::max(name_width, device.name.size());
    const auto row = [&](const auto& index, const auto& name, const auto& type, const auto& memory,
                         const auto& driver) {
        return fmt::format("{:<5}  {:<{}}  {:<5}  {:>10}  {}\n", index, name, name_width, type, memory, driver);
    };
    std::string table = row("index", "name", "type", "memory", "driver");
    for (const engine::DeviceInfo& device : list.devices) {
        table += row(device.index, device.name, name_of(device.type), engine::format_bytes(device.memory),
                     device.platform + " " + device.driver);
    }
    return table;
}

void run(DevicesCommand& command, Console& console) {
    const engine::DeviceList list = engine::find_devices();
    print(command.json ? engine::devices_json(list) : format_table(list));
    for (const std::string& hint : list.hints) console.log().write(LogLevel::warning, hint);
    if (list.devices.empty()) {
        engine::fail(ErrorKind::device, "there is no OpenCL device; install a GPU's driver, or pocl-opencl-icd");
    }
}

} // namespace

void add_devices(const Command& program) {
    const Command devices = program.add("devices", "List the OpenCL devices");
    DevicesCommand& devices_values = devices.runs<DevicesCommand>(run);
    devices.group("Options").flag("--json", "As JSON", [&] { devices_values.json = true; });
    devices.footer("Examples:\n"
                   "  angara devices\n"
                   "  angara devices --json");
}

} // namespace angara::cli
