#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/device.h"

namespace angara::test {

/// In the build tree, unless the environment names a folder or the program has been copied away from that tree.
engine::CacheOptions cache_options();

/// The device that a test program shares: the first that ANGARA_TEST_DEVICE names, "auto" by default. Its kernel cache
/// lasts from run to run. ANGARA_TEST_VERBOSE sets the level of its log, which goes to standard error.
engine::Device& device();

/// A program of a test's own, which may include the files of kernels/.
engine::ProgramSource program(std::string name, std::string_view text, std::string flags = {});

/// Launches a kernel over `items` work-items, rounded up to a multiple of `group_size`, and waits for it. The kernel
/// must ignore the surplus, or `items` be such a multiple.
void run(const engine::ProgramSource& source, std::string_view kernel, std::size_t items,
         const std::vector<const engine::Buffer*>& arguments, std::size_t group_size = 64);

template <typename T>
engine::Buffer upload(const std::vector<T>& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{values});
    engine::Buffer buffer = device().allocate(bytes.size(), "a test's input");
    device().queue().write(buffer, bytes);
    return buffer;
}

/// A buffer of `count` zeroed values.
template <typename T>
engine::Buffer zeros(std::size_t count) {
    engine::Buffer buffer = device().allocate(count * sizeof(T), "a test's output");
    device().queue().zero(buffer);
    return buffer;
}

template <typename T>
std::vector<T> download(const engine::Buffer& buffer) {
    std::vector<T> values(buffer.size() / sizeof(T));
    device().queue().read(buffer, std::as_writable_bytes(std::span{values}));
    return values;
}

} // namespace angara::test
