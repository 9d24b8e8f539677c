// Lets the headers of this folder be read as C++ and as OpenCL C. Their structs hold no pointers and no float3, whose
// size surprises, and tests/kernels/common compares their offsets on a device.
#pragma once

#ifdef __OPENCL_VERSION__

#define SHARED_BEGIN
#define SHARED_END

#else

#include <cstdint>

#define SHARED_BEGIN namespace angara::gpu {
#define SHARED_END }

namespace angara::gpu {

using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

struct alignas(8) float2 {
    float x, y;
};

struct alignas(16) float4 {
    float x, y, z, w;
};

struct alignas(16) uint4 {
    uint x, y, z, w;
};

} // namespace angara::gpu

#endif

/// An index that refers to nothing.
#define NO_INDEX 0xffffffffu
