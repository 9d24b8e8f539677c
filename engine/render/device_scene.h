#pragma once

#include <array>

#include "controller/compiled_scene.h"
#include "render/segment_stash.h"

namespace angara::engine {

/// The bytes of a device buffer that holds these.
std::uint64_t buffer_size(const Segments& segments);

/// The size that a device must allow a buffer, to hold a geometry arena of this many bytes.
std::uint64_t least_geometry_buffer(std::uint64_t bytes);

/// A compiled scene in a device's memory.
class DeviceScene {
public:
    /// As SCENE_BUFFERS lists them.
    using Buffers = std::array<Buffer, scene_buffer_count + GEOMETRY_BUFFERS - 1>;

    /// Sends the segments that the device does not hold already, and returns their size in bytes.
    std::uint64_t update(Device& device, const CompiledScene& scene);

    /// Frees the stash, and the arenas whose size is not the one that `scene` needs. `update` keeps larger ones.
    void make_room_for(const CompiledScene& scene);

    const Buffers& buffers() const { return buffers_; }
    /// The scene's, with the way in which this device has cut up its geometry.
    const gpu::SceneLayout& layout() const { return layout_; }

private:
    /// What the device holds of an arena, and how many of its bytes there is room for.
    struct Held {
        Segments segments;
        std::uint64_t room = 0;
    };

    /// A buffer, and the byte of its arena at which it begins.
    struct Slice {
        Buffer* buffer = nullptr;
        std::uint64_t start = 0;
    };

    std::vector<Slice> slices_of(std::size_t arena);
    void release(std::size_t arena);
    void allocate(Device& device, std::size_t arena, std::uint64_t size);

    /// Returns the bytes that came from the host.
    std::uint64_t put(Device& device, const Segment& segment, const std::vector<Slice>& slices);

    SegmentStash stash_;
    Buffers buffers_;
    std::array<Held, scene_buffer_count> held_;
    gpu::SceneLayout layout_{};
};

} // namespace angara::engine
