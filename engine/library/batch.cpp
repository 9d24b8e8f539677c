// The public calls for batches: they check the options, and make a plan of them.

#include <algorithm>

#include "base/file_claims.h"
#include "library/batch_job.h"
#include "library/options.h"
#include "library/session_state.h"
#include "session/video.h"

namespace angara::engine {
namespace {

const std::filesystem::path& main_output(const BatchPlan& plan) {
    if (!plan.outputs.empty()) return plan.outputs.front();
    return plan.videos.empty() ? plan.checkpoint.file.value() : plan.videos.front();
}

void check_ranges(const BatchOptions& options) {
    const SequenceOptions& sequence = options.sequence;
    constexpr int limit = FrameRange::limit;
    if (const auto [first, last, step] = sequence.frames.value_or(FrameRange{});
        first < -limit || last < first || last > limit || step < 1 || step > limit)
        fail(ErrorKind::input, "the frames {}:{}:{} must rise, and stay within {} of 0", first, last, step, limit);
    if (const int views = sequence.turntable.value_or(1); views < 1 || views > limit)
        fail(ErrorKind::input, "the turntable has {} views; it must have from 1 to {}", views, limit);
    if (!sequence.turned.empty() && !sequence.turntable) fail(ErrorKind::input, "objects turn only on a turntable");
    if (!(sequence.fps > 0 && std::isfinite(sequence.fps)))
        fail(ErrorKind::input, "there are {} frames in a second; it must be more than 0", sequence.fps);
    if (!(sequence.shutter >= 0 && std::isfinite(sequence.shutter)))
        fail(ErrorKind::input, "the shutter is {}; it must be 0 or more", sequence.shutter);
    if (sequence.shutter > 0 && !sequence.has_frames())
        fail(ErrorKind::input, "--shutter needs something that moves; give --frames or --turntable");

    const CheckpointOptions& checkpoint = options.checkpoint;
    if (const auto [first, last] = checkpoint.range.value_or(SampleSpan{});
        last < first || last >= RenderSettings::max_samples)
        fail(ErrorKind::input, "the samples {}:{} must rise, and stay below {}", first, last,
             RenderSettings::max_samples);
    if (!(checkpoint.interval >= 0))
        fail(ErrorKind::input, "the time between checkpoints is {}; it must be 0 or more", checkpoint.interval);
    if (checkpoint.resume && !checkpoint.file) fail(ErrorKind::input, "resuming needs a checkpoint's file");
    if (options.outputs.empty() && !checkpoint.file) fail(ErrorKind::input, "a batch needs an output or a checkpoint");
}

BatchPlan plan_of(const std::vector<SceneSource>& scenes, const BatchOptions& options) {
    BatchPlan plan{options, {}, {}, detail::overridden({}, options.look)};
    if (scenes.empty()) fail(ErrorKind::input, "a batch needs a scene");
    for (const SceneSource& scene : scenes) plan.scenes.push_back(scene.name);
    std::ranges::copy_if(plan.outputs, std::back_inserter(plan.videos), is_video);
    std::erase_if(plan.outputs, is_video);
    if (plan.farm != nullptr && plan.farm->size() > 1 && !plan.videos.empty()) {
        fail(ErrorKind::input,
             "{}: several ranks cannot write one video; write the frames as pictures, with -o '####.png'",
             plan.videos.front().string());
    }
    check_ranges(options);
    if (plan.sequence.animation && (!plan.videos.empty() || main_output(plan).native().find('#') != std::string::npos))
        plan.sequence.whole_animation = true;
    return plan;
}

} // namespace
} // namespace angara::engine

namespace angara {

BatchResult render_batch(Session& session, const std::vector<SceneSource>& scenes, const BatchOptions& options,
                         const JobCallbacks& callbacks) {
    detail::SessionState& state = detail::Access::state(session);
    engine::BatchPlan plan = engine::plan_of(scenes, options);
    plan.dump_kernels = state.options.dump_kernels;
    plan.exit_guard = callbacks.exit_guard;
    return engine::run_batch(state, scenes, plan, callbacks);
}

BatchResult render_batch(Session& session, const Scene& scene, const RenderSettings& settings,
                         const BatchOptions& options, const JobCallbacks& callbacks) {
    return render_batch(session, {{"scene", [&] { return SceneAndSettings{scene, settings}; }}}, options, callbacks);
}

void check_distinct_files(const std::vector<std::filesystem::path>& inputs,
                          const std::vector<std::filesystem::path>& outputs) {
    engine::FileClaims claims{inputs};
    for (const std::filesystem::path& output : outputs) claims.add_output(output);
}

} // namespace angara
