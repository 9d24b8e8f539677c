#pragma once

#include <span>

namespace angara::engine {

struct EmbeddedKernel {
    /// From kernels/.
    const char* path;
    const char* text;
};

/// Every .cl and .h file of kernels/, as it was when the library was built.
std::span<const EmbeddedKernel> embedded_kernels();

} // namespace angara::engine
