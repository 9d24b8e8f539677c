#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/log.h"

namespace angara::engine {

inline constexpr const char* nvidia_library = "libnvidia-opencl.so.1";

enum class DeviceType { gpu, cpu, other };

enum class Maker { nvidia, amd, intel, other };

struct PciAddress {
    std::uint32_t domain = 0, bus = 0, device = 0, function = 0;
    bool operator==(const PciAddress&) const = default;
};

struct DeviceInfo {
    /// As `angara devices` lists it.
    int index = 0;
    std::string name, vendor, version, driver, platform, platform_version;
    DeviceType type = DeviceType::other;
    Maker maker = Maker::other;
    /// A GPU that shares the host's memory.
    bool is_integrated = false;
    std::uint64_t memory = 0, largest_buffer = 0;
    std::uint32_t compute_units = 0, megahertz = 0;
    /// Tells it from another of its model, in any process. Empty where the driver has none.
    std::string uuid;
    std::optional<PciAddress> pci_address;
    /// Its compiler takes inline PTX.
    bool is_nvidia = false;
    /// The cl_device_id and the cl_platform_id.
    void *handle = nullptr, *platform_handle = nullptr;
    /// Angara loaded its driver, and the ICD loader may not know it.
    bool loaded_directly = false;
};

struct DeviceList {
    /// GPUs first.
    std::vector<DeviceInfo> devices;
    /// Why a GPU that the machine seems to have is missing, and what to do.
    std::vector<std::string> hints;
    /// Those of the hints that tell of a driver that failed to load or to start.
    std::vector<std::string> driver_faults;
};

DeviceList find_devices();

/// The devices of one driver library, such as "libnvidia-opencl.so.1", whether or not an ICD file registers it. Empty
/// where it cannot be loaded.
std::vector<DeviceInfo> devices_of_driver(const std::string& library);

/// The devices that `choice` names: "auto", "gpu", "cpu", "all", or indices with commas, which may repeat.
/// "auto" and "gpu" take each piece of hardware once.
/// Throws an input error for a malformed choice, and a device error where there is no such device.
std::vector<DeviceInfo> select_devices(std::string_view choice, const Log& log);

} // namespace angara::engine
