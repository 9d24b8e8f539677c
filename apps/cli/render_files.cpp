#include "cli/render_files.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "common/signals.h"
#include "session/finished.h"
#include "session/video.h"

namespace angara::cli {
namespace {

namespace fs = std::filesystem;
using namespace engine;

bool is_pattern(const RenderCommand& command, const fs::path& path) {
    return fill_pattern(path, {.number = command.sequence.has_frames() ? std::optional{0} : std::nullopt}) != path;
}

/// Such as /dev/null, which any number of outputs may share.
bool is_stream(const fs::path& path) {
    std::error_code error;
    return fs::is_other(path, error);
}

/// Of the files that each frame has to itself.
std::vector<fs::path> patterns_of(const RenderCommand& command) {
    std::vector<fs::path> patterns = command.outputs;
    if (has_stats_for_each_frame(command)) patterns.push_back(*command.stats);
    if (command.checkpoint.file) patterns.push_back(*command.checkpoint.file);
    return patterns;
}

void check_told_apart(const RenderCommand& command, const std::vector<FrameName>& names, std::string_view what,
                      std::string_view cure) {
    std::vector<fs::path> patterns = patterns_of(command);
    const bool are_frames = !names.empty() && names.front().number;
    if (!are_frames) patterns.insert(patterns.end(), command.videos.begin(), command.videos.end());
    for (const fs::path& pattern : patterns) {
        std::set<fs::path> seen;
        for (const FrameName& name : names) {
            const fs::path file = fill_pattern(pattern, name);
            if (!seen.insert(file).second && !is_stream(file))
                fail(ErrorKind::input, "several {} would be written to {}; {}", what, file.string(), cure);
        }
    }
}

void check_distinct(const RenderCommand& command, const FrameFiles& frame) {
    std::vector<fs::path> files = command.scenes;
    if (const auto* sky = std::get_if<fs::path>(&command.overrides.sky.source)) files.push_back(*sky);
    const std::size_t inputs = files.size();
    files.insert(files.end(), frame.images.begin(), frame.images.end());
    files.insert(files.end(), frame.videos.begin(), frame.videos.end());
    for (const auto& file :
         {frame.stats ? frame.stats : command.stats, frame.checkpoint, command.profile, command.preview.file}) {
        if (file) files.push_back(*file);
    }

    std::set<fs::path> seen;
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (is_stream(files[index])) continue;
        std::error_code error;
        const fs::path file = fs::weakly_canonical(fs::absolute(files[index], error), error);
        if (!error && !seen.insert(file).second && index >= inputs) {
            fail(ErrorKind::input, "{} is named twice and would be overwritten; give each output a name of its own",
                 files[index].string());
        }
    }
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) fail(ErrorKind::output, "cannot make the folder {}: {}", folder.string(), error.message());
}

void check_videos(const RenderCommand& command) {
    for (const fs::path& video : command.videos) {
        if (!command.sequence.has_frames())
            fail(ErrorKind::input, "{}: a video needs frames; give --turntable, --frames or --animation",
                 video.string());
        if (video.filename().native().find('#') != std::string::npos)
            fail(ErrorKind::input, "{}: a video holds all frames, so its name takes no #", video.string());
        require_ffmpeg(video);
        check_options(overridden({}, command.overrides));
        if (fill_pattern(video, {}) == video) check_writable(video);
    }
}

} // namespace

FrameFiles::FrameFiles(const RenderCommand& command, const FrameName& name) {
    for (const fs::path& pattern : command.outputs) images.push_back(fill_pattern(pattern, name));
    for (const fs::path& pattern : command.videos) videos.push_back(fill_pattern(pattern, {name.scene, name.variant}));
    if (has_stats_for_each_frame(command)) stats = fill_pattern(*command.stats, name);
    if (command.checkpoint.file) checkpoint = fill_pattern(*command.checkpoint.file, name);
}

bool FrameFiles::exist() const {
    std::error_code error;
    const auto is_there = [&](const fs::path& video) {
        return fs::is_regular_file(video, error) && !fs::is_empty(video, error);
    };
    return has_picture() && std::ranges::all_of(videos, is_there) && std::ranges::all_of(images, is_whole_image) &&
           (!stats || fs::exists(*stats, error));
}

bool has_stats_for_each_frame(const RenderCommand& command) {
    return command.stats && is_pattern(command, *command.stats);
}

void check_outputs(const RenderCommand& command) {
    const SequenceOptions& sequence = command.sequence;
    if (sequence.frames ? sequence.frames->count() > 1 : sequence.turntable > 1 || sequence.whole_animation)
        check_told_apart(command, {{.number = 0}, {.number = 1}}, "frames", "put #### in the name for their numbers");
    std::vector<FrameName> names;
    for (const fs::path& scene : command.scenes) names.push_back({scene.stem().string()});
    check_told_apart(command, names, "scenes", "put {name} in the name, and give files whose names differ");
    check_distinct(command, {command, names.front()});

    const auto postponed = postpone_signals();
    check_videos(command);
    for (const fs::path& output : command.outputs) {
        output_format(output);
        if (!is_pattern(command, output)) check_output(output, overridden({}, command.overrides));
    }
    if (command.preview.file) check_output(*command.preview.file, {});
    if (command.stats && !has_stats_for_each_frame(command)) check_writable(*command.stats);
    if (const auto& file = command.checkpoint.file; file && !is_pattern(command, *file)) check_writable(*file);
    if (command.profile) check_writable(*command.profile);
    if (const fs::path& folder = command.renderer.dump_kernels; !folder.empty()) {
        make_folder(folder);
        check_writable(folder / "inputmap.cl");
    }
}

void check_variants(const RenderCommand& command, const std::vector<std::string>& variants) {
    std::vector<FrameName> names;
    names.reserve(variants.size());
    for (const std::string& variant : variants) names.push_back({.variant = variant});
    check_told_apart(command, names, "variants", "put {variant} in the name, or render them one by one");
}

void prepare_files(const RenderCommand& command, const FrameFiles& files) {
    const auto postponed = postpone_signals();
    for (std::size_t index = 0; index < files.images.size(); ++index) {
        if (!is_pattern(command, command.outputs[index])) continue;
        make_folder(files.images[index].parent_path());
        check_output(files.images[index], overridden({}, command.overrides));
    }
    for (const fs::path& video : files.videos) {
        if (std::ranges::count(command.videos, video) > 0) continue;
        make_folder(video.parent_path());
        check_writable(video);
    }
    const bool is_own = command.checkpoint.file && is_pattern(command, *command.checkpoint.file);
    for (const auto& file : {files.stats, is_own ? files.checkpoint : std::nullopt}) {
        if (!file) continue;
        make_folder(file->parent_path());
        check_writable(*file);
    }
}

void write_images(const std::vector<fs::path>& files, const Image& image, const OutputOptions& output, const Log& log) {
    for (const fs::path& file : files) {
        write_image(file, image, output);
        const bool beside = !image.views.empty() && output_format(file) != ImageFormat::exr;
        log.print(LogLevel::notice, "Wrote {}{}", file.string(), beside ? ", and a file for each AOV beside it" : "");
    }
}

} // namespace angara::cli
