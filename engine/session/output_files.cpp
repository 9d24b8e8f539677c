#include "session/output_files.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/file.h"
#include "session/finished.h"
#include "session/video.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

bool is_pattern(const BatchPlan& plan, const fs::path& path) {
    return fill_pattern(path, {.number = plan.sequence.has_frames() ? std::optional{0} : std::nullopt}) != path;
}

/// Such as /dev/null, which any number of outputs may share.
bool is_stream(const fs::path& path) {
    std::error_code error;
    return fs::is_other(path, error);
}

/// Of the files that each frame has to itself.
std::vector<fs::path> patterns_of(const BatchPlan& plan) {
    std::vector<fs::path> patterns = plan.outputs;
    if (has_stats_for_each_frame(plan)) patterns.push_back(*plan.stats);
    if (plan.checkpoint.file) patterns.push_back(*plan.checkpoint.file);
    return patterns;
}

void check_told_apart(const BatchPlan& plan, const std::vector<FrameName>& names, std::string_view what,
                      std::string_view cure) {
    std::vector<fs::path> patterns = patterns_of(plan);
    const bool are_frames = !names.empty() && names.front().number;
    if (!are_frames) patterns.insert(patterns.end(), plan.videos.begin(), plan.videos.end());
    for (const fs::path& pattern : patterns) {
        std::set<fs::path> seen;
        for (const FrameName& name : names) {
            const fs::path file = fill_pattern(pattern, name);
            if (!seen.insert(file).second && !is_stream(file))
                fail(ErrorKind::input, "several {} would be written to {}; {}", what, file.string(), cure);
        }
    }
}

void check_distinct(const BatchPlan& plan, const FrameFiles& frame) {
    std::vector<fs::path> files = plan.scenes;
    files.insert(files.end(), plan.inputs.begin(), plan.inputs.end());
    const std::size_t inputs = files.size();
    files.insert(files.end(), frame.images.begin(), frame.images.end());
    files.insert(files.end(), frame.videos.begin(), frame.videos.end());
    for (const auto& file : {frame.stats ? frame.stats : plan.stats, frame.checkpoint, plan.profile}) {
        if (file) files.push_back(*file);
    }
    files.insert(files.end(), plan.other_images.begin(), plan.other_images.end());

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

void check_videos(const BatchPlan& plan) {
    for (const fs::path& video : plan.videos) {
        if (!plan.sequence.has_frames())
            fail(ErrorKind::input, "{}: a video needs frames; give --turntable, --frames or --animation",
                 video.string());
        if (video.filename().native().find('#') != std::string::npos)
            fail(ErrorKind::input, "{}: a video holds all frames, so its name takes no #", video.string());
        require_ffmpeg(video);
        check_options(plan.output);
        if (fill_pattern(video, {}) == video) check_writable(video);
    }
}

} // namespace

FrameFiles::FrameFiles(const BatchPlan& plan, const FrameName& name) {
    for (const fs::path& pattern : plan.outputs) images.push_back(fill_pattern(pattern, name));
    for (const fs::path& pattern : plan.videos) videos.push_back(fill_pattern(pattern, {name.scene, name.variant}));
    if (has_stats_for_each_frame(plan)) stats = fill_pattern(*plan.stats, name);
    if (plan.checkpoint.file) checkpoint = fill_pattern(*plan.checkpoint.file, name);
}

bool FrameFiles::exist() const {
    std::error_code error;
    const auto is_there = [&](const fs::path& video) {
        return fs::is_regular_file(video, error) && !fs::is_empty(video, error);
    };
    return has_picture() && std::ranges::all_of(videos, is_there) && std::ranges::all_of(images, is_whole_image) &&
           (!stats || fs::exists(*stats, error));
}

bool has_stats_for_each_frame(const BatchPlan& plan) { return plan.stats && is_pattern(plan, *plan.stats); }

void check_outputs(const BatchPlan& plan) {
    const SequenceOptions& sequence = plan.sequence;
    if (sequence.frames ? sequence.frames->count() > 1 : sequence.turntable > 1 || sequence.whole_animation)
        check_told_apart(plan, {{.number = 0}, {.number = 1}}, "frames", "put #### in the name for their numbers");
    std::vector<FrameName> names;
    for (const fs::path& scene : plan.scenes) names.push_back({scene.stem().string()});
    check_told_apart(plan, names, "scenes", "put {name} in the name, and give files whose names differ");
    check_distinct(plan, {plan, names.front()});

    const ExitHold hold = plan.exit_guard.hold();
    check_videos(plan);
    for (const fs::path& output : plan.outputs) {
        output_format(output);
        if (!is_pattern(plan, output)) check_output(output, plan.output);
    }
    for (const fs::path& image : plan.other_images) check_output(image, {});
    if (plan.stats && !has_stats_for_each_frame(plan)) check_writable(*plan.stats);
    if (const auto& file = plan.checkpoint.file; file && !is_pattern(plan, *file)) check_writable(*file);
    if (plan.profile) check_writable(*plan.profile);
    if (const fs::path& folder = plan.dump_kernels; !folder.empty()) {
        make_folder(folder);
        check_writable(folder / "inputmap.cl");
    }
}

void check_variants(const BatchPlan& plan, const std::vector<std::string>& variants) {
    std::vector<FrameName> names;
    names.reserve(variants.size());
    for (const std::string& variant : variants) names.push_back({.variant = variant});
    check_told_apart(plan, names, "variants", "put {variant} in the name, or render them one by one");
}

void prepare_files(const BatchPlan& plan, const FrameFiles& files) {
    const ExitHold hold = plan.exit_guard.hold();
    for (std::size_t index = 0; index < files.images.size(); ++index) {
        if (!is_pattern(plan, plan.outputs[index])) continue;
        make_folder(files.images[index].parent_path());
        check_output(files.images[index], plan.output);
    }
    for (const fs::path& video : files.videos) {
        if (std::ranges::count(plan.videos, video) > 0) continue;
        make_folder(video.parent_path());
        check_writable(video);
    }
    const bool is_own = plan.checkpoint.file && is_pattern(plan, *plan.checkpoint.file);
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

} // namespace angara::engine
