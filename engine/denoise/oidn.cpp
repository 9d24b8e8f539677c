#include "denoise/oidn.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "denoise/pipeline.h"
#include "device/hardware.h"

namespace angara::engine {
namespace {

// From Open Image Denoise's C interface, which stays the same within version 2.
constexpr int default_device = 0, cpu_device = 1, format_float3 = 3;
using Handle = std::unique_ptr<void, void (*)(void*)>;

std::vector<std::string> library_candidates() {
    const std::string name = "libOpenImageDenoise.so.2";
    if (const char* chosen = std::getenv("ANGARA_OIDN_LIBRARY"); chosen && *chosen != '\0') return {chosen};
    if (const char* conda = std::getenv("CONDA_PREFIX"); conda && *conda != '\0')
        return {name, fmt::format("{}/lib/{}", conda, name)};
    return {name};
}

/// It is never unloaded, since its threads may outlive a call.
class Library {
public:
    Library() {
        std::string reason;
        for (const std::string& candidate : library_candidates()) {
            handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
            if (handle_) break;
            reason = dlerror();
        }
        if (!handle_) refuse(reason);
        // Version 1 lacks it.
        function<void>("oidnReadBuffer");
    }

    template <typename Result = void, typename... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return function<Result, Arguments...>(name)(arguments...);
    }

    /// The handle calls oidnReleaseKIND.
    Handle own(const std::string& kind, void* object) const {
        return {object, function<void, void*>(("oidnRelease" + kind).c_str())};
    }

    /// Calls oidnNewKIND.
    template <typename... Arguments>
    Handle make(const std::string& kind, Arguments... arguments) const {
        return own(kind, call<void*>(("oidnNew" + kind).c_str(), arguments...));
    }

    void check(const Handle& device) const {
        const char* message = nullptr;
        if (call<int>("oidnGetDeviceError", device.get(), &message) != 0)
            fail(ErrorKind::device, "Open Image Denoise failed: {}", message ? message : "it gave no reason");
    }

private:
    [[noreturn]] static void refuse(std::string_view reason) {
        fail(ErrorKind::input,
             "cannot load Open Image Denoise 2 ({}); get it with `conda install -c conda-forge openimagedenoise` or "
             "from openimagedenoise.org, and set ANGARA_OIDN_LIBRARY to its libOpenImageDenoise.so.2",
             reason);
    }

    template <typename Result, typename... Arguments>
    auto function(const char* name) const -> Result (*)(Arguments...) {
        void* symbol = dlsym(handle_, name);
        if (!symbol) refuse(fmt::format("the library has no function {}", name));
        return reinterpret_cast<Result (*)(Arguments...)>(symbol);
    }

    void* handle_ = nullptr;
};

/// Null unless Open Image Denoise has a device for this GPU.
Handle device_for(const Library& oidn, const DeviceInfo& gpu) {
    void* device = nullptr;
    if (!gpu.uuid.empty()) {
        std::array<unsigned char, 16> uuid{};
        for (std::size_t i = 0; i < uuid.size(); ++i) uuid[i] = std::stoi(gpu.uuid.substr(2 * i, 2), nullptr, 16);
        device = oidn.call<void*>("oidnNewDeviceByUUID", uuid.data());
    }
    if (const auto& at = gpu.pci_address; device == nullptr && at)
        device = oidn.call<void*>("oidnNewDeviceByPCIAddress", at->domain, at->bus, at->device, at->function);
    // Reading the error of a miss clears it.
    oidn.call<int>("oidnGetDeviceError", nullptr, nullptr);
    return oidn.own("Device", device);
}

Handle choose_device(const Library& oidn, std::string_view choice, const Log& log) {
    if (choice == "auto") return oidn.make("Device", default_device);
    // The CPU needs no OpenCL driver here.
    std::vector<DeviceInfo> devices = choice == "cpu" ? std::vector<DeviceInfo>{} : select_devices(choice, {});
    std::ranges::stable_sort(devices, std::greater{}, strength_of);
    for (const DeviceInfo& device : devices) {
        if (device.type == DeviceType::cpu) break;
        if (Handle found = device_for(oidn, device)) return found;
        log.print(LogLevel::stage, "Open Image Denoise cannot use device {} ({})", device.index, device.name);
    }
    return oidn.make("Device", cpu_device);
}

/// Three values for each pixel: `value(channel, pixel)`.
template <typename Value>
std::vector<float> interleave(std::size_t pixels, const Value& value) {
    std::vector<float> values(3 * pixels);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value(i % 3, i / 3);
    return values;
}

ColorPlanes filter_color(const DenoiseInput& input, const Grid& grid, std::string_view devices, const Log& log) {
    const std::vector<float>& alpha = *input[gpu::CHANNEL_ALPHA];
    const std::size_t pixels = alpha.size(), bytes = 3 * pixels * sizeof(float);
    const auto guide = [&](std::size_t first) {
        return interleave(pixels, [&](std::size_t channel, std::size_t pixel) {
            const std::size_t a = gpu::CHANNEL_GUIDES + first + channel;
            // Premultiplied like the colour, so that the outline is not filtered away.
            return 0.5f * ((*input.at(a))[pixel] + (*input.at(a + gpu::GUIDE_CHANNELS))[pixel]) * alpha[pixel];
        });
    };

    const Library oidn;
    const Handle device = choose_device(oidn, devices, log);
    if (device) oidn.call("oidnCommitDevice", device.get());
    oidn.check(device);
    const Handle filter = oidn.make("Filter", device.get(), "RT");
    std::vector<Handle> buffers;
    const auto attach = [&](const char* name, const Handle& buffer) {
        constexpr std::size_t packed = 0;
        oidn.call("oidnSetFilterImage", filter.get(), name, buffer.get(), format_float3,
                  static_cast<std::size_t>(grid.width), static_cast<std::size_t>(grid.height), packed, packed, packed);
    };
    const auto upload = [&](const char* name, const std::vector<float>& values) {
        const Handle& buffer = buffers.emplace_back(oidn.make("Buffer", device.get(), bytes));
        oidn.check(device);
        oidn.call("oidnWriteBuffer", buffer.get(), std::size_t{0}, bytes, values.data());
        attach(name, buffer);
    };
    std::vector<float> values =
        interleave(pixels, [&](std::size_t channel, std::size_t pixel) { return (*input.at(channel))[pixel]; });
    upload("color", values);
    upload("albedo", guide(gpu::GUIDE_ALBEDO));
    upload("normal", guide(gpu::GUIDE_NORMAL));
    attach("output", buffers.front());
    oidn.call("oidnSetFilterBool", filter.get(), "hdr", true);
    // The guides have more samples than the colour, and its error is lower when it trusts them.
    oidn.call("oidnSetFilterBool", filter.get(), "cleanAux", true);
    oidn.call("oidnCommitFilter", filter.get());
    oidn.call("oidnExecuteFilter", filter.get());
    oidn.call("oidnReadBuffer", buffers.front().get(), std::size_t{0}, bytes, values.data());
    oidn.check(device);

    ColorPlanes color{*input[0], *input[1], *input[2]};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (alpha[i / 3] > 0) color.at(i % 3)[i / 3] = values[i];
    }
    return color;
}

} // namespace

void check_oidn() { const Library library; }

void denoise_with_oidn(Image& image, std::string_view devices, const Log& log) {
    denoise_image(image,
                  [&](const DenoiseInput& input, const Grid& grid) { return filter_color(input, grid, devices, log); });
}

} // namespace angara::engine
