#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "angara/devices.h"
#include "angara/error.h"
#include "angara/text.h"
#include "cli/commands.h"

namespace angara::cli {
namespace {

struct DevicesCommand {
    bool json = false;
};

std::string_view type_of(const DeviceDescription& device) {
    if (device.is_gpu) return "gpu";
    return device.is_cpu ? "cpu" : "other";
}

std::string devices_json(const DeviceSurvey& list) {
    using Json = nlohmann::ordered_json;
    Json devices = Json::array();
    for (const DeviceDescription& device : list.devices) {
        devices.push_back({{"index", device.index},
                           {"name", device.name},
                           {"type", type_of(device)},
                           {"vendor", device.vendor},
                           {"version", device.version},
                           {"driver", device.driver},
                           {"platform", device.platform},
                           {"memory", device.memory},
                           {"largest_buffer", device.largest_buffer},
                           {"compute_units", device.compute_units},
                           {"integrated", device.is_integrated},
                           {"uuid", device.uuid},
                           {"pci_address", device.pci_address}});
    }
    // A driver's names need not be UTF-8.
    return Json{{"devices", devices}, {"hints", list.hints}}.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string format_table(const DeviceSurvey& list) {
    if (list.devices.empty()) return {};
    std::size_t name_width = 0;
    for (const DeviceDescription& device : list.devices) name_width = std::max(name_width, device.name.size());
    const auto row = [&](const auto& index, const auto& name, const auto& type, const auto& memory,
                         const auto& driver) {
        return fmt::format("{:<5}  {:<{}}  {:<5}  {:>10}  {}\n", index, name, name_width, type, memory, driver);
    };
    std::string table = row("index", "name", "type", "memory", "driver");
    for (const DeviceDescription& device : list.devices) {
        table += row(device.index, device.name, type_of(device), byte_count_text(device.memory),
                     device.platform + " " + device.driver);
    }
    return table;
}

void run(DevicesCommand& command, Console& console) {
    const DeviceSurvey list = survey_devices();
    print(command.json ? devices_json(list) : format_table(list));
    for (const std::string& hint : list.hints) console.report(LogLevel::warning, hint);
    if (list.devices.empty()) {
        throw Error(ErrorKind::device, "there is no OpenCL device; install a GPU's driver, or pocl-opencl-icd");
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
