#include <utility>

#include "angara/environment.h"
#include "common/options.h"
#include "common/text.h"
#include "common/values.h"
#include "viewer/panels/workspace.h"
#include "viewer/window/app_window.h"

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;
using cli::Text;

struct ViewCommand {
    std::optional<fs::path> scene;
    cli::SceneOptions given;
    BatchOptions batch;
    RendererOptions renderer;
    std::optional<float> ui_scale;
};

ApplicationOptions application_options(ViewCommand& command, cli::Console& console) {
    cli::SceneOptions& given = command.given;
    SequenceOptions& sequence = command.batch.sequence;
    if (command.scene) cli::settle_variant({*command.scene}, given.load, sequence.variant);
    // One variant is a choice in the scene; all of them are a matter of the final render.
    const std::string variant = sequence.variant != "all" ? std::exchange(sequence.variant, {}).value_or("") : "";
    return {{given, command.batch.look, variant, sequence},
            command.renderer,
            console.log(),
            console.level(),
            command.batch};
}

std::string window_title(const Application& app) {
    if (app.file().empty()) return "Angara";
    return fmt::format("{}{} - Angara", app.is_modified() ? "*" : "", app.file().filename().string());
}

void run(ViewCommand& command, cli::Console& console) {
    if (std::error_code error; command.scene && !fs::exists(fs::status(*command.scene, error)))
        cli::refuse("{}: cannot read it: {}", command.scene->string(), error.message());
    check_save_options(command.batch.look);
    AppWindow window{command.ui_scale};
    Application app{application_options(command, console), AppWindow::wake};
    if (command.scene) app.open(*command.scene);

    Workspace workspace{app};
    while (!workspace.files().may_exit()) {
        window.wait(app.patience());
        if (window.take_close_request()) workspace.files().quit();
        workspace.files().open(window.take_dropped_files());
        window.draw([&] { workspace.draw(); });
        app.live().hidden = window.is_minimised();
        if (app.update() || workspace.is_animating()) window.invalidate();
        window.set_title(window_title(app));
    }
    // From here, so as not to wait for a compilation or a load.
    console.exit(0);
}

void declare(const cli::Command& program) {
    ViewCommand& view = program.runs<ViewCommand>(run);
    cli::SceneOptions& set = view.given;
    program.argument("SCENE", "A model or a scene file", [&](Text text) { view.scene = cli::parse_path(text); });
    cli::add_output_options(program.group("Image"), view.batch.outputs, view.batch.look);
    cli::add_frame_options(program.group("Image"), set.settings);
    cli::add_denoising_options(program.group("Denoising"), set.settings);
    cli::add_compositing_options(program.group("Compositing"), set);
    cli::add_sampling_options(program.group("Sampling"), set.settings);
    cli::add_camera_options(program.group("Camera"), set);
    cli::add_scene_options(program.group("Light and input"), set);
    cli::add_sequence_options(program.group("Many frames"), view.batch.sequence, set.load, view.batch.skip_existing);
    cli::add_device_options(program.group("Devices"), view.renderer);
    program.group("Window").value("--ui-scale", "FACTOR", "The size of text and controls (as the monitor says)",
                                  [&](Text text) { view.ui_scale = cli::parse_positive(text); });
    program.add_log_options("Reports");
    program.footer("The options are those of `angara render`, but for checkpoints and reports. Outputs, --crop,\n"
                   "--time-limit and --ocio apply to what is rendered to files, and not to the live picture.\n"
                   "The window shows the first of --frames. F1 there lists the keys. Examples:\n"
                   "  angara view model.glb\n"
                   "  angara view room.json --env sky.hdr --denoise\n"
                   "  angara view shoe.glb --variant red --ground shadow --turntable 72 -o turn.mp4");
}

} // namespace
} // namespace angara::viewer

int main(int argc, char** argv) {
    angara::prepare_environment();
    angara::cli::run_program("angara-view", "Look at a scene while it renders, and edit it", angara::viewer::declare,
                             argc, argv);
}
