#include "angara/devices.h"

#include "device/discovery.h"
#include "device/hardware.h"
#include "library/options.h"

namespace angara {

using namespace detail;

namespace {

std::vector<DeviceDescription> described(const std::vector<engine::DeviceInfo>& devices) {
    std::vector<DeviceDescription> result;
    result.reserve(devices.size());
    for (const engine::DeviceInfo& device : devices) {
        result.push_back({.index = device.index,
                          .name = device.name,
                          .driver = device.driver,
                          .is_gpu = device.type == engine::DeviceType::gpu,
                          .memory = device.memory,
                          .largest_buffer = device.largest_buffer,
                          .is_cpu = device.type == engine::DeviceType::cpu,
                          .vendor = device.vendor,
                          .version = device.version,
                          .platform = device.platform,
                          .compute_units = device.compute_units,
                          .uuid = device.uuid,
                          .pci_address = device.pci_address ? describe(*device.pci_address) : "",
                          .is_integrated = device.is_integrated});
    }
    return result;
}

} // namespace

DeviceSurvey survey_devices() {
    const engine::DeviceList list = guarded(engine::find_devices);
    return {described(list.devices), list.hints};
}

std::vector<DeviceDescription> list_devices() { return survey_devices().devices; }

std::vector<DeviceDescription> chosen_devices(const RendererOptions& options) {
    return described(guarded([&] { return engine::select_devices(options.devices, to_engine(options).log); }));
}

CacheContents list_kernel_cache(const RendererOptions& options) {
    return guarded([cache = to_engine(options).cache] {
        return CacheContents{engine::cache_directory(cache), engine::list_cache(cache)};
    });
}

ClearedKernels clear_kernel_cache(const RendererOptions& options) {
    return guarded([cache = to_engine(options).cache] {
        const engine::ClearedCache cleared = engine::clear_cache(cache);
        return ClearedKernels{engine::cache_directory(cache), cleared.files, cleared.bytes};
    });
}

} // namespace angara
