#include "session/frame_writer.h"

#include "base/file.h"
#include "base/first_error.h"
#include "image/see_through.h"
#include "session/report.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

class FrameWriter {
public:
    FrameWriter(const FrameTarget& target, const ExitGuard& guard, const Log& log)
        : target_(target), files_(target.files), guard_(guard), log_(log) {}

    WrittenFrame write(RenderResult& result, const std::optional<Error>& denoiser_error) {
        Checkpointer* const checkpointer = target_.checkpointer.get();
        // A thread that has a hold must not ask for another, which a waiting exit would never grant.
        if (checkpointer != nullptr) written_.hold = checkpointer->take_hold();
        if (checkpointer != nullptr && checkpointer->lacks_see_through()) remove_see_through(result.image);
        if (denoiser_error) mark_as_noisy(*denoiser_error);
        for (const std::shared_ptr<VideoEncoder>& video : target_.videos) save([&] { add_to(*video, result.image); });

        written_.hold = hold();
        const Stopwatch watch;
        for (const fs::path& file : files_.images)
            save([&] { write_and_log_image(file, result.image, target_.output, log_); });
        written_.seconds = watch.seconds();
        if (std::error_code absent; written_.errors.empty()) fs::remove(files_.noisy_mark, absent);
        if (files_.stats) attempt([&] { write_stats(result); });
        // Last, since the images are smaller and so more likely to fit a disk that was full.
        if (checkpointer != nullptr && files_.checkpoint) save([&] { checkpointer->write_again(); });
        return std::move(written_);
    }

private:
    ExitHold hold() const { return written_.hold ? written_.hold : guard_.hold(); }

    bool attempt(const std::function<void()>& step) {
        const std::optional<Error> error = error_of(step);
        if (error) written_.errors.push_back(*error);
        return !error;
    }

    void save(const std::function<void()>& step) { written_.is_saved = attempt(step) || written_.is_saved; }

    void mark_as_noisy(const Error& cause) {
        written_.errors.push_back(
            noisy_picture_error(cause, (files_.images.empty() ? files_.videos : files_.images).front()));
        const ExitHold held = hold();
        attempt([&] { write_file_atomically(files_.noisy_mark, ""); });
    }

    /// An exit does not wait for ffmpeg, only for the file.
    void add_to(VideoEncoder& video, const Image& image) const {
        const std::optional<std::string> bytes = video.add(target_.place, image);
        if (!bytes) return;
        const ExitHold held = hold();
        write_file_atomically(video.path(), *bytes);
        log_.print(LogLevel::notice, "Wrote {}", video.path().string());
    }

    void write_stats(const RenderResult& result) const {
        StageTimes times{.build = target_.build_seconds, .write = written_.seconds};
        times.total =
            times.build + result.compile_seconds + result.render_seconds + result.denoise_seconds + times.write;
        write_file_atomically(files_.stats.value(), statistics_json(result, times));
    }

    const FrameTarget& target_;
    const FrameFiles& files_;
    const ExitGuard& guard_;
    const Log& log_;
    WrittenFrame written_;
};

} // namespace

WrittenFrame write_frame(const FrameTarget& target, RenderResult& result, const std::optional<Error>& denoiser_error,
                         const ExitGuard& guard, const Log& log) {
    return FrameWriter{target, guard, log}.write(result, denoiser_error);
}

void write_and_log_image(const fs::path& file, const Image& image, const OutputOptions& output, const Log& log) {
    write_image(file, image, output);
    log.print(LogLevel::notice, "Wrote {}{}", file.string(),
              aov_files(file, image.views).empty() ? "" : ", and a file for each AOV beside it");
}

Error noisy_picture_error(const Error& denoiser_error, const fs::path& file) {
    return {denoiser_error.kind(),
            fmt::format("{} is left noisy, since the denoiser failed: {}", file.string(), denoiser_error.what())};
}

} // namespace angara::engine
