#include "angara/batch.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/signals.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct MergeCommand {
    std::vector<std::filesystem::path> parts;
    MergeOptions options;
    SettingOverrides settings;
};

void run(MergeCommand& command, Console& console) {
    MergeOptions& options = command.options;
    if (options.outputs.empty() && !options.checkpoint)
        refuse("--output is required, unless there is a --checkpoint; see `angara merge --help`");
    if (!options.checkpoint) warn_of_unused_options(options.look, options.outputs, console.log());
    const RenderSettings& settings = command.settings.values();
    options.transparent = settings.transparent;
    options.denoiser = settings.denoiser;
    options.denoise_debug = settings.denoise_debug;
    options.exit_guard = signal_guard();
    console.attach(options.renderer);
    const MergeResult holds_the_exit = merge_checkpoints(command.parts, options);
    console.exit(0);
}

} // namespace

void add_merge(const Command& program) {
    const Command command = program.add("merge", "Add up checkpoints to an image");
    MergeCommand& merge = command.runs<MergeCommand>(run);
    command
        .arguments("PART", "Checkpoints of one frame, with different samples",
                   [&](Text text) { merge.parts.push_back(parse_path(text)); })
        .required();
    add_output_options(command.group("Image"), merge.options.outputs, merge.options.look);
    add_setting_option(command.group("Image"), "transparent", merge.settings,
                       "Drop the parts' background, and keep glass opaque in alpha");
    command.group("Image").value("--checkpoint", "FILE", "Write the sum as a checkpoint",
                                 [&](Text text) { merge.options.checkpoint = parse_path(text); });
    add_denoising_options(command.group("Denoising"), merge.settings);
    add_device_options(command.group("Devices"), merge.options.renderer);
    command.add_log_options("Reports");
    command.footer("Examples:\n"
                   "  angara render room.gltf --spp 512 --denoise --sample-range 0:255 --checkpoint a.film\n"
                   "  angara render room.gltf --spp 512 --denoise --sample-range 256:511 --checkpoint b.film\n"
                   "  angara merge a.film b.film --denoise -o room.exr");
}

} // namespace angara::cli
