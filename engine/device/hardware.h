// What a driver's figures say about the hardware behind a device.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/log.h"
#include "device/discovery.h"

namespace angara::engine {

/// As Linux writes it: "0000:03:00.0".
std::string describe(const PciAddress& address);

/// About how many floats a GPU works on at once. A "compute unit" has from 8 to 128 of them, by its maker.
std::uint64_t float_lanes(const DeviceInfo& gpu);

/// Enough to tell which of two devices is far faster, before either is measured: a graphics card comes before an
/// integrated GPU, and that before a CPU; within each kind, lanes times clock decide. Never 0.
std::uint64_t strength_of(const DeviceInfo& device);

/// In their order, and each piece of hardware through one driver: a GPU through its maker's, the CPU through PoCL. A
/// second driver would compete for the same cores and memory, and make the bits depend on which one took a sample.
std::vector<DeviceInfo> without_duplicates(std::span<const DeviceInfo> devices, const Log& log);

} // namespace angara::engine
