// Built as libnvidia-opencl.so.1: a driver with one GPU, which can be listed and cannot be opened.
// With NEEDS_NEWER_TBB it is libintelocl.so, and offers a CPU, but only if all its calls reach mock_tbb.cpp.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <cstring>
#include <string_view>

#ifdef NEEDS_NEWER_TBB
extern "C" int TBB_runtime_interface_version();
extern "C" int function_of_newer_tbb();
constexpr cl_device_type device_type = CL_DEVICE_TYPE_CPU;
#else
constexpr cl_device_type device_type = CL_DEVICE_TYPE_GPU;
#endif

namespace {

struct Object {
    const cl_icd_dispatch* functions;
};

cl_icd_dispatch make_functions() noexcept;
const cl_icd_dispatch functions = make_functions();
Object platform{&functions}, gpu{&functions};

template <typename T>
cl_int answer(const T& value, void* out, std::size_t* size) {
    if (out != nullptr) std::memcpy(out, &value, sizeof value);
    if (size != nullptr) *size = sizeof value;
    return CL_SUCCESS;
}

template <typename Handle>
cl_int list_one(Object& object, Handle* handles, cl_uint* count) {
    if (handles != nullptr) *handles = reinterpret_cast<Handle>(&object);
    if (count != nullptr) *count = 1;
    return CL_SUCCESS;
}

cl_int get_platforms(cl_uint /*capacity*/, cl_platform_id* platforms, cl_uint* count) {
#ifdef NEEDS_NEWER_TBB
    if (TBB_runtime_interface_version() != function_of_newer_tbb()) return CL_PLATFORM_NOT_FOUND_KHR;
#endif
    return list_one(platform, platforms, count);
}

cl_int get_platform_info(cl_platform_id /*platform*/, cl_platform_info name, std::size_t /*capacity*/, void* out,
                         std::size_t* size) {
    return name == CL_PLATFORM_EXTENSIONS ? answer("cl_khr_icd", out, size) : answer("NVIDIA CUDA", out, size);
}

cl_int get_device_info(cl_device_id /*device*/, cl_device_info name, std::size_t /*capacity*/, void* out,
                       std::size_t* size) {
    switch (name) {
    case CL_DEVICE_TYPE: return answer(device_type, out, size);
    case CL_DEVICE_AVAILABLE: return answer(cl_bool{CL_TRUE}, out, size);
    case CL_DEVICE_NAME: return answer(device_type == CL_DEVICE_TYPE_GPU ? "Mock GPU" : "Mock CPU", out, size);
    case CL_DEVICE_VERSION: return answer("OpenCL 3.0 CUDA", out, size);
    default: return CL_INVALID_VALUE;
    }
}

cl_icd_dispatch make_functions() noexcept {
    cl_icd_dispatch table{};
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = [](auto, auto, auto, auto devices, auto count) { return list_one(gpu, devices, count); };
    table.clGetDeviceInfo = get_device_info;
    table.clRetainDevice = table.clReleaseDevice = [](cl_device_id) { return CL_SUCCESS; };
    table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* code) -> cl_context {
        *code = CL_DEVICE_NOT_AVAILABLE;
        return nullptr;
    };
    return table;
}

} // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* func_name) {
    if (std::string_view{func_name} == "clGetPlatformInfo") return reinterpret_cast<void*>(get_platform_info);
    return std::string_view{func_name} == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(get_platforms) : nullptr;
}
