// A driver with the devices that answers.h reads, which can be listed and cannot be opened. Without a name for its
// platform, it fails to start.

#include <array>
#include <cstdio>
#include <string_view>

#include "answers.h"

namespace {

using namespace angara::test;

struct Object {
    const cl_icd_dispatch* functions = nullptr;
    int number = -1;
};

cl_icd_dispatch make_functions() noexcept;
const cl_icd_dispatch functions = make_functions();
Object platform{&functions};
std::array<Object, 8> devices;

const Answers& answers() {
    static const Answers known = read_answers(&functions);
    return known;
}

template <typename Handle>
cl_int get_info(Handle object, cl_uint query, std::size_t capacity, void* out, std::size_t* size) {
    return answer(answers(), reinterpret_cast<const Object*>(object)->number, query, capacity, out, size);
}

cl_int get_platforms(cl_uint /*capacity*/, cl_platform_id* platforms, cl_uint* count) {
    if (!answers().contains({-1, CL_PLATFORM_NAME})) return CL_OUT_OF_RESOURCES;
    if (platforms != nullptr) *platforms = reinterpret_cast<cl_platform_id>(&platform);
    if (count != nullptr) *count = 1;
    return CL_SUCCESS;
}

cl_int get_devices(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint capacity, cl_device_id* handles,
                   cl_uint* count) {
    int found = 0;
    for (; answers().contains({found, CL_DEVICE_NAME}); ++found) {
        devices.at(found) = {&functions, found};
        if (std::cmp_less(found, capacity)) handles[found] = reinterpret_cast<cl_device_id>(&devices.at(found));
    }
    if (count != nullptr) *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_icd_dispatch make_functions() noexcept {
    cl_icd_dispatch table{};
    table.clGetPlatformInfo = get_info<cl_platform_id>;
    table.clGetDeviceIDs = get_devices;
    table.clGetDeviceInfo = get_info<cl_device_id>;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clCreateContext = [](auto, auto, const cl_device_id* chosen, auto, auto, cl_int* code) -> cl_context {
        std::array<char, 64> name{};
        get_info(*chosen, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
        std::fprintf(stderr, "Cannot open %s\n", name.data());
        *code = CL_DEVICE_NOT_AVAILABLE;
        return nullptr;
    };
    return table;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    const std::string_view name = func_name;
    if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(get_info<cl_platform_id>);
    return name == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(get_platforms) : nullptr;
}
