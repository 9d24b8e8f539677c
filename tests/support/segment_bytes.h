#pragma once

#include <string>

#include "controller/arena.h"

namespace angara::test {

/// All that a device is sent for it.
inline std::string segment_bytes(const engine::Segment& segment) {
    std::string bytes;
    segment.read([&](std::span<const std::byte> piece, std::size_t) {
        if (!piece.empty()) bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
    });
    return bytes;
}

} // namespace angara::test
