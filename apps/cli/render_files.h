// The files of `angara render`: their names, and what can be known to go wrong with them before the work.
#pragma once

#include "cli/render_job.h"
#include "session/file_pattern.h"

namespace angara::cli {

/// Of one frame.
struct FrameFiles {
    std::vector<std::filesystem::path> images;
    /// Those that it is a part of.
    std::vector<std::filesystem::path> videos;
    /// Only where each frame has its own.
    std::optional<std::filesystem::path> stats;
    std::optional<std::filesystem::path> checkpoint;

    FrameFiles(const RenderCommand& command, const engine::FrameName& name);

    bool has_picture() const { return !images.empty() || !videos.empty(); }
    /// Whether an earlier run has written them all. A checkpoint does not count, since it may be unfinished.
    bool exist() const;
};

bool has_stats_for_each_frame(const RenderCommand& command);

/// Before any scene is read. Throws an input or an output error.
void check_outputs(const RenderCommand& command);

/// Throws an input error where two variants would get the same file.
void check_variants(const RenderCommand& command, const std::vector<std::string>& variants);

/// Makes the folders that a pattern names, and throws an output error where a file cannot be written.
void prepare_files(const RenderCommand& command, const FrameFiles& files);

/// Writes the image to each file, and says so. Call it with signals postponed.
void write_images(const std::vector<std::filesystem::path>& files, const engine::Image& image,
                  const engine::OutputOptions& output, const engine::Log& log);

} // namespace angara::cli
