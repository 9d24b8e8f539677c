#include "session/output_checks.h"

#include <algorithm>
#include <set>

#include <glob.h>

#include "base/error.h"
#include "base/file.h"
#include "base/file_probe.h"
#include "base/first_error.h"
#include "image/oiio.h"
#include "session/video.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// Of the files that each frame has to itself.
std::vector<fs::path> patterns_of(const BatchPlan& plan) {
    std::vector<fs::path> patterns = plan.outputs;
    if (plan.has_stats_for_each_frame()) patterns.push_back(*plan.stats);
    if (plan.checkpoint.file) patterns.push_back(*plan.checkpoint.file);
    return patterns;
}

std::vector<fs::path> shared_outputs(const BatchPlan& plan) {
    std::vector<fs::path> files = plan.other_images;
    if (plan.stats && !plan.has_stats_for_each_frame()) files.push_back(*plan.stats);
    if (plan.profile) files.push_back(*plan.profile);
    return files;
}

/// The claims would find these clashes too, but could not name the cure.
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

void check_formats(const BatchPlan& plan) {
    check_options(plan.output);
    for (const fs::path& video : plan.videos) {
        if (!plan.sequence.has_frames())
            fail(ErrorKind::input, "{}: a video needs frames; give --turntable, --frames or --animation",
                 video.string());
        if (video.filename().native().find('#') != std::string::npos)
            fail(ErrorKind::input, "{}: a video holds all frames, so its name takes no #", video.string());
        require_ffmpeg(video);
    }
    for (const fs::path& output : plan.outputs) {
        if (output_format(output) == ImageFormat::tiff) require_oiio(output.string() + ": TIFF");
    }
}

void check_plain_paths(const BatchPlan& plan) {
    const ExitHold hold = plan.exit_guard.hold();
    for (const fs::path& video : plan.videos) {
        if (fill_pattern(video, {}) == video) check_writable(video);
    }
    for (const fs::path& file : patterns_of(plan)) {
        if (!plan.is_pattern(file)) check_writable(file);
    }
    for (const fs::path& image : plan.other_images) check_output(image, {});
    for (const fs::path& file : shared_outputs(plan)) check_writable(file);
    if (const fs::path& folder = plan.dump_kernels; !folder.empty()) {
        make_folder(folder);
        check_writable(folder / "inputmap.cl");
    }
}

/// The frames that every scene has, without their AOVs. A lone scene is read at once, and then gets the whole check.
void check_known_frames(const BatchPlan& plan) {
    const SequenceOptions& sequence = plan.sequence;
    FrameRange frames = sequence.frames.value_or(FrameRange{0, sequence.turntable.value_or(1) - 1});
    if (plan.scenes.size() == 1) frames.last = frames.first;
    FileClaims claims = claim_shared_files(plan);
    if (sequence.variant == "all") return;
    for (const fs::path& scene : plan.scenes) {
        for (int frame = frames.first; frame <= frames.last; frame += frames.step) {
            const FrameName name{scene.stem().string(), sequence.variant.value_or("default"),
                                 sequence.has_frames() ? std::optional{frame} : std::nullopt};
            claim_frame_files(claims, plan, {plan, name}, frame == frames.first);
        }
    }
}

bool has_match(const fs::path& pattern) {
    glob_t found{};
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only the expansion of "~" is unsafe.
    const int status = ::glob(as_wildcards(resolved_path(pattern)).c_str(), GLOB_NOSORT, nullptr, &found);
    ::globfree(&found);
    return status != GLOB_NOMATCH && !is_stream(pattern);
}

} // namespace

void check_outputs(const BatchPlan& plan) {
    const SequenceOptions& sequence = plan.sequence;
    if (sequence.frames ? sequence.frames->count() > 1 : sequence.turntable > 1 || sequence.whole_animation)
        check_told_apart(plan, {{.number = 0}, {.number = 1}}, "frames", "put #### in the name for their numbers");
    std::vector<FrameName> names;
    for (const fs::path& scene : plan.scenes) names.push_back({scene.stem().string()});
    check_told_apart(plan, names, "scenes", "put {name} in the name, and give files whose names differ");
    check_formats(plan);
    check_known_frames(plan);
    check_plain_paths(plan);
}

void check_variants(const BatchPlan& plan, const std::vector<std::string>& variants) {
    std::vector<FrameName> names;
    names.reserve(variants.size());
    for (const std::string& variant : variants) names.push_back({.variant = variant});
    check_told_apart(plan, names, "variants", "put {variant} in the name, or render them one by one");
}

FileClaims claim_shared_files(const BatchPlan& plan) {
    FileClaims claims{plan.scenes};
    for (const fs::path& input : plan.inputs) claims.add_input(input);
    for (const fs::path& output : shared_outputs(plan)) claims.add_output(output);
    return claims;
}

void claim_frame_files(FileClaims& claims, const BatchPlan& plan, const FrameFiles& files, bool is_first_frame) {
    std::vector<fs::path> outputs = files.own();
    if (is_first_frame) outputs.insert(outputs.end(), files.videos.begin(), files.videos.end());
    for (const fs::path& output : outputs) claims.add_output(output);

    const ExitHold hold = plan.exit_guard.hold();
    const std::optional<Error> error = error_of([&] { std::ranges::for_each(outputs, check_creatable); });
    if (error && !(plan.skip_existing && files.are_finished())) throw Error{*error};
}

bool may_replace_files(const BatchPlan& plan) {
    std::vector<fs::path> patterns = patterns_of(plan);
    std::ranges::move(shared_outputs(plan), std::back_inserter(patterns));
    patterns.insert(patterns.end(), plan.videos.begin(), plan.videos.end());
    const std::array any_view{View{"#"}};
    for (const fs::path& image : plan.outputs)
        std::ranges::move(aov_files(image, any_view), std::back_inserter(patterns));
    return std::ranges::any_of(patterns, has_match);
}

void prepare_files(const BatchPlan& plan, const FrameFiles& files) {
    const ExitHold hold = plan.exit_guard.hold();
    FirstError failure;
    const auto prepare = [&](const fs::path& file, const fs::path& pattern) {
        if (file == pattern) return;
        failure.attempt([&] {
            make_folder(file.parent_path());
            check_writable(file);
        });
    };
    for (std::size_t index = 0; index < files.images.size(); ++index) prepare(files.images[index], plan.outputs[index]);
    for (std::size_t index = 0; index < files.videos.size(); ++index) prepare(files.videos[index], plan.videos[index]);
    if (files.stats) prepare(*files.stats, plan.stats.value());
    if (files.checkpoint) prepare(*files.checkpoint, plan.checkpoint.file.value());
    failure.rethrow();
}

} // namespace angara::engine
