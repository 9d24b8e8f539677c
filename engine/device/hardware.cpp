#include "device/hardware.h"

#include <algorithm>

#include "device/pocl_launch.h"

namespace angara::engine {
namespace {

/// From 0, the best. Mesa, PoCL and the layers over Vulkan and Direct3D serve GPUs more slowly than their makers do.
int driver_rank(const DeviceInfo& device) {
    if (device.type == DeviceType::cpu) return is_pocl(device) ? 0 : 1;
    const std::string& name = device.platform;
    return is_pocl(device) || name == "rusticl" || name == "Clover" || name == "clvk" || name == "OpenCLOn12" ? 1 : 0;
}

enum class Sameness { different, likely, certain };

Sameness sameness(const DeviceInfo& a, const DeviceInfo& b) {
    // One driver's devices may be parts of a card, with one address.
    if (a.platform_handle == b.platform_handle || a.type != b.type) return Sameness::different;
    if (a.type == DeviceType::cpu) return Sameness::certain;
    // Addresses first: two drivers do not always agree on a UUID.
    if (a.pci_address && b.pci_address) return a.pci_address == b.pci_address ? Sameness::certain : Sameness::different;
    if (!a.uuid.empty() && !b.uuid.empty()) return a.uuid == b.uuid ? Sameness::certain : Sameness::different;
    // Each driver has a name of its own for a GPU, so the name counts only where nothing else is known.
    const bool is_alike =
        a.maker == b.maker && a.is_integrated == b.is_integrated && (a.maker != Maker::other || a.name == b.name);
    return is_alike ? Sameness::likely : Sameness::different;
}

std::uint64_t lanes_in_unit(const DeviceInfo& gpu) {
    switch (gpu.maker) {
    case Maker::nvidia: return 128;
    // Since RDNA (gfx10), AMD's own driver counts pairs of compute units.
    case Maker::amd: return gpu.name.starts_with("gfx1") ? 128 : 64;
    case Maker::intel: return 8;
    case Maker::other: break;
    }
    return 64;
}

} // namespace

std::string describe(const PciAddress& address) {
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", address.domain, address.bus, address.device, address.function);
}

std::uint64_t float_lanes(const DeviceInfo& gpu) { return std::max(gpu.compute_units, 1U) * lanes_in_unit(gpu); }

std::uint64_t strength_of(const DeviceInfo& device) {
    constexpr int kind_shift = 56;
    constexpr std::uint64_t usual_megahertz = 1000;
    const std::uint64_t clock = device.megahertz != 0 ? device.megahertz : usual_megahertz;
    if (device.type == DeviceType::cpu) return std::max(device.compute_units, 1U) * clock;
    const std::uint64_t kind = device.is_integrated ? 1 : 2;
    return (kind << kind_shift) + float_lanes(device) * clock;
}

std::vector<DeviceInfo> without_duplicates(std::span<const DeviceInfo> devices, const Log& log) {
    std::vector<DeviceInfo> candidates{devices.begin(), devices.end()}, kept;
    std::ranges::stable_sort(candidates, {}, driver_rank);
    for (const DeviceInfo& device : candidates) {
        const auto likeness = [&](const DeviceInfo& other) { return sameness(device, other); };
        const auto twin = std::ranges::max_element(kept, {}, likeness);
        if (twin == kept.end() || likeness(*twin) == Sameness::different) {
            kept.push_back(device);
        } else if (likeness(*twin) == Sameness::likely) {
            log.print(LogLevel::notice,
                      "Leaving out {}, which seems to be {} through another driver; to use both, choose them by index",
                      describe(device), describe(*twin));
        }
    }
    std::ranges::sort(kept, {}, &DeviceInfo::index);
    return kept;
}

} // namespace angara::engine
