// The arena that shared/motion.h describes.
#pragma once

#include "controller/light/lights.h"
#include "controller/objects.h"

namespace angara::engine {

/// Stores the upper three rows.
void store_rows(const dmat4& matrix, gpu::float4* rows);

/// It follows the tables in the lookup buffer, so that its changing size never moves the geometry.
class MotionArena {
public:
    explicit MotionArena(std::uint32_t base) : base_(base) {}

    /// Returns their offset in the buffer.
    template <typename T>
    std::uint32_t append(const std::vector<T>& values) {
        return base_ + arena_.append(values);
    }

    std::uint32_t add_rows(const dmat4& matrix);

    /// NO_INDEX without keys.
    std::uint32_t add_track(std::span<const dmat4> keys);

    LightTrack add_light_track(const Placement& placement);

    bool has_tracks() const { return has_tracks_; }

    Segment finish() && { return {base_, std::make_shared<const Arena>(std::move(arena_))}; }

private:
    std::uint32_t base_;
    Arena arena_;
    bool has_tracks_ = false;
};

} // namespace angara::engine
