// The names of a batch's files.
#pragma once

#include "angara/batch.h"
#include "image/output.h"
#include "session/file_pattern.h"

namespace angara::engine {

/// A batch's options, with what follows from them. `outputs` holds only the images.
struct BatchPlan : BatchOptions {
    std::vector<std::filesystem::path> scenes, videos;
    /// `look`, without what a scene adds to it.
    OutputOptions output;
    std::filesystem::path dump_kernels;
    ExitGuard exit_guard;

    /// Whether the name differs from frame to frame. Its folders are then made.
    bool is_pattern(const std::filesystem::path& path) const;
    bool has_stats_for_each_frame() const { return stats && is_pattern(*stats); }
};

/// The files that `write_image` puts beside `image` for these views.
std::vector<std::filesystem::path> aov_files(const std::filesystem::path& image, std::span<const View> views);

/// Of one frame.
struct FrameFiles {
    std::vector<std::filesystem::path> images, aovs;
    /// Those that it is a part of.
    std::vector<std::filesystem::path> videos;
    /// Only where each frame has its own.
    std::optional<std::filesystem::path> stats;
    std::optional<std::filesystem::path> checkpoint;
    /// A hidden file, which exists while the pictures are noisy because their denoiser failed. Empty without pictures.
    std::filesystem::path noisy_mark;

    FrameFiles(const BatchPlan& plan, const FrameName& name, std::span<const View> views = {});

    bool has_picture() const { return !images.empty() || !videos.empty(); }
    /// All but the videos and the mark.
    std::vector<std::filesystem::path> own() const;
    /// Whether an earlier run has left each of its own files sound. The checkpoint may have been deleted since.
    bool are_finished() const;
};

} // namespace angara::engine
