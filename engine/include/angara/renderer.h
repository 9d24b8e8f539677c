#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "angara/detail.h"
#include "angara/image.h"
#include "angara/log.h"
#include "angara/scene.h"
#include "angara/settings.h"

namespace angara {

struct DeviceDescription {
    /// For `RendererOptions::devices`.
    int index = 0;
    std::string name, driver;
    bool is_gpu = false;
    /// Bytes.
    std::uint64_t memory = 0, largest_buffer = 0;
    bool is_cpu = false;
    /// As OpenCL reports them.
    std::string vendor, version, platform;
    std::uint32_t compute_units = 0;
    /// Tells it from another of its model, in any process. Empty where the driver has none.
    std::string uuid;
    /// Such as "0000:03:00.0". Empty where the driver does not tell.
    std::string pci_address;
    /// A GPU that shares the host's memory.
    bool is_integrated = false;
};

/// The machine's devices, GPUs first.
std::vector<DeviceDescription> list_devices();

struct RendererOptions {
    /// "auto", "gpu", "cpu", "all", or indices with commas.
    std::string devices = "auto";
    /// For compiled kernels. Where empty: ANGARA_CACHE_DIR, else $XDG_CACHE_HOME/angara, else ~/.cache/angara.
    std::filesystem::path cache_directory;
    /// Caches that are searched first, trusted whoever owns them, and never written.
    std::vector<std::filesystem::path> system_caches;
    /// Without a callback, messages are dropped.
    LogCallback log;
    LogLevel log_level = LogLevel::notice;
    /// The most bytes to use on each device, and in the cache's folder.
    std::optional<std::uint64_t> memory_limit, cache_limit;
    /// Lets every user read what is added to the cache, so that it can be their system cache.
    bool shared_cache = false;
    /// Times every launch on the device.
    bool profile = false;
    /// Where not empty, each worker writes its generated source to worker-N/inputmap.cl in this folder.
    std::filesystem::path dump_kernels;
};

/// A `Session` for a caller that wants one finished frame at a time. Keep it between frames: it builds and uploads only
/// what has changed.
class Renderer {
public:
    /// Kernels start to load in the background. Throws a device error where there is no such device.
    explicit Renderer(const RendererOptions& options = {});
    /// Waits for any compilation in progress.
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Returns nothing where `progress` cancelled. Throws an input error for a setting outside its range or while
    /// another frame is under way, a device error once every device has failed, and whatever `progress` throws.
    std::optional<Image> render(const Scene& scene, const RenderSettings& settings,
                                const ProgressCallback& progress = {});

private:
    friend struct detail::Access;
    std::unique_ptr<detail::RendererState> state_;
};

} // namespace angara
