#pragma once

#include "device/drivers.h"

namespace angara::engine {

/// Asks the driver for all but the index. What it does not answer keeps its default.
DeviceInfo query_device(const Platform& platform, const cl::Device& device);

} // namespace angara::engine
