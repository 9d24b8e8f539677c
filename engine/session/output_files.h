// The files of a batch: their names, and what can be known to go wrong with them before the work.
#pragma once

#include "angara/batch.h"
#include "base/log.h"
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
};

/// Of one frame.
struct FrameFiles {
    std::vector<std::filesystem::path> images;
    /// Those that it is a part of.
    std::vector<std::filesystem::path> videos;
    /// Only where each frame has its own.
    std::optional<std::filesystem::path> stats;
    std::optional<std::filesystem::path> checkpoint;

    FrameFiles(const BatchPlan& plan, const FrameName& name);

    bool has_picture() const { return !images.empty() || !videos.empty(); }
    /// Whether an earlier run has written them all. A checkpoint does not count, since it may be unfinished.
    bool exist() const;
};

bool has_stats_for_each_frame(const BatchPlan& plan);

/// Before any scene is read. Throws an input or an output error.
void check_outputs(const BatchPlan& plan);

/// Throws an input error where two variants would get the same file.
void check_variants(const BatchPlan& plan, const std::vector<std::string>& variants);

/// Makes the folders that a pattern names, and throws an output error where a file cannot be written.
void prepare_files(const BatchPlan& plan, const FrameFiles& files);

/// Writes the image to each file, and says so. Call it with an `ExitHold`.
void write_images(const std::vector<std::filesystem::path>& files, const Image& image, const OutputOptions& output,
                  const Log& log);

} // namespace angara::engine
