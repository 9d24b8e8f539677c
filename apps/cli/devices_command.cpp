#include <algorithm>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "angara/devices.h"
#include "angara/error.h"
#include "angara/text.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/values.h"

namespace angara::cli {
namespace {

using Json = nlohmann::ordered_json;

struct DevicesCommand {
    bool json = false, check = false;
    RendererOptions renderer{.devices = ""};
};

std::string_view type_of(const DeviceDescription& device) {
    if (device.is_gpu) return "gpu";
    return device.is_cpu ? "cpu" : "other";
}

Json check_json(const DeviceCheck& check) {
    Json answers = Json::array();
    for (const KnownAnswer& answer : check.answers) {
        answers.push_back({{"name", answer.name},
                           {"passed", answer.passed},
                           {"measured", answer.measured},
                           {"expected", answer.expected},
                           {"tolerance", answer.tolerance}});
    }
    return {
        {"passed", check.passed}, {"answers", answers}, {"error", check.error.empty() ? Json{} : Json(check.error)}};
}

/// `checks` is empty, or has one for each device.
std::string devices_json(const DeviceSurvey& list, const std::vector<DeviceCheck>& checks) {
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
        if (!checks.empty()) devices.back()["check"] = check_json(checks[devices.size() - 1]);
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

std::string format_check(const DeviceDescription& device, const DeviceCheck& check) {
    const std::string subject = fmt::format("Device {} ({})", device.index, safe_text(device.name));
    if (check.passed) return fmt::format("{} gives all {} known answers\n", subject, check.answers.size());
    std::string text = subject + " FAILS\n";
    for (const KnownAnswer& answer : check.answers) {
        if (!answer.passed)
            text += fmt::format("  {}: {:.5g} instead of {:.5g}\n", answer.name, answer.measured, answer.expected);
    }
    if (!check.error.empty()) text += fmt::format("  {}\n", safe_lines(check.error));
    return text;
}

void check_devices(const DeviceSurvey& list, DevicesCommand& command, Console& console) {
    console.attach(command.renderer);
    std::vector<DeviceCheck> checks;
    std::vector<std::string> failed;
    for (const DeviceDescription& device : list.devices) {
        const DeviceCheck& check = checks.emplace_back(check_device(device, command.renderer));
        if (!command.json) print(format_check(device, check));
        if (!check.passed) failed.push_back(fmt::format("device {} ({})", device.index, device.name));
    }
    if (command.json) print(devices_json(list, checks));
    if (failed.empty()) return;
    throw Error(
        ErrorKind::device,
        fmt::format("{} fail{} the check; try another version of the driver, or choose other devices with --device",
                    fmt::join(failed, " and "), failed.size() == 1 ? "s" : ""));
}

void run(DevicesCommand& command, Console& console) {
    DeviceSurvey list = survey_devices();
    if (!command.renderer.devices.empty()) {
        if (!command.check) refuse("--device chooses the devices to check; give --check too");
        const std::vector<DeviceDescription> chosen = chosen_devices(command.renderer);
        std::erase_if(list.devices, [&](const DeviceDescription& device) {
            return std::ranges::count(chosen, device.index, &DeviceDescription::index) == 0;
        });
    }
    if (!command.json) print(format_table(list));
    for (const std::string& hint : list.hints) console.report(LogLevel::warning, hint);
    if (command.check) {
        check_devices(list, command, console);
    } else if (command.json) {
        print(devices_json(list, {}));
    }
    if (list.devices.empty()) {
        throw Error(ErrorKind::device, "there is no OpenCL device; install a GPU's driver, or pocl-opencl-icd");
    }
}

} // namespace

void add_devices(const Command& program) {
    const Command devices = program.add("devices", "List the OpenCL devices, and check them");
    DevicesCommand& devices_values = devices.runs<DevicesCommand>(run);
    const Group options = devices.group("Options");
    options.flag("--json", "As JSON", [&] { devices_values.json = true; });
    options.flag("--check", "Render a few known answers on each, and say which fail",
                 [&] { devices_values.check = true; });
    options.value("--device", "auto|gpu|cpu|all|N,...", "The devices to check (all)",
                  [&](Text text) { devices_values.renderer.devices = text; });
    add_cache_directory(options, devices_values.renderer);
    add_system_cache(options, devices_values.renderer);
    devices.add_log_options("Options");
    devices.footer("Examples:\n"
                   "  angara devices\n"
                   "  angara devices --check\n"
                   "  angara devices --json");
}

} // namespace angara::cli
