#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "base/math.h"
#include "shared/types.h"

namespace angara::engine {

/// Arrays for the device, laid end to end, which kernels address by offset.
class Arena {
public:
    /// Offsets count units of this many bytes.
    static constexpr std::size_t unit = sizeof(gpu::uint4);

    /// The units in the whole cache lines that `bytes` take.
    static constexpr std::size_t units_for(std::size_t bytes) { return (bytes + 63) / 64 * 4; }

    /// Adds room for `count` zeroed values and returns their offset. Each array starts a 64-byte cache line.
    template <typename T>
    std::uint32_t allocate(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= unit);
        const std::size_t offset = units_for(units_.size() * unit);
        const std::size_t end = offset + (count * sizeof(T) + unit - 1) / unit;
        if (end >= NO_INDEX) fail(ErrorKind::device, "the scene needs a buffer of more than 64 GiB");
        units_.resize(end);
        return static_cast<std::uint32_t>(offset);
    }

    template <typename T>
    std::uint32_t append(const std::vector<T>& values) {
        const std::uint32_t offset = allocate<T>(values.size());
        if (!values.empty()) std::memcpy(at<T>(offset), values.data(), values.size() * sizeof(T));
        return offset;
    }

    /// Valid until the arena grows.
    template <typename T>
    T* at(std::uint32_t offset) {
        return reinterpret_cast<T*>(units_.data() + offset);
    }

    template <typename T>
    const T* at(std::uint32_t offset) const {
        return reinterpret_cast<const T*>(units_.data() + offset);
    }

    void reserve(std::size_t bytes) { units_.reserve(bytes / unit); }
    std::span<const std::byte> bytes() const { return std::as_bytes(std::span{units_}); }

private:
    std::vector<gpu::uint4> units_;
};

/// Is given consecutive pieces of some bytes, each with the position of its first.
using PieceVisitor = std::function<void(std::span<const std::byte> piece, std::size_t start)>;

/// Bytes that are made anew whenever they are read, since they would take too much memory to keep.
struct StreamedBytes {
    std::size_t size = 0;
    std::function<void(const PieceVisitor&)> read;
    /// What they are made from, and in which of its forms. Two that agree in both have the same bytes.
    std::shared_ptr<const void> source;
    int form = 0;
};

/// Bytes at their place in a device buffer. A worker uploads a segment only if it does not hold it there already.
struct Segment {
    std::uint64_t offset = 0;
    std::shared_ptr<const Arena> arena;
    /// In place of the arena, in the buffers of texels.
    std::shared_ptr<const StreamedBytes> streamed;

    std::size_t size() const { return arena ? arena->bytes().size() : streamed->size; }
    void read(const PieceVisitor& visit) const { arena ? visit(arena->bytes(), 0) : streamed->read(visit); }
    bool operator==(const Segment&) const = default;
};

/// The contents of one device buffer, by rising offset.
using Segments = std::vector<Segment>;

inline gpu::float4 pack(const vec3& v, float w = 0) { return {v.x, v.y, v.z, w}; }
inline vec3 xyz(const gpu::float4& v) { return {v.x, v.y, v.z}; }

} // namespace angara::engine
