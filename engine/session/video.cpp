#include "session/video.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/file.h"
#include "base/first_error.h"
#include "base/text.h"
#include "image/develop.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path find_ffmpeg(const fs::path& video) {
    if (const std::optional<fs::path> program = find_program("ffmpeg")) return *program;
    fail(ErrorKind::input,
         "{}: a video needs the program ffmpeg, which is not on the PATH; install it, or write the "
         "frames as pictures with -o '####.png'",
         video.string());
}

Arguments encoding_arguments(const std::string& extension, bool has_alpha) {
    if (extension == ".gif") {
        // One palette for all frames. Ordered dithering stands still where the picture does.
        return {"-vf", "split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=bayer:bayer_scale=5",
                "-f", "gif"};
    }
    // Players guess the matrix of a video that does not name it, and its colours then shift.
    const std::string to_yuv =
        fmt::format("scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv{}420p",
                    has_alpha ? "a" : "");
    Arguments arguments{"-colorspace", "bt709",        "-color_primaries", "bt709",
                        "-color_trc",  "iec61966-2-1", "-color_range",     "tv"};
    if (extension == ".webm") {
        arguments.insert(arguments.end(),
                         {"-vf", to_yuv, "-c:v", "libvpx-vp9", "-crf", "20", "-b:v", "0", "-f", "webm"});
    } else {
        // The encoder is ffmpeg's choice, since not every build has x264; the others take -q:v for -crf.
        arguments.insert(arguments.end(),
                         {"-vf", to_yuv, "-crf", "16", "-q:v", "2", "-movflags", "+faststart", "-f", "mp4"});
    }
    return arguments;
}

OutputOptions in_eight_bits(OutputOptions output) {
    output.bit_depth = 8;
    return output;
}

/// H.264 needs even sides, so the last column and row are repeated.
Bitmap with_even_sides(const Bitmap& picture) {
    Bitmap even{"", picture.width + picture.width % 2, picture.height + picture.height % 2, picture.channels};
    const std::ptrdiff_t row_size = std::ptrdiff_t{picture.width} * picture.channels;
    for (int y = 0; y < even.height; ++y) {
        const auto row = picture.samples.begin() + std::min(y, picture.height - 1) * row_size, end = row + row_size;
        even.samples.insert(even.samples.end(), row, end);
        if (even.width > picture.width) even.samples.insert(even.samples.end(), end - picture.channels, end);
    }
    return even;
}

} // namespace

bool is_video(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".mp4" || extension == ".webm" || extension == ".gif";
}

void require_ffmpeg(const fs::path& video) { find_ffmpeg(video); }

bool is_sound_video(const fs::path& path, std::size_t frames) {
    if (std::error_code error; !fs::is_regular_file(path, error)) return false;
    const std::string format = extension_of(path).substr(1);
    // The decoder makes up the rest of a GIF's last frame.
    if (format == "gif" && !read_file(path).ends_with(std::string_view{"\0;", 2})) return false;
    // The format is named, so that the file cannot pass for a playlist. The output has a line for each frame.
    ChildProcess ffmpeg{find_ffmpeg(path),
                        {"-nostdin", "-loglevel", "error", "-f", format, "-i", "file:" + path.string(), "-vsync",
                         "passthrough", "-f", "framecrc", "pipe:1"}};
    if (!ffmpeg.finish() || !ffmpeg.messages().empty()) return false;
    const std::string lines = ffmpeg.output();
    const auto is_frame = [](std::string_view line) { return line.starts_with("0,"); };
    return std::cmp_equal(std::ranges::count_if(split(lines, '\n'), is_frame), frames);
}

VideoEncoder::VideoEncoder(fs::path path, std::size_t frames, double fps, OutputOptions output, bool transparent)
    : path_(std::move(path)), frames_(frames), fps_(fps), output_(in_eight_bits(std::move(output))),
      keeps_alpha_(transparent && !output_.background && extension_of(path_) == ".webm") {}

std::optional<std::string> VideoEncoder::add(std::size_t index, const Image& image) {
    Bitmap picture = keeps_alpha_ ? develop(image, output_, true) : develop_opaque(image, output_);
    if (extension_of(path_) == ".mp4") picture = with_even_sides(picture);

    const std::lock_guard lock{mutex_};
    std::optional<std::string> bytes;
    if (!failure_) failure_ = error_of([&] { bytes = send(index, std::move(picture)); });
    if (failure_) throw Error{*failure_};
    return bytes;
}

std::optional<std::string> VideoEncoder::send(std::size_t index, Bitmap picture) {
    if (!ffmpeg_) start(picture);
    waiting_.emplace(index, std::move(picture));
    while (const auto next = waiting_.extract(sent_)) {
        if (!ffmpeg_.value().write(next.mapped().samples)) fail_with_messages();
        ++sent_;
    }
    if (sent_ < frames_) return std::nullopt;
    if (!ffmpeg_.value().finish()) fail_with_messages();
    std::string bytes = ffmpeg_.value().output();
    if (bytes.empty()) fail(ErrorKind::output, "cannot write {}: ffmpeg made nothing", path_.string());
    return bytes;
}

void VideoEncoder::start(const Bitmap& first) {
    Arguments arguments{"-nostdin",   "-loglevel",
                        "error",      "-y",
                        "-f",         "rawvideo",
                        "-pix_fmt",   keeps_alpha_ ? "rgba" : "rgb24",
                        "-s",         fmt::format("{}x{}", first.width, first.height),
                        "-framerate", fmt::format("{:.6f}", fps_),
                        "-i",         "pipe:0"};
    const Arguments encoding = encoding_arguments(extension_of(path_), keeps_alpha_);
    arguments.insert(arguments.end(), encoding.begin(), encoding.end());
    arguments.emplace_back(ChildProcess::output_path);
    ffmpeg_.emplace(find_ffmpeg(path_), arguments);
}

void VideoEncoder::fail_with_messages() {
    ChildProcess& ffmpeg = ffmpeg_.value();
    ffmpeg.finish();
    const std::string messages = ffmpeg.messages();
    fail(ErrorKind::output, "cannot write {}: ffmpeg {}{}{:.500}", path_.string(), ffmpeg.ending(),
         messages.empty() ? "" : ": ", fmt::format("{}", fmt::join(split(trimmed(messages), '\n'), "; ")));
}

} // namespace angara::engine
