// For LD_PRELOAD: real devices, which still render, give the answers that answers.h reads in place of their own. A
// device's number is its place in its platform.

#include <array>

#include "answers.h"

namespace {

using namespace angara::test;

const Answers& answers() {
    static const Answers known = read_answers(&known);
    return known;
}

template <typename Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

int number_of(cl_device_id device) {
    std::array<cl_platform_id, 1> platform{};
    real<decltype(clGetDeviceInfo)>("clGetDeviceInfo")(device, CL_DEVICE_PLATFORM, sizeof platform, platform.data(),
                                                       nullptr);
    std::array<cl_device_id, 8> devices{};
    real<decltype(clGetDeviceIDs)>("clGetDeviceIDs")(platform[0], CL_DEVICE_TYPE_ALL, devices.size(), devices.data(),
                                                     nullptr);
    return static_cast<int>(std::ranges::find(devices, device) - devices.begin());
}

} // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value,
                       size_t* param_value_size_ret) {
    if (answer(answers(), number_of(device), param_name, param_value_size, param_value, param_value_size_ret) ==
        CL_SUCCESS)
        return CL_SUCCESS;
    return real<decltype(clGetDeviceInfo)>(__func__)(device, param_name, param_value_size, param_value,
                                                     param_value_size_ret);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name,
                                size_t param_value_size, void* param_value, size_t* param_value_size_ret) {
    if (answer(answers(), number_of(device), param_name, param_value_size, param_value, param_value_size_ret) ==
        CL_SUCCESS)
        return CL_SUCCESS;
    return real<decltype(clGetKernelWorkGroupInfo)>(__func__)(kernel, device, param_name, param_value_size, param_value,
                                                              param_value_size_ret);
}
