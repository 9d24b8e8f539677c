#include "device/drivers.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <CL/cl_icd.h>
#include <dlfcn.h>

#include "base/environment.h"
#include "base/text.h"
#include "device/pocl_folder.h"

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
    prepare_pocl_folder();
    return platforms_from(clGetPlatformIDs, false);
}

std::vector<Platform> load_driver(const std::string& library) {
    if (library.find("pocl") != std::string::npos) prepare_pocl_folder();
    void* handle = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle == nullptr) return {};
    using FindFunction = void* (*)(const char*);
    const auto find = reinterpret_cast<FindFunction>(::dlsym(handle, "clGetExtensionFunctionAddress"));
    if (find == nullptr) return {};
    const auto list = reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"));
    if (list == nullptr) return {};
    return platforms_from(list, true);
}

std::vector<std::string> registered_libraries() {
    std::vector<std::string> libraries;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator{"/etc/OpenCL/vendors", ignored}) {
        std::string line;
        if (entry.path().extension() == ".icd" && std::getline(std::ifstream{entry.path()}, line)) {
            libraries.emplace_back(trimmed(line));
        }
    }
    std::ranges::sort(libraries);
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
