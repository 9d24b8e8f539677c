#include "render/device_scene.h"

#include <algorithm>

namespace angara::engine {
namespace {

constexpr std::array buffer_names{
#define ANGARA_NAME(name) "the scene's " #name,
    SCENE_ARENAS(ANGARA_NAME)
#undef ANGARA_NAME
};

constexpr auto geometry = static_cast<std::size_t>(SceneBuffer::geometry);

std::uint64_t start_of(const Segment& segment) { return segment.offset * Arena::unit; }

} // namespace

std::uint64_t buffer_size(const Segments& segments) {
    return segments.empty() ? 0 : start_of(segments.back()) + segments.back().size();
}

std::uint64_t least_geometry_buffer(std::uint64_t bytes) {
    constexpr std::uint64_t block_in_each = std::uint64_t{GEOMETRY_BUFFERS} * GEOMETRY_BLOCK;
    return (bytes + block_in_each - 1) / block_in_each * GEOMETRY_BLOCK + GEOMETRY_OVERLAP;
}

std::vector<DeviceScene::Slice> DeviceScene::slices_of(std::size_t arena) {
    std::vector<Slice> slices{{&buffers_.at(arena), 0}};
    for (std::uint64_t i = 1; arena == geometry && i < GEOMETRY_BUFFERS; ++i)
        slices.push_back(
            {&buffers_.at(scene_buffer_count + i - 1), i * layout_.geometry.blocks_per_buffer * GEOMETRY_BLOCK});
    return slices;
}

void DeviceScene::release(std::size_t arena) {
    held_.at(arena) = {};
    for (const Slice& slice : slices_of(arena)) *slice.buffer = {};
}

void DeviceScene::allocate(Device& device, std::size_t arena, std::uint64_t size) {
    release(arena);
    const std::vector<Slice> slices = slices_of(arena);
    for (std::size_t i = 0; i < slices.size() && slices[i].start < size; ++i) {
        const std::uint64_t end = i + 1 < slices.size() ? std::min(size, slices[i + 1].start + GEOMETRY_OVERLAP) : size;
        *slices[i].buffer = device.allocate(end - slices[i].start, buffer_names.at(arena));
    }
    held_.at(arena).room = size;
}

void DeviceScene::make_room_for(const CompiledScene& scene) {
    stash_.clear();
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        if (held_.at(i).room != buffer_size(scene.buffers.at(i))) release(i);
    }
}

std::uint64_t DeviceScene::put(Device& device, const Segment& segment, const std::vector<Slice>& slices) {
    const std::uint64_t start = start_of(segment);
    // The stash knows nothing of an arena that is cut into several buffers.
    const Buffer& first = *slices.front().buffer;
    const bool is_whole = slices.size() == 1 || slices[1].buffer->size() == 0;
    if (is_whole && stash_.restore(device, segment, first, start)) return 0;
    segment.read([&](std::span<const std::byte> piece, std::size_t within) {
        const std::uint64_t place = start + within;
        for (const Slice& slice : slices) {
            const std::uint64_t from = std::max(place, slice.start);
            const std::uint64_t to = std::min(place + piece.size(), slice.start + slice.buffer->size());
            if (from < to)
                device.queue().write(*slice.buffer, piece.subspan(from - place, to - from), from - slice.start);
        }
    });
    if (is_whole) stash_.sent(device, segment, first, start);
    return segment.size();
}

std::uint64_t DeviceScene::update(Device& device, const CompiledScene& scene) {
    layout_ = scene.layout;
    gpu::uint& blocks = layout_.geometry.blocks_per_buffer;
    blocks = static_cast<gpu::uint>(
        std::min<std::uint64_t>(blocks, (device.info().largest_buffer - GEOMETRY_OVERLAP) / GEOMETRY_BLOCK));
    stash_.begin_scene();
    std::uint64_t sent = 0;
    for (std::size_t i = 0; i < scene_buffer_count; ++i) {
        const Segments& wanted = scene.buffers.at(i);
        if (const std::uint64_t size = buffer_size(wanted); size > held_.at(i).room) allocate(device, i, size);

        Segments& held = held_.at(i).segments;
        const std::vector<Slice> slices = slices_of(i);
        for (const Segment& segment : wanted) {
            const auto first = std::ranges::lower_bound(held, segment.offset, {}, &Segment::offset);
            const auto end = std::ranges::upper_bound(held, segment.offset, {}, &Segment::offset);
            if (segment.size() == 0 || std::find(first, end, segment) != end) continue;
            sent += put(device, segment, slices);
        }
        held = wanted;
    }
    return sent;
}

} // namespace angara::engine
