#include <set>

#include "api/preview.h"
#include "api/report.h"
#include "base/error.h"
#include "base/file.h"
#include "base/stopwatch.h"
#include "cli/commands.h"
#include "common/background_renderer.h"
#include "common/options.h"
#include "common/signals.h"
#include "common/values.h"
#include "controller/scene_controller.h"

namespace angara::cli {
namespace {

struct RenderCommand {
    std::filesystem::path scene;
    engine::ImportOptions import_options;
    engine::Overrides overrides;
    engine::RendererOptions renderer;
    std::vector<std::filesystem::path> outputs;
    std::optional<std::filesystem::path> stats, profile;
    engine::PreviewOptions preview;
};

namespace fs = std::filesystem;
using namespace engine;

void check_distinct(const RenderCommand& command) {
    std::vector<fs::path> files{command.scene};
    if (const auto* sky = std::get_if<fs::path>(&command.overrides.sky.source)) files.push_back(*sky);
    const std::size_t inputs = files.size();
    files.insert(files.end(), command.outputs.begin(), command.outputs.end());
    if (command.stats) files.push_back(*command.stats);
    if (command.profile) files.push_back(*command.profile);
    if (command.preview.file) files.push_back(*command.preview.file);

    std::set<fs::path> seen;
    for (std::size_t index = 0; index < files.size(); ++index) {
        std::error_code error;
        if (fs::is_other(files[index], error)) continue; // Such as /dev/null.
        const fs::path file = fs::weakly_canonical(fs::absolute(files[index], error), error);
        if (!error && !seen.insert(file).second && index >= inputs) {
            fail(ErrorKind::input, "{} is named twice and would be overwritten; give each output a name of its own",
                 files[index].string());
        }
    }
}

void check_outputs(const RenderCommand& command) {
    const auto postponed = postpone_signals();
    check_distinct(command);
    for (const fs::path& output : command.outputs) check_output(output, overridden({}, command.overrides));
    if (command.preview.file) check_output(*command.preview.file, {});
    if (command.stats) check_writable(*command.stats);
    if (command.profile) check_writable(*command.profile);
    if (const fs::path& folder = command.renderer.dump_kernels; !folder.empty()) {
        std::error_code error;
        fs::create_directories(folder, error);
        if (error) fail(ErrorKind::output, "cannot make the folder {}: {}", folder.string(), error.message());
        check_writable(folder / "inputmap.cl");
    }
}

void write_profile(const fs::path& path, const RenderResult& result, const Log& log) {
    std::vector<QueueReport> reports;
    for (const WorkerStatistics& worker : result.workers) {
        reports.push_back(worker.queue);
        if (!worker.queue.kernels.empty()) log.write(LogLevel::notice, format_kernel_times(worker.queue));
    }
    write_file_atomically(path, format_trace(reports));
}

void log_summary(const RenderResult& result, const Log& log) {
    log.print(LogLevel::notice, "Rendered {}x{} with {} sample{} a pixel in {:.2f} s ({:.3g} Msamples/s)",
              result.image.window.width, result.image.window.height, result.samples_per_pixel,
              result.samples_per_pixel == 1 ? "" : "s", result.render_seconds,
              1e-6 * result.samples / result.render_seconds);
}

void run(RenderCommand& command, Console& console) {
    const Stopwatch total;
    const Log log = command.import_options.log = command.renderer.log = console.log();
    command.renderer.profile = command.profile.has_value();
    check_outputs(command);
    auto starting_renderer = start_renderer(command.renderer);

    StageTimes times;
    auto lap = [&total, last = 0.0]() mutable {
        const double now = total.seconds();
        return now - std::exchange(last, now);
    };
    const Shot shot = load_shot(command.scene, command.import_options, command.overrides);
    times.import = lap();
    log.print(LogLevel::stage, "Read {} in {:.2f} s", command.scene.string(), times.import);
    const auto scene = SceneController{log}.compile(shot.scene);
    times.build = lap();
    // Only now, so that a bad file is reported as such on a machine without a device.
    Renderer& renderer = *starting_renderer.get();
    times.discovery = lap();

    std::optional<Preview> preview{std::in_place, command.preview, command.outputs.front().filename().string(), log};
    FrameWatcher watcher{[&](const Progress& progress) {
        console.show_progress(progress, shot.settings);
        return true;
    }};
    preview->watch(watcher, shot.output);
    RenderResult result = renderer.render(scene, shot.settings, watcher);
    preview->show(result.image, shot.output);
    console.end_progress();
    log_summary(result, log);
    lap();

    auto postponed = postpone_signals();
    stamp_header(result, shot.settings);
    for (const fs::path& output : command.outputs) {
        write_image(output, result.image, shot.output);
        const bool beside = !result.image.views.empty() && output_format(output) != ImageFormat::exr;
        log.print(LogLevel::notice, "Wrote {}{}", output.string(), beside ? ", and a file for each AOV beside it" : "");
    }
    if (command.profile) write_profile(*command.profile, result, log);
    times.write = lap();
    times.total = total.seconds();
    if (command.stats) write_file_atomically(*command.stats, statistics_json(result, times));
    log.print(LogLevel::stage, "Done in {:.2f} s", times.total);
    preview.reset();
    if (!renderer.finish_compiling(std::chrono::milliseconds{200})) {
        // Else a slow device would begin the same compilation in every run, and never get to help.
        log.write(LogLevel::notice, "The outputs are complete; waiting for a device to cache its kernels");
        postponed.unlock();
        renderer.finish_compiling(command.renderer.cache.stall_timeout);
    }
    // From here, so that a signal that came too late does not disown the files, and a large scene is not freed first.
    console.exit(0);
}

void add_report_options(const Group& group, RenderCommand& render) {
    group.value("--preview", "FILE", "Keep a small picture of the running render up to date",
                [&](Text text) { render.preview.file = parse_path(text); });
    group.value("--tev", "HOST:PORT", "Stream the running render to the tev image viewer",
                [&](Text text) { render.preview.tev = parse_tev_address(text); });
    group.value("--stats", "FILE", "Write times and counts as JSON",
                [&](Text text) { render.stats = parse_path(text); });
    group.value("--profile", "FILE", "Time each kernel, and write a trace for Perfetto",
                [&](Text text) { render.profile = parse_path(text); });
    group.value("--dump-kernels", "DIR", "Write each worker's generated source",
                [&](Text text) { render.renderer.dump_kernels = parse_path(text); });
}

} // namespace

void add_render(const Command& program) {
    const Command command = program.add("render", "Render a scene to image files");
    RenderCommand& render = command.runs<RenderCommand>(run);
    command.argument("SCENE", "A model or a scene file", [&](Text text) { render.scene = parse_path(text); })
        .required();
    add_output_options(command.group("Image"), render.outputs, render.overrides);
    add_frame_options(command.group("Image"), render.overrides);
    add_denoising_options(command.group("Denoising"), render.overrides);
    add_compositing_options(command.group("Compositing"), render.overrides);
    add_sampling_options(command.group("Sampling"), render.overrides);
    add_camera_options(command.group("Camera"), render.overrides);
    add_scene_options(command.group("Light and input"), render.overrides.sky, render.import_options);
    add_device_options(command.group("Devices"), render.renderer);
    command.add_log_options("Reports");
    add_report_options(command.group("Reports"), render);
    command.footer("Defaults are in parentheses; a scene file may set others. Examples:\n"
                   "  angara render model.glb -o model.png\n"
                   "  angara render room.gltf --env sky.hdr --size 1920x1080 --spp 1024 -o room.exr\n"
                   "  angara render part.stl --look-from -1,2,3 --background white -o part.jpg");
}

} // namespace angara::cli
