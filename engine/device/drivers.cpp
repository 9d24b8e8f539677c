#include "device/drivers.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include "base/free_memory.h"
#include "base/text.h"
#include "device/driver_tbb.h"

namespace angara::engine {
namespace {

/// cl_khr_icd has every object of a driver begin with a pointer to that driver's functions.
const cl_icd_dispatch& functions_of(const void* object) { return **static_cast<const cl_icd_dispatch* const*>(object); }

template <typename ListFunction>
std::vector<Platform> platforms_from(ListFunction list, bool loaded_directly) {
    cl_uint count = 0;
    if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<cl_platform_id> ids(count);
    if (list(count, ids.data(), nullptr) != CL_SUCCESS) return {};
    std::vector<Platform> platforms;
    platforms.reserve(ids.size());
    for (cl_platform_id id : ids) platforms.push_back({id, loaded_directly});
    return platforms;
}

/// The function that lists the platforms of a loaded driver. Null for any other library.
clIcdGetPlatformIDsKHR_fn platform_lister(void* library) {
    using FindFunction = void* (*)(const char*);
    const auto find = reinterpret_cast<FindFunction>(::dlsym(library, "clGetExtensionFunctionAddress"));
    return find != nullptr ? reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR")) : nullptr;
}

} // namespace

std::string Platform::text(cl_platform_info name) const {
    const auto get = loaded_directly ? functions_of(id).clGetPlatformInfo : clGetPlatformInfo;
    std::size_t size = 0;
    if (get(id, name, 0, nullptr, &size) != CL_SUCCESS) return {};
    std::string value(size, '\0');
    if (get(id, name, size, value.data(), nullptr) != CL_SUCCESS) return {};
    return std::string{trimmed(value)};
}

std::vector<cl_device_id> Platform::devices() const {
    const auto get = loaded_directly ? functions_of(id).clGetDeviceIDs : clGetDeviceIDs;
    cl_uint count = 0;
    if (get(id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<cl_device_id> ids(count);
    if (get(id, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) return {};
    return ids;
}

std::vector<Platform> registered_platforms() {
    // PoCL loads LLVM and starts a thread for each core. Short of memory it aborts, or offers no device for good.
    [[maybe_unused]] static const bool had_memory = [] {
        require_free_memory(std::size_t{384 + 16 * std::thread::hardware_concurrency()} << 20, "the OpenCL drivers");
        return true;
    }();
    // The loader would pass over Intel's runtime in silence if our TBB is too old for it.
    for (const std::string& library : registered_libraries()) {
        if (library.find("/libintelocl") == std::string::npos) continue;
        if (::dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) load_with_own_tbb(library);
    }
    return platforms_from(clGetPlatformIDs, false);
}

std::vector<Platform> load_driver(const std::string& library) {
    void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const auto list = handle != nullptr ? platform_lister(handle) : nullptr;
    if (list == nullptr) return {};
    return platforms_from(list, true);
}

DriverStatus probe_driver(const std::string& library) {
    void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr) return {fmt::format("cannot be loaded ({})", ::dlerror())};
    const auto list = platform_lister(handle);
    if (list == nullptr) return {"lacks the function clIcdGetPlatformIDsKHR"};

    DriverStatus status;
    cl_uint count = 0;
    if (const cl_int code = list(0, nullptr, &count); code != CL_SUCCESS && code != CL_PLATFORM_NOT_FOUND_KHR)
        status.fault = "fails to start, with " + describe_code(code);
    for (const Platform& platform : platforms_from(list, true)) {
        const cl_int code =
            functions_of(platform.id).clGetDeviceIDs(platform.id, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
        if (code == CL_SUCCESS) {
            status.has_devices = status.has_devices || count > 0;
        } else if (code != CL_DEVICE_NOT_FOUND) {
            status.fault = "fails to list its devices, with " + describe_code(code);
        }
    }
    return status;
}

std::vector<std::string> registered_libraries() {
    namespace fs = std::filesystem;
    std::vector<std::string> libraries;
    const auto add = [&](const fs::path& file) {
        std::string line;
        if (file.extension() == ".icd" && std::getline(std::ifstream{file}, line) && !trimmed(line).empty())
            libraries.emplace_back(trimmed(line));
    };
    fs::path folder = environment("OPENCL_VENDOR_PATH");
    if (folder.empty()) folder = "/etc/OpenCL/vendors";
    // As in libOpenCL(7), it names a folder, an ICD file or a library.
    const fs::path chosen = environment("OCL_ICD_VENDORS");
    std::error_code ignored;
    if (chosen.empty() || fs::is_directory(chosen, ignored)) {
        for (const auto& entry : fs::directory_iterator{chosen.empty() ? folder : chosen, ignored}) add(entry.path());
    } else if (chosen.extension() == ".icd") {
        add(fs::exists(folder / chosen, ignored) ? folder / chosen : chosen);
    } else {
        libraries.push_back(chosen);
    }
    std::ranges::sort(libraries);
    libraries.erase(std::unique(libraries.begin(), libraries.end()), libraries.end());
    return libraries;
}

std::string loader_variable() {
    // Not OCL_ICD_FILENAMES, which container images set: it only adds drivers, and Debian's loader ignores it.
    for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
        if (!environment(name).empty()) return name;
    }
    return {};
}

cl::Context create_context(const DeviceInfo& device) {
    auto* const id = static_cast<cl_device_id>(device.handle);
    const auto create = device.loaded_directly ? functions_of(id).clCreateContext : clCreateContext;
    cl_int code = CL_SUCCESS;
    cl::Context context{create(nullptr, 1, &id, nullptr, nullptr, &code)};
    check(code, "clCreateContext", device);
    return context;
}

} // namespace angara::engine
