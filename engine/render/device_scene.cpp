#include "render/device_scene.h"

#include <algorithm>

namespace angara::engine {
namespace {

constexpr std::array buffer_names{
#define ANGARA_NAME(name) "the scene's " #name,
    SCENE_BUFFERS(ANGARA_NAME)
#undef ANGARA_NAME
};

std::size_t start_of(const Segment& segment) { return std::size_t{segment.offset} * Arena::unit; }

} // namespace

std::uint64_t buffer_size(const Segments& segments) {
    return segments.empty() ? 0 : start_of(segments.back()) + segments.back().size();
}

void DeviceScene::make_room_for(const CompiledScene& scene) {
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        if (buffers_.at(i).size() == buffer_size(scene.buffers.at(i))) continue;
        buffers_.at(i) = {};
        held_.at(i).clear();
    }
}

std::uint64_t DeviceScene::update(Device& device, const CompiledScene& scene) {
    std::uint64_t sent = 0;
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        const Segments& wanted = scene.buffers.at(i);
        Segments& held = held_.at(i);
        Buffer& buffer = buffers_.at(i);

        const std::size_t size = buffer_size(wanted);
        if (size > buffer.size()) {
            held.clear();
            buffer = {};
            buffer = device.allocate(size, buffer_names.at(i));
        }
        for (const Segment& segment : wanted) {
            const auto first = std::ranges::lower_bound(held, segment.offset, {}, &Segment::offset);
            const auto end = std::ranges::upper_bound(held, segment.offset, {}, &Segment::offset);
            if (segment.size() == 0 || std::find(first, end, segment) != end) continue;
            segment.read([&](std::span<const std::byte> piece, std::size_t start) {
                device.queue().write(buffer, piece, start_of(segment) + start);
            });
            sent += segment.size();
        }
        held = wanted;
    }
    return sent;
}

} // namespace angara::engine
