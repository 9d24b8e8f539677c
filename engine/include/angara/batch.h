// Scenes to files: stills, animations, turntables, variants, videos and checkpoints.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "angara/error.h"
#include "angara/farm.h"
#include "angara/job.h"
#include "angara/sequence.h"
#include "angara/session.h"

namespace angara {

/// Samples by their index, with both ends.
struct SampleSpan {
    std::uint32_t first = 0, last = 0;
};

struct CheckpointOptions {
    /// A pattern. The exact film is kept there now and then, at the end, and on a cancellation. One that
    /// another job is writing is an output error.
    std::optional<std::filesystem::path> file;
    /// Seconds.
    double interval = 60;
    /// Goes on with the file, if it exists. One of another scene or other settings is an input error.
    bool resume = false;
    /// Renders only these of the settings' samples, for `merge_checkpoints`.
    std::optional<SampleSpan> range;
};

/// In a pattern, "{name}" stands for the scene, "{variant}" for the variant, and a run of "#" for the frame's number.
struct BatchOptions {
    /// Patterns of images, and of .mp4, .webm and .gif videos. Without any, there must be a checkpoint.
    std::vector<std::filesystem::path> outputs;
    /// A background and transparent glass also hide the sky.
    SaveOptions look;
    SequenceOptions sequence;
    CheckpointOptions checkpoint;
    /// Keeps the frames whose every file is sound.
    bool skip_existing = false;
    /// Times and counts as JSON: of each frame where it is a pattern, else of all together.
    std::optional<std::filesystem::path> stats;
    /// A trace for Perfetto. The session needs `RendererOptions::profile`.
    std::optional<std::filesystem::path> profile;
    /// Files that no output may overwrite, besides those that the scenes came from.
    std::vector<std::filesystem::path> inputs;
    /// Images that the caller writes meanwhile, such as a preview. They are checked with the outputs.
    std::vector<std::filesystem::path> other_images;
    /// Null for a process that is alone. `Session::cancel` on any rank stops them all.
    Farm* farm = nullptr;
};

/// On a farm, rank 0's counts all ranks.
struct BatchResult {
    /// Frames.
    std::size_t written = 0, skipped = 0;
    bool cancelled = false;
    /// Of several scenes, those that could not be rendered, and why the first could not. Each got a warning.
    std::vector<std::string> failed;
    ErrorKind failure_kind = ErrorKind::input;
    /// Taken by the time of the last file, so that a signal which comes later need not count as a failure.
    ExitHold exit_hold;
};

/// Renders every frame of every scene, several at a time, and returns when their files are written. It checks the
/// files' names before it loads a scene. Throws an input, a device or an output error. A file that cannot be written
/// after rendering, or a denoiser that fails, stops nothing else: its error is thrown at the end, on a farm by rank 0.
BatchResult render_batch(Session& session, const std::vector<SceneSource>& scenes, const BatchOptions& options,
                         const JobCallbacks& callbacks = {});

/// The same for one scene, whose name is "scene".
BatchResult render_batch(Session& session, const Scene& scene, const RenderSettings& settings,
                         const BatchOptions& options, const JobCallbacks& callbacks = {});

struct MergeOptions {
    std::vector<std::filesystem::path> outputs;
    /// Gets the sum. It is none of the parts.
    std::optional<std::filesystem::path> checkpoint;
    /// What is not set is as the parts were rendered.
    SaveOptions look;
    /// Drops the parts' background, and keeps glass opaque in alpha.
    bool transparent = false;
    /// The parts must have been rendered with a denoiser, or the AOV "denoise".
    std::optional<Denoiser> denoiser;
    bool denoise_debug = false;
    /// Its log gets the messages. Only the regression needs a device.
    RendererOptions renderer;
    ExitGuard exit_guard;
};

struct MergeResult {
    /// Nothing where only a checkpoint was asked for.
    std::optional<Image> image;
    /// As in `BatchResult`.
    ExitHold exit_hold;
};

/// Adds up checkpoints of one frame, in any order, to the bits of a single render. Throws an input error for parts of
/// different frames or with the same samples.
MergeResult merge_checkpoints(const std::vector<std::filesystem::path>& parts, const MergeOptions& options = {});

} // namespace angara
