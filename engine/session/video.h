// Frames to a video file, through the program ffmpeg.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>

#include "angara/error.h"
#include "base/child_process.h"
#include "image/bitmap.h"
#include "image/output.h"

namespace angara::engine {

/// Whether the name ends in .mp4, .webm or .gif, in any letter case.
bool is_video(const std::filesystem::path& path);

/// Throws an input error that names `video` where ffmpeg is not on the PATH.
void require_ffmpeg(const std::filesystem::path& video);

/// Whether ffmpeg decodes so many frames from the file, without a complaint.
bool is_sound_video(const std::filesystem::path& path, std::size_t frames);

/// Encodes one video into memory, so that a failure or a kill leaves no file behind. Only .webm keeps alpha; the others
/// lie on the background as a JPEG does.
class VideoEncoder {
public:
    /// `path` gives the format, and names the video in errors.
    VideoEncoder(std::filesystem::path path, std::size_t frames, double fps, OutputOptions output, bool transparent);

    const std::filesystem::path& path() const { return path_; }

    /// Takes each frame once, in any order and on any thread; all have one size. The call that completes the video
    /// returns the bytes of its file. Throws an output error with what ffmpeg said, and then the same for each later
    /// frame.
    std::optional<std::string> add(std::size_t index, const Image& image);

private:
    std::optional<std::string> send(std::size_t index, Bitmap picture);
    void start(const Bitmap& first);
    [[noreturn]] void fail_with_messages();

    const std::filesystem::path path_;
    const std::size_t frames_;
    const double fps_;
    const OutputOptions output_;
    const bool keeps_alpha_;

    /// Guards what follows.
    std::mutex mutex_;
    /// Frames that have come before their turn.
    std::map<std::size_t, Bitmap> waiting_;
    std::size_t sent_ = 0;
    std::optional<ChildProcess> ffmpeg_;
    std::optional<Error> failure_;
};

} // namespace angara::engine
