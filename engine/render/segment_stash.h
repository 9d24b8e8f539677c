#pragma once

#include <map>

#include "controller/arena.h"
#include "device/device.h"

namespace angara::engine {

/// Copies, on the device, of large segments that have had to be sent twice. Random arrangements show the same textures,
/// attributes and skies again and again, each time at another offset, and a GPU copies a hundred times faster than it
/// receives. A copy stays while the host holds its source, and within an eighth of the device's memory for all.
class SegmentStash {
public:
    /// Call it before each scene.
    void begin_scene();

    /// Puts the segment at a byte of the buffer and returns true, if it has a copy.
    bool restore(Device& device, const Segment& segment, const Buffer& buffer, std::uint64_t start);
    /// Notes that the segment has been sent to there.
    void sent(Device& device, const Segment& segment, const Buffer& buffer, std::uint64_t start);

    void clear() { entries_.clear(); }

private:
    struct Entry {
        std::weak_ptr<const void> source;
        /// Empty until it has been sent twice.
        Buffer copy;
        std::uint64_t last_scene = 0;
    };

    bool make_room(const Device& device, std::uint64_t bytes);

    /// By the address of the source, and the form.
    std::map<std::pair<const void*, int>, Entry> entries_;
    std::uint64_t scene_ = 0;
};

} // namespace angara::engine
