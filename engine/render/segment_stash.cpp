#include "render/segment_stash.h"

namespace angara::engine {
namespace {

/// A smaller segment is sent about as quickly as it is copied.
constexpr std::size_t least_bytes = 256 << 10;

std::shared_ptr<const void> source_of(const Segment& segment) {
    return segment.arena ? segment.arena : segment.streamed->source;
}

std::pair<const void*, int> key_of(const Segment& segment) {
    return {source_of(segment).get(), segment.arena ? 0 : segment.streamed->form};
}

} // namespace

void SegmentStash::begin_scene() {
    ++scene_;
    std::erase_if(entries_, [](const auto& entry) { return entry.second.source.expired(); });
}

bool SegmentStash::restore(Device& device, const Segment& segment, const Buffer& buffer, std::uint64_t start) {
    const auto found = entries_.find(key_of(segment));
    if (found == entries_.end() || found->second.copy.size() != segment.size()) return false;
    found->second.last_scene = scene_;
    device.queue().copy(found->second.copy, 0, buffer, start, segment.size());
    return true;
}

void SegmentStash::sent(Device& device, const Segment& segment, const Buffer& buffer, std::uint64_t start) {
    if (segment.size() < least_bytes || !source_of(segment)) return;
    const auto [entry, is_new] = entries_.try_emplace(key_of(segment), Entry{source_of(segment)});
    entry->second.last_scene = scene_;
    if (is_new || !make_room(device, segment.size())) return;
    try {
        Buffer copy = device.allocate(segment.size(), "a copy of a part of the scene");
        device.queue().copy(buffer, start, copy, 0, segment.size());
        entry->second.copy = std::move(copy);
    } catch (const Error&) {
        // Another program may hold the memory. The scene is whole without any copy.
        clear();
    }
}

bool SegmentStash::make_room(const Device& device, std::uint64_t bytes) {
    const std::uint64_t memory = device.info().memory;
    for (;;) {
        std::uint64_t held = 0;
        Entry* oldest = nullptr;
        for (auto& [key, entry] : entries_) {
            held += entry.copy.size();
            if (entry.copy.size() > 0 && (oldest == nullptr || entry.last_scene < oldest->last_scene)) oldest = &entry;
        }
        if (held + bytes <= memory / 8) return device.allocated_bytes() + bytes <= memory / 2;
        if (oldest == nullptr || oldest->last_scene == scene_) return false;
        oldest->copy = {};
    }
}

} // namespace angara::engine
