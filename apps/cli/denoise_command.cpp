#include "base/error.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/signals.h"
#include "common/values.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "image/decode.h"

namespace angara::cli {
namespace {

struct DenoiseCommand {
    std::filesystem::path input;
    engine::Overrides overrides;
    engine::RendererOptions renderer;
    std::vector<std::filesystem::path> outputs;
};

void run(DenoiseCommand& command, Console& console) {
    using namespace engine;
    const Log log = command.renderer.log = console.log();
    const OutputOptions options = overridden({}, command.overrides);
    for (const std::filesystem::path& output : command.outputs) {
        const auto postponed = postpone_signals();
        check_output(output, options);
    }
    Image image = read_image(command.input);
    find_denoise_input(image, command.input.string());

    if (command.overrides.settings.values().denoiser == Denoiser::oidn) {
        denoise_with_oidn(image);
    } else {
        Renderer{command.renderer}.denoise(image, command.overrides.settings.values().denoise_debug);
    }

    const auto postponed = postpone_signals();
    for (const std::filesystem::path& output : command.outputs) {
        write_image(output, image, options);
        log.print(LogLevel::notice, "Wrote {}", output.string());
    }
    console.exit(0);
}

} // namespace

void add_denoise(const Command& program) {
    const Command command = program.add("denoise", "Denoise a rendered image");
    DenoiseCommand& denoise = command.runs<DenoiseCommand>(run);
    command
        .argument("IMAGE", "An EXR rendered with --aov denoise", [&](Text text) { denoise.input = parse_path(text); })
        .required();
    add_output_options(command.group("Image"), denoise.outputs, denoise.overrides).required();
    add_denoiser_options(command.group("Denoising"), denoise.overrides.settings);
    add_device_options(command.group("Devices"), denoise.renderer);
    command.add_log_options("Reports");
    command.footer("Examples:\n"
                   "  angara render room.gltf --aov denoise -o noisy.exr\n"
                   "  angara denoise noisy.exr -o clean.exr -o clean.png");
}

} // namespace angara::cli
