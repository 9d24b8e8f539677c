#include "mpi/device_share.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include <fmt/core.h>

namespace angara::mpi {
namespace {

std::string hardware_name(const DeviceDescription& device) {
    // Both count: the parts of a divided card have one address, and a driver may give all its cards one UUID.
    if (!device.uuid.empty() || !device.pci_address.empty())
        return fmt::format("{} at {}", device.uuid, device.pci_address);
    // An index means the same to two processes only if these hide the same GPUs from them.
    std::string name = fmt::format("{} of", device.index);
    for (const char* variable : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                 "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"}) {
        if (const char* value = std::getenv(variable)) name += fmt::format(" {}={}", variable, value);
    }
    return name;
}

} // namespace

std::vector<std::string> device_names(std::span<const DeviceDescription> devices) {
    std::vector<std::string> names;
    std::map<std::string, int> seen;
    for (const DeviceDescription& device : devices) {
        const std::string name = hardware_name(device);
        names.push_back(fmt::format("{} #{}", name, seen[name]++));
    }
    return names;
}

std::vector<std::size_t> share_of_devices(std::span<const std::vector<std::string>> seen, std::size_t rank) {
    std::vector<std::vector<std::size_t>> shares(seen.size());
    std::map<std::string, int> users;
    // In turns, each takes its least used device: in the first turn whatever that is, and later only a free one.
    for (bool some_took = true; some_took;) {
        some_took = false;
        for (std::size_t taker = 0; taker < seen.size(); ++taker) {
            const auto best =
                std::ranges::min_element(seen[taker], {}, [&](const std::string& name) { return users[name]; });
            if (best == seen[taker].end() || (users[*best] > 0 && !shares[taker].empty())) continue;
            ++users[*best];
            shares[taker].push_back(best - seen[taker].begin());
            some_took = true;
        }
    }
    return shares[rank];
}

} // namespace angara::mpi
