// From a finished frame to its files. No file's failure costs another.
#pragma once

#include "session/checkpointer.h"
#include "session/output_files.h"
#include "session/video.h"

namespace angara::engine {

using Videos = std::vector<std::shared_ptr<VideoEncoder>>;

/// Where a frame goes.
struct FrameTarget {
    FrameFiles files;
    OutputOptions output;
    /// `place` counts their frames from 0.
    Videos videos;
    std::size_t place = 0;
    /// May be null.
    std::shared_ptr<Checkpointer> checkpointer;
    /// For its statistics.
    double build_seconds = 0;
};

struct WrittenFrame {
    /// The denoiser's, and one for each file that is missing.
    std::vector<Error> errors;
    /// Whether its samples are in any file.
    bool is_saved = false;
    double seconds = 0;
    /// The one that its images were written under.
    ExitHold hold;
};

WrittenFrame write_frame(const FrameTarget& target, RenderResult& result, const std::optional<Error>& denoiser_error,
                         const ExitGuard& guard, const Log& log);

/// Writes the image, and says so. Call it with an `ExitHold`.
void write_and_log_image(const std::filesystem::path& file, const Image& image, const OutputOptions& output,
                         const Log& log);

/// What to tell a user who gets the noisy picture in `file`.
Error noisy_picture_error(const Error& denoiser_error, const std::filesystem::path& file);

} // namespace angara::engine
