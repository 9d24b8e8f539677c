#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/log.h"
#include "dataset/pinhole.h"

namespace angara::engine {

struct PoseOptions {
    /// Scales the file's intrinsics, or says what they refer to where the file has no size.
    std::optional<glm::ivec2> size;
    /// Whether the file's intrinsics and distortion are read; if not, only their size is set.
    bool with_lenses = true;
    /// Whether the poses are those of a world with +Z up, as Blender's is. It wins over the file's "up_axis".
    std::optional<bool> z_up;
    /// As in `ImportOptions`.
    std::filesystem::path confine;
};

/// The frames of nerfstudio's transforms.json, or of NeRF-synthetic's. Throws an input error that names the file and
/// the frame, also for a lens with distortion and for a matrix that is not rigid.
std::vector<Pinhole> read_poses(const std::filesystem::path& path, const PoseOptions& options, const Log& log);

} // namespace angara::engine
