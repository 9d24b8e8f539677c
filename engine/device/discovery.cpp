#include "device/discovery.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "device/device_query.h"
#include "device/drivers.h"
#include "device/hardware.h"
#include "device/pocl_environment.h"

namespace angara::engine {
namespace {

/// Drivers start on their first call, and PoCL answers that it has no device while another thread starts it.
std::mutex driver_start_mutex;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool is_nvidia_library(const std::string& library) { return contains(library, "libnvidia-opencl"); }
bool is_gpu(const DeviceInfo& device) { return device.type == DeviceType::gpu; }

void add_devices(DeviceList& list, const std::vector<Platform>& platforms) {
    for (const Platform& platform : platforms) {
        for (cl_device_id id : platform.devices()) {
            if (std::ranges::find(list.devices, id, &DeviceInfo::handle) != list.devices.end()) continue;
            const cl::Device device{id, true};
            const DeviceInfo info = query_device(platform, device);
            if (info.version.starts_with("OpenCL 1.0") || info.version.starts_with("OpenCL 1.1")) {
                list.hints.push_back(fmt::format("{} offers {}, and Angara needs 1.2; install its maker's driver",
                                                 info.name, info.version));
            } else if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) {
                list.hints.push_back(fmt::format("the driver of {} reports that it is not available", info.name));
            } else {
                list.devices.push_back(info);
            }
        }
    }
    std::ranges::stable_sort(list.devices, {}, &DeviceInfo::type);
    int index = 0;
    for (DeviceInfo& device : list.devices) device.index = index++;
}

/// The ICD loader passes over such drivers in silence.
void add_driver_faults(DeviceList& list) {
    const bool has_gpu = std::ranges::any_of(list.devices, is_gpu);
    for (const std::string& library : registered_libraries()) {
        const DriverStatus status = probe_driver(library);
        if (!status.fault.empty()) {
            list.driver_faults.push_back(fmt::format(
                "the OpenCL driver {} {}; reinstall it, or remove the ICD file that names it", library, status.fault));
            list.hints.push_back(list.driver_faults.back());
        } else if (!status.has_devices && !has_gpu) {
            list.hints.push_back(fmt::format("the OpenCL driver {} loads, but offers no device", library));
        }
    }
}

/// Kernel drivers show in /dev which GPUs there are, whatever OpenCL says.
void add_hints(DeviceList& list) {
    const auto exists = [](const char* path) {
        std::error_code ignored;
        return std::filesystem::exists(path, ignored);
    };
    const bool has_gpu = std::ranges::any_of(list.devices, is_gpu);
    if (!pocl_has_folder()) {
        list.hints.emplace_back("PoCL offers the CPU only if it can write ~/.cache/pocl; set POCL_CACHE_DIR to another "
                                "folder, or call angara::prepare_environment() first");
    }
    if (const std::string name = loader_variable(); !name.empty() && !has_gpu) {
        list.hints.push_back(fmt::format("{} is set, so only the drivers that it names are used", name));
    } else if (exists("/dev/nvidiactl") && std::ranges::none_of(list.devices, &DeviceInfo::is_nvidia)) {
        list.hints.push_back(fmt::format(
            "NVIDIA's kernel driver is loaded, but {} is missing or offers no device; install the driver's OpenCL part "
            "(in a container, set NVIDIA_DRIVER_CAPABILITIES=compute), and check nvidia-smi and CUDA_VISIBLE_DEVICES",
            nvidia_library));
    } else if (!has_gpu && exists("/dev/kfd")) {
        list.hints.emplace_back("an AMD GPU is present, but no OpenCL driver offers it; install ROCm's OpenCL runtime, "
                                "and check that you are in the groups render and video");
    } else if (!has_gpu && exists("/dev/dri/renderD128")) {
        list.hints.emplace_back("a GPU is present, but no OpenCL driver offers it; install its maker's (for Intel, "
                                "intel-opencl-icd), and check that you are in the group render");
    }
    if (list.devices.empty()) list.hints.emplace_back("to render on the CPU, install PoCL (pocl-opencl-icd)");
}

/// With `gpus_suffice`, the list may lack the devices that follow the GPUs.
DeviceList search(bool gpus_suffice) {
    const std::lock_guard lock{driver_start_mutex};
    DeviceList list;
    // Oclgrind puts itself in the loader's place, and cannot take another driver's objects.
    const bool in_oclgrind = contains(environment("LD_PRELOAD"), "oclgrind");
    if (loader_variable().empty() && !in_oclgrind) {
        const std::vector<std::string> libraries = registered_libraries();
        const auto registered = std::ranges::find_if(libraries, is_nvidia_library);
        add_devices(list, load_driver(registered != libraries.end() ? *registered : nvidia_library));

        // Starting PoCL means loading LLVM, which is time lost where it can only add the CPU.
        const bool has_every_gpu = std::ranges::all_of(libraries, [](const std::string& library) {
            return is_nvidia_library(library) || contains(library, "libpocl");
        });
        if (gpus_suffice && has_every_gpu && std::ranges::any_of(list.devices, is_gpu)) return list;
    }
    add_devices(list, registered_platforms());
    if (!in_oclgrind) add_driver_faults(list);
    add_hints(list);
    return list;
}

std::vector<std::size_t> parse_indices(std::string_view choice) {
    std::vector<std::size_t> indices;
    for (const std::string_view part : split(choice, ',')) {
        const std::string_view digits = trimmed(part);
        std::size_t index = 0;
        const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), index);
        if (result.ec != std::errc{} || result.ptr != digits.data() + digits.size()) {
            fail(ErrorKind::input, "\"{}\" is no choice of devices; write auto, gpu, cpu, all, or indices such as 0,1",
                 choice);
        }
        indices.push_back(index);
    }
    return indices;
}

