#pragma once

#include "controller/arena.h"

namespace angara::engine {

/// A part of a device buffer, in segments of one size, so that a small change is quick to copy and to upload. Offsets
/// are those of the buffer.
class PagedArena {
public:
    PagedArena() = default;
    PagedArena(std::uint64_t offset, const Arena& whole);
    /// From what `share` returned.
    explicit PagedArena(Segments pages) : pages_(std::move(pages)), drafts_(pages_.size()) {}

    template <typename T>
    T read(std::uint64_t offset) const {
        T value;
        read_bytes(offset, std::as_writable_bytes(std::span{&value, 1}));
        return value;
    }

    template <typename T>
    void write(std::uint64_t offset, const T& value) {
        write_bytes(offset, std::as_bytes(std::span{&value, 1}));
    }

    void write_bytes(std::uint64_t offset, std::span<const std::byte> bytes);

    /// The pages as they are now; later writes go to copies. Where `previous` has the same bytes at the same place, its
    /// page is used, since workers hold that one.
    Segments share(const Segments& previous);

    Segment joined() const;

private:
    void read_bytes(std::uint64_t offset, std::span<std::byte> bytes) const;

    Segments pages_;
    /// The pages that were written since `share`, and null for the others.
    std::vector<std::shared_ptr<Arena>> drafts_;
};

bool has_same_bytes(const Segment& a, const Segment& b);

} // namespace angara::engine
