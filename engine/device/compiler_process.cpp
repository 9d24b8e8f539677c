#include "device/compiler_process.h"

#include <algorithm>

#include "base/error.h"
#include "base/isolated.h"
#include "device/drivers.h"
#include "device/program.h"

namespace angara::engine {

std::string compile_in_reader(const DeviceInfo& device, std::string_view text, const std::string& flags) {
    // The source is Angara's own, and a driver maps far more than it uses.
    constexpr Allowance allowance{.bytes = std::uint64_t{1} << 40, .seconds = 600};
    const ReaderRequest request{
        "compile", {device.is_nvidia ? nvidia_library : "", device.name, device.driver, device.uuid, flags}, allowance};
    try {
        return ReaderPool{}.run<std::string>(request, text);
    } catch (const Error&) {
        return {};
    }
}

std::string compile_for_parent(const std::vector<std::string>& arguments, std::string_view text) {
    // Starting every other driver would take longer than a small program does.
    const std::string &library = arguments.at(0), &flags = arguments.at(4);
    const std::vector<DeviceInfo> devices = library.empty() ? find_devices().devices : devices_of_driver(library);
    const auto info = std::ranges::find_if(devices, [&](const DeviceInfo& each) {
        return each.name == arguments[1] && each.driver == arguments[2] && each.uuid == arguments[3];
    });
    if (info == devices.end()) return {};

    const Context context{*info, {}, cl::Device{static_cast<cl_device_id>(info->handle), true}, create_context(*info)};
    const cl::Program program{context.context, std::string{text}};
    if (program.build(context.device, flags.c_str()) != CL_SUCCESS) return {};
    return binary_of(program);
}

} // namespace angara::engine
