#pragma once

#include <array>

#include "controller/compiled_scene.h"
#include "device/device.h"

namespace angara::engine {

/// The bytes of a device buffer that holds these.
std::uint64_t buffer_size(const Segments& segments);

/// A compiled scene in a device's memory.
class DeviceScene {
public:
    /// Sends the segments that the device does not hold already, and returns their size in bytes.
    std::uint64_t update(Device& device, const CompiledScene& scene);

    /// Frees the buffers whose size is not the one that `scene` needs. `update` keeps those that are larger.
    void make_room_for(const CompiledScene& scene);

    const std::array<Buffer, scene_buffer_count>& buffers() const { return buffers_; }

private:
    std::array<Buffer, scene_buffer_count> buffers_;
    std::array<Segments, scene_buffer_count> held_;
};

} // namespace angara::engine
