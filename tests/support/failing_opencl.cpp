// For LD_PRELOAD: makes OpenCL calls fail as they do on a lost device. ANGARA_FAULT lists, with commas,
//   WORKER:start    that worker gets no queue;
//   WORKER:KERNEL   it cannot launch the kernel of that name;
//   WORKER:BATCHES  it completes so many batches of launches, and the read that ends the next one fails.
// A worker is known by its thread's name. With ANGARA_LARGEST_BUFFER, devices allow only so many bytes in one buffer.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include <dlfcn.h>
#include <pthread.h>

namespace {

thread_local bool has_launched = false;
thread_local int batches = 0;

bool is_planned(const std::string& moment) {
    constexpr std::string_view prefix = "worker ";
    std::array<char, 16> name{};
    ::pthread_getname_np(::pthread_self(), name.data(), name.size());
    const std::string thread = name.data();
    const char* plan = std::getenv("ANGARA_FAULT");
    if (plan == nullptr || !thread.starts_with(prefix)) return false;
    const std::string entry = ',' + thread.substr(prefix.size()) + ':' + moment + ',';
    return (',' + std::string{plan} + ',').find(entry) != std::string::npos;
}

template <typename Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

} // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value,
                       size_t* param_value_size_ret) {
    const cl_int code = real<decltype(clGetDeviceInfo)>(__func__)(device, param_name, param_value_size, param_value,
                                                                  param_value_size_ret);
    const char* largest = std::getenv("ANGARA_LARGEST_BUFFER");
    if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && param_value != nullptr && largest != nullptr)
        *static_cast<cl_ulong*>(param_value) = std::stoull(largest);
    return code;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* errcode_ret) {
    if (!is_planned("start"))
        return real<decltype(clCreateCommandQueue)>(__func__)(context, device, properties, errcode_ret);
    *errcode_ret = CL_OUT_OF_RESOURCES;
    return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
    std::array<char, 64> name{};
    real<decltype(clGetKernelInfo)>("clGetKernelInfo")(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(),
                                                       nullptr);
    if (is_planned(name.data())) return CL_OUT_OF_RESOURCES;
    has_launched = true;
    return real<decltype(clEnqueueNDRangeKernel)>(__func__)(command_queue, kernel, work_dim, global_work_offset,
                                                            global_work_size, local_work_size, num_events_in_wait_list,
                                                            event_wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
                           size_t size, void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                           cl_event* event) {
    if (std::exchange(has_launched, false) && is_planned(std::to_string(batches++))) return CL_OUT_OF_RESOURCES;
    return real<decltype(clEnqueueReadBuffer)>(__func__)(command_queue, buffer, blocking_read, offset, size, ptr,
                                                         num_events_in_wait_list, event_wait_list, event);
}
