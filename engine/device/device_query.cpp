#include "device/device_query.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace angara::engine {
namespace {

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

template <typename T>
std::optional<T> query(const cl::Device& device, cl_device_info name) {
    T value{};
    if (clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
    return value;
}

/// By its number on the PCI bus, or else by its name.
Maker maker_of(cl_uint id, std::string_view vendor) {
    if (id == 0x10de) return Maker::nvidia;
    if (id == 0x1002) return Maker::amd;
    if (id == 0x8086) return Maker::intel;
    if (contains(vendor, "NVIDIA")) return Maker::nvidia;
    if (contains(vendor, "AMD") || contains(vendor, "Advanced Micro Devices")) return Maker::amd;
    return contains(vendor, "Intel") ? Maker::intel : Maker::other;
}

std::string uuid_of(const cl::Device& device, std::string_view extensions) {
    using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
    if (!contains(extensions, "cl_khr_device_uuid")) return {};
    const Uuid uuid = query<Uuid>(device, CL_DEVICE_UUID_KHR).value_or(Uuid{});
    if (uuid == Uuid{}) return {};
    std::string text;
    for (const cl_uchar byte : uuid) text += fmt::format("{:02x}", byte);
    return text;
}

std::optional<PciAddress> pci_address_of(const cl::Device& device, std::string_view extensions) {
    if (contains(extensions, "cl_khr_pci_bus_info")) {
        if (const auto bus = query<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR))
            return PciAddress{bus->pci_domain, bus->pci_bus, bus->pci_device, bus->pci_function};
    }
    if (contains(extensions, "cl_amd_device_attribute_query")) {
        const auto place = query<cl_device_topology_amd>(device, CL_DEVICE_TOPOLOGY_AMD);
        if (place && place->pcie.type == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) {
            // The bytes are signed, and a bus may be above 127.
            return PciAddress{0, static_cast<cl_uchar>(place->pcie.bus), static_cast<cl_uchar>(place->pcie.device),
                              static_cast<cl_uchar>(place->pcie.function)};
        }
    }
    if (contains(extensions, "cl_nv_device_attribute_query")) {
        constexpr cl_device_info bus_query = 0x4008, slot_query = 0x4009, domain_query = 0x400a;
        const auto bus = query<cl_uint>(device, bus_query), slot = query<cl_uint>(device, slot_query);
        if (bus && slot)
            return PciAddress{query<cl_uint>(device, domain_query).value_or(0), *bus, *slot >> 3, *slot & 7};
    }
    return std::nullopt;
}

} // namespace

DeviceInfo query_device(const Platform& platform, const cl::Device& device) {
    const auto text = [](const std::string& value) { return std::string{trimmed(value)}; };
    const auto number = [&](cl_device_info name) { return query<cl_uint>(device, name).value_or(0); };
    const cl_device_type type = query<cl_device_type>(device, CL_DEVICE_TYPE).value_or(0);
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    DeviceInfo info;
    info.name = text(device.getInfo<CL_DEVICE_NAME>());
    info.vendor = text(device.getInfo<CL_DEVICE_VENDOR>());
    info.version = text(device.getInfo<CL_DEVICE_VERSION>());
    info.driver = text(device.getInfo<CL_DRIVER_VERSION>());
    info.platform = platform.text(CL_PLATFORM_NAME);
    info.platform_version = platform.text(CL_PLATFORM_VERSION);
    if ((type & CL_DEVICE_TYPE_CPU) != 0) info.type = DeviceType::cpu;
    if ((type & CL_DEVICE_TYPE_GPU) != 0) info.type = DeviceType::gpu;
    info.maker = maker_of(number(CL_DEVICE_VENDOR_ID), info.vendor);
    info.is_integrated = info.type != DeviceType::cpu && number(CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
    info.memory = query<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE).value_or(0);
    info.largest_buffer = query<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE).value_or(0);
    info.compute_units = number(CL_DEVICE_MAX_COMPUTE_UNITS);
    info.megahertz = number(CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info.uuid = uuid_of(device, extensions);
    info.pci_address = pci_address_of(device, extensions);
    info.is_nvidia = contains(info.platform, "NVIDIA");
    info.handle = device();
    info.platform_handle = platform.id;
    info.loaded_directly = platform.loaded_directly;
    return info;
}

} // namespace angara::engine
