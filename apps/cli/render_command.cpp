#include "cli/render_command.h"

#include <utility>

#include <fmt/ranges.h>

#include "cli/commands.h"
#include "common/values.h"

namespace angara::cli {
namespace {

void add_report_options(const Group& group, RenderCommand& render) {
    group.value("--preview", "FILE", "Keep a small picture of the running render up to date",
                [&](Text text) { render.preview.file = parse_path(text); });
    group.value("--tev", "HOST:PORT", "Stream the running render to the tev image viewer",
                [&](Text text) { render.preview.tev = parse_tev_address(text); });
    group.value("--stats", "FILE", "Write times and counts as JSON",
                [&](Text text) { render.batch.stats = parse_path(text); });
    group.value("--profile", "FILE", "Time each kernel, and write a trace for Perfetto",
                [&](Text text) { render.batch.profile = parse_path(text); });
    group.value("--dump-kernels", "DIR", "Write each worker's source for graphs",
                [&](Text text) { render.renderer.dump_kernels = parse_path(text); });
}

SampleSpan parse_sample_range(Text text) {
    const std::vector<Text> parts = split(text, ':');
    if (parts.size() != 2) refuse("expected A:B, such as 0:63 for the first 64 samples");
    const auto first = static_cast<std::uint32_t>(parse_integer(parts[0], 0, RenderSettings::max_samples - 1));
    return {first, static_cast<std::uint32_t>(parse_integer(parts[1], first, RenderSettings::max_samples - 1))};
}

void add_checkpoint_options(const Group& group, CheckpointOptions& set) {
    const Option file = group.value("--checkpoint", "FILE", "Keep the exact film, also on SIGINT or SIGTERM",
                                    [&](Text text) { set.file = parse_path(text); });
    group
        .value("--checkpoint-every", "SECONDS", "Between two checkpoints (60)",
               [&](Text text) { set.interval = parse_not_negative(text); })
        .needs(file);
    group.flag("--resume", "Go on with the checkpoint, if it exists", [&] { set.resume = true; }).needs(file);
    group.value("--sample-range", "A:B", "Only these of the --spp samples, counted from 0",
                [&](Text text) { set.range = parse_sample_range(text); });
}

/// A batch may read a scene again.
SceneSource source_that_warns_once(const SceneOptions& options, const std::filesystem::path& file) {
    return {file, [&options, file, was_read = std::make_shared<bool>()] {
                SceneOptions own = options;
                if (std::exchange(*was_read, true)) own.load.log = {};
                return own.read(file);
            }};
}

/// Else a slow device would begin the same compilation in every run, and never get to help.
void let_compilers_finish(Session& session, Console& console, ExitHold& hold) {
    if (session.finish_compiling(std::chrono::milliseconds{200})) return;
    console.report(LogLevel::notice, "The outputs are complete; waiting for a device to cache its kernels");
    hold.reset();
    session.finish_compiling(std::chrono::minutes{5});
}

} // namespace

void run_render(RenderCommand& command, Console& console) {
    BatchOptions& batch = command.batch;
    if (batch.outputs.empty() && !batch.checkpoint.file)
        refuse("--output is required, unless there is a --checkpoint; see `angara render --help`");
    if (const auto* sky = std::get_if<std::filesystem::path>(&command.scene.staging.sky.source))
        batch.inputs.push_back(*sky);
    if (command.preview.file) batch.other_images.push_back(*command.preview.file);
    // A checkpoint keeps the options for whatever is made of it later.
    if (!batch.checkpoint.file) warn_of_unused_options(batch.look, batch.outputs, console.log());
    console.attach(command.scene.load);
    settle_variant(command.scenes, command.scene.load, command.batch.sequence.variant);
    std::vector<SceneSource> scenes;
    for (const std::filesystem::path& file : command.scenes)
        scenes.push_back(source_that_warns_once(command.scene, file));

    command.renderer.profile = batch.profile.has_value();
    Session& session = start_session(command.renderer, console);
    const std::filesystem::path name =
        (batch.outputs.empty() ? *batch.checkpoint.file : batch.outputs.front()).filename();
    std::optional<Preview> preview{std::in_place, command.preview, name.string(), console};
    JobCallbacks callbacks = console_callbacks(console);
    if (command.preview.file || command.preview.tev)
        callbacks.preview = [&](const Image& image) { preview->show(image); };

    BatchResult result = render_batch(session, scenes, batch, callbacks);
    preview.reset();
    let_compilers_finish(session, console, result.exit_hold);
    if (!result.failed.empty() && (batch.farm == nullptr || batch.farm->rank() == 0)) {
        throw Error(result.failure_kind, fmt::format("{} of {} scenes could not be rendered: {}", result.failed.size(),
                                                     scenes.size(), fmt::join(result.failed, ", ")));
    }
    // With the hold, so that a signal that came too late does not disown the files.
    console.exit(0);
}

void add_render_options(const Command& command, RenderCommand& render) {
    command
        .arguments("SCENE", "Models or scene files; {name} in a file's name",
                   [&](Text text) { render.scenes.push_back(parse_path(text)); })
        .required();
    add_output_options(command.group("Image"), render.batch.outputs, render.batch.look);
    add_frame_options(command.group("Image"), render.scene.settings);
    add_denoising_options(command.group("Denoising"), render.scene.settings);
    add_compositing_options(command.group("Compositing"), render.scene);
    add_sampling_options(command.group("Sampling"), render.scene.settings);
    add_camera_options(command.group("Camera"), render.scene);
    add_scene_options(command.group("Light and input"), render.scene);
    const auto [turntable, turn] = add_sequence_options(command.group("Many frames"), render.batch.sequence,
                                                        render.scene.load, render.batch.skip_existing);
    turn.needs(turntable);
    add_checkpoint_options(command.group("Checkpoints"), render.batch.checkpoint);
    add_device_options(command.group("Devices"), render.renderer);
    command.add_log_options("Reports");
    add_report_options(command.group("Reports"), render);
}

void add_render(const Command& program) {
    const Command command = program.add("render", "Render a scene to image files");
    add_render_options(command, command.runs<RenderCommand>(run_render));
    command.footer("Defaults are in parentheses; a scene file may set others. Examples:\n"
                   "  angara render model.glb -o model.png\n"
                   "  angara render room.gltf --env sky.hdr --size 1920x1080 --spp 1024 -o room.exr\n"
                   "  angara render part.stl --look-from -1,2,3 --background white -o part.jpg\n"
                   "  angara render room.gltf --spp 8192 --checkpoint room.film --resume -o room.exr\n"
                   "  angara render walk.glb --frames 0:47 --shutter 0.5 -o 'walk/####.exr'\n"
                   "  angara render shoe.glb --turntable 72 --ground shadow --background white -o turn.mp4\n"
                   "  angara render shoe.glb --turntable 36 --variant all -o 'out/{variant}_##.png'");
}

} // namespace angara::cli