std::string with_hints(std::string message, const DeviceList& list) {
    for (const std::string& hint : list.hints) message += "\n  " + hint;
    return message;
}

[[noreturn]] void fail_to_find(std::string_view what, const DeviceList& list) {
    std::string message = fmt::format("there is no {}", what);
    std::string_view separator = "; OpenCL offers ";
    for (const DeviceInfo& device : list.devices) {
        message += fmt::format("{}{}", std::exchange(separator, ", "), describe(device));
    }
    throw Error(ErrorKind::device, with_hints(message, list));
}

std::vector<DeviceInfo> of_type(const DeviceList& list, DeviceType type) {
    std::vector<DeviceInfo> devices = list.devices;
    std::erase_if(devices, [&](const DeviceInfo& device) { return device.type != type; });
    return devices;
}

/// A choice by type may lack the very device that the user expects.
void report_driver_faults(const DeviceList& list, const Log& log) {
    for (const std::string& fault : list.driver_faults) log.write(LogLevel::warning, fault);
}

std::vector<DeviceInfo> select_type(DeviceType type, std::string_view name, const Log& log) {
    const DeviceList list = search(type == DeviceType::gpu);
    std::vector<DeviceInfo> devices = of_type(list, type);
    if (devices.empty()) fail_to_find(name, list);
    report_driver_faults(list, log);
    return devices;
}

std::vector<DeviceInfo> select_automatically(const Log& log) {
    const DeviceList list = search(true);
    if (list.devices.empty()) fail_to_find("OpenCL device", list);
    std::vector<DeviceInfo> devices = without_duplicates(of_type(list, list.devices.front().type), log);
    if (is_gpu(devices.front())) {
        report_driver_faults(list, log);
    } else {
        log.write(LogLevel::notice, with_hints("No GPU found; using " + devices.front().name, list));
    }
    return devices;
}

std::vector<DeviceInfo> select_indices(const std::vector<std::size_t>& indices) {
    const std::size_t highest = std::ranges::max(indices);
    DeviceList list = search(true);
    if (highest >= list.devices.size()) list = search(false);
    if (highest >= list.devices.size()) fail_to_find(fmt::format("device {}", highest), list);
    std::vector<DeviceInfo> devices;
    devices.reserve(indices.size());
    for (const std::size_t index : indices) devices.push_back(list.devices[index]);
    return devices;
}

} // namespace

DeviceList find_devices() { return search(false); }

std::vector<DeviceInfo> devices_of_driver(const std::string& library) {
    const std::lock_guard lock{driver_start_mutex};
    DeviceList list;
    add_devices(list, load_driver(library));
    return list.devices;
}

std::vector<DeviceInfo> select_devices(std::string_view choice, const Log& log) {
    if (choice == "auto") return select_automatically(log);
    if (choice == "gpu") return without_duplicates(select_type(DeviceType::gpu, "GPU", log), log);
    if (choice == "cpu") return select_type(DeviceType::cpu, "CPU device", log);
    if (choice != "all") return select_indices(parse_indices(choice));
    const DeviceList list = find_devices();
    if (list.devices.empty()) fail_to_find("OpenCL device", list);
    report_driver_faults(list, log);
    return list.devices;
}

} // namespace angara::engine
