#include "controller/motion_arena.h"

#include <glm/matrix.hpp>

namespace angara::engine {

void store_rows(const dmat4& matrix, gpu::float4* rows) {
    const glm::mat4 m{matrix};
    for (int i = 0; i < 3; ++i) rows[i] = {m[0][i], m[1][i], m[2][i], m[3][i]};
}

std::uint32_t MotionArena::add_rows(const dmat4& matrix) {
    std::vector<gpu::float4> rows(3);
    store_rows(matrix, rows.data());
    return append(rows);
}

std::uint32_t MotionArena::add_track(std::span<const dmat4> keys) {
    if (keys.empty()) return NO_INDEX;
    has_tracks_ = true;
    const std::uint32_t offset = arena_.allocate<gpu::uint4>(1 + 3 * keys.size());
    arena_.at<gpu::uint4>(offset)->x = static_cast<std::uint32_t>(keys.size() - 1);
    for (std::uint32_t i = 0; i < keys.size(); ++i) store_rows(keys[i], arena_.at<gpu::float4>(offset + 1 + 3 * i));
    return base_ + offset;
}

LightTrack MotionArena::add_light_track(const Placement& placement) {
    LightTrack track{NO_INDEX, placement.keys};
    for (dmat4& key : track.keys) key *= glm::inverse(placement.transform);
    track.offset = add_track(track.keys);
    return track;
}

} // namespace angara::engine
