#pragma once

#include <cstdint>

#include "base/error.h"
#include "base/text.h"

namespace angara::engine::interchange {

/// Bounds what a file may unpack to through compression, instances and sampled animation, and so the time it takes.
class Budget {
public:
    explicit Budget(std::uint64_t file_size) : file_size_(file_size) {}

    /// Throws an input error once the limit is passed, and at every call after that.
    void reserve(std::uint64_t count, std::uint64_t bytes_each) {
        const std::uint64_t limit = (std::uint64_t{256} << 20) + 512 * file_size_;
        used_ += bytes_each > 0 && count > limit / bytes_each ? limit + 1 : count * bytes_each;
        if (used_ <= limit) return;
        fail(ErrorKind::input, "it unpacks to more than {}, which is all that is allowed for a file of {}",
             format_bytes(limit), format_bytes(file_size_));
    }

    /// For code that passes over other errors.
    void check() { reserve(0, 0); }

private:
    std::uint64_t file_size_, used_ = 0;
};

} // namespace angara::engine::interchange
