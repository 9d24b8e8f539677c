#pragma once

#include <cstdint>
#include <string>

#include "controller/texture_needs.h"

namespace angara {
struct RenderSettings;
}

namespace angara::engine {

struct AovPlan;
struct CompiledScene;
struct DeviceInfo;

/// The bytes that a frame takes on each device. A device with more to spare keeps more paths in flight.
struct MemoryNeed {
    std::uint64_t geometry = 0, textures = 0, sky = 0;
    /// The sums, and what AOVs and adaptive sampling keep beside them.
    std::uint64_t film = 0;
    /// Materials, lights, tables, what is learned, and the fewest paths that can be in flight.
    std::uint64_t other = 0;

    /// The largest single buffer, and the name of the part above that it belongs to.
    std::uint64_t largest_buffer = 0;
    std::string largest_part;

    /// For each path in flight: its state, and its pixel in a slice of the planes.
    std::uint64_t path_state = 0, path_planes = 0;
    /// For each that waits for a connection through clear glass. 0 in a scene without any.
    std::uint64_t connection = 0;

    TextureNeeds texture_needs;

    std::uint64_t total() const { return geometry + textures + sky + film + other; }
};

/// The settings must be valid.
MemoryNeed memory_need(const CompiledScene& scene, const RenderSettings& settings);
MemoryNeed memory_need(const CompiledScene& scene, const RenderSettings& settings, const AovPlan& aovs);

/// For people: "geometry 1.2 GiB, textures 7.9 GiB, sky 0 bytes, film 63.3 MiB, other 412.0 KiB".
std::string describe_parts(const MemoryNeed& need);

/// Throws a device error, with the sizes and what to try, unless the frame fits.
void check_fit(const MemoryNeed& need, const DeviceInfo& device);

} // namespace angara::engine
