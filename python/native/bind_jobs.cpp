// Batches and checkpoints.

#include "angara/batch.h"
#include "functions.h"

namespace angara::python {

template <>
struct Convert<FrameRange> {
    static FrameRange read(const Value& value) {
        const auto numbers = python::read<std::vector<int>>(value);
        if (numbers.size() != 2 && numbers.size() != 3) value.refuse("must be (first, last) or (first, last, step)");
        return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : 1};
    }
    static nb::object write(const FrameRange& range) { return nb::make_tuple(range.first, range.last, range.step); }
    static std::string annotation() { return "tuple[int, int] | tuple[int, int, int]"; }
};

namespace {

void add_batch_records() {
    add_tuple<SampleSpan>("tuple[int, int]", "(first, last)",
                          {member("first", &SampleSpan::first), member("last", &SampleSpan::last)});
    using Sequence = SequenceOptions;
    add_record<Sequence>(
        "SequenceOptions", "Which frames to make of a scene. By default, one still.",
        {member("frames", &Sequence::frames, "The first, the last and a step; frame N is at N / `fps` seconds"),
         member("fps", &Sequence::fps),
         member("animation", &Sequence::animation, "By default, all play that drive different things"),
         member("whole_animation", &Sequence::whole_animation, "Without `frames`, all of it rather than its frame 0"),
         member("shutter", &Sequence::shutter, "The fraction of a frame for which it is open"),
         member("turntable", &Sequence::turntable, "The views of a full turn"),
         member("turned", &Sequence::turned, "The objects that turn; by default the whole model"),
         member("variant", &Sequence::variant, "The name of a set of materials, or \"all\""),
         member("forces_fps", &Sequence::forces_fps, "Without it, an `fps` of 24 means a USD stage's own rate")});
    add_record<CheckpointOptions>(
        "CheckpointOptions", "Where the exact film is kept, so that a render can go on or be merged.",
        {member("file", &CheckpointOptions::file, "A pattern, as for outputs"),
         member("interval", &CheckpointOptions::interval, "Seconds between two of them"),
         member("resume", &CheckpointOptions::resume, "Goes on with the file, if it exists"),
         member("range", &CheckpointOptions::range, "Renders only these samples, with both ends")});
    add_record<BatchOptions>(
        "BatchOptions", "What a batch writes.",
        {member("outputs", &BatchOptions::outputs, "Images and videos; {name}, {variant} and #### are filled in"),
         member("look", &BatchOptions::look, "A background and transparent glass also hide the sky"),
         member("sequence", &BatchOptions::sequence, "The frames of an animation or a turntable"),
         member("checkpoint", &BatchOptions::checkpoint, "For going on later, or for merging"),
         member("skip_existing", &BatchOptions::skip_existing, "Keeps the frames whose every file is sound"),
         member("stats", &BatchOptions::stats, "A file for times and counts, as JSON"),
         member("profile", &BatchOptions::profile, "A trace for Perfetto; the renderer needs `profile`"),
         member("inputs", &BatchOptions::inputs, "Further files that no output may overwrite"),
         member("other_images", &BatchOptions::other_images, "Images that the caller writes meanwhile")});
    add_result<BatchResult>(
        "BatchResult", "What a batch has done.",
        {result("written", &BatchResult::written, "Frames"), result("skipped", &BatchResult::skipped),
         result("cancelled", &BatchResult::cancelled),
         result("failed", &BatchResult::failed, "Of several scenes, those that could not be rendered"),
         result("failure_kind", &BatchResult::failure_kind, "Why the first of them could not")});
    add_record<MergeOptions>(
        "MergeOptions", "What becomes of the sum of checkpoints.",
        {member("outputs", &MergeOptions::outputs, "Images to write"),
         member("checkpoint", &MergeOptions::checkpoint, "Gets the sum; it is none of the parts"),
         member("look", &MergeOptions::look, "What is not set is as the parts were rendered"),
         member("transparent", &MergeOptions::transparent, "Drops the parts' background"),
         member("denoiser", &MergeOptions::denoiser, "The parts need a denoiser or the AOV \"denoise\""),
         member("denoise_debug", &MergeOptions::denoise_debug),
         member("renderer", &MergeOptions::renderer, "Only the regression needs a device")})
        .complete = [](void* options) { attach_log<RendererOptions>(&static_cast<MergeOptions*>(options)->renderer); };
}

BatchResult run_batch(Session& session, const std::vector<SceneSource>& scenes, const BatchOptions& options,
                      bool wants_previews) {
    return without_hold(render_batch(session, scenes, options, Task::current().job_callbacks(wants_previews)));
}

std::optional<Image> merge(const std::vector<std::filesystem::path>& parts, MergeOptions options) {
    options.exit_guard = exit_guard();
    return merge_checkpoints(parts, options).image;
}

} // namespace

void bind_jobs(Module& module) {
    add_batch_records();
    module.slow("render_batch", run_batch);
    module.slow("merge_checkpoints", merge);
    module.quick("check_distinct_files", check_distinct_files);
}

} // namespace angara::python
