#pragma once

#include <string>
#include <string_view>

namespace angara::engine {

/// All that the compiler is given.
struct ProgramSource {
    /// For messages. Not part of the cache key.
    std::string name;
    /// Self-contained OpenCL C.
    std::string text;
    /// Added to the flags that every program gets.
    std::string flags;
};

/// Replaces each `#include "path"` in `text` with that file of kernels/, which is embedded in the library. A file is
/// expanded where it is first named and dropped after that, whatever `#if` surrounds it.
std::string expand_includes(std::string_view text);

} // namespace angara::engine
