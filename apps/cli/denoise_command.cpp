#include "angara/denoise.h"
#include "angara/job.h"
#include "cli/commands.h"
#include "common/options.h"
#include "common/signals.h"
#include "common/values.h"

namespace angara::cli {
namespace {

struct DenoiseCommand {
    std::filesystem::path input;
    SaveOptions look;
    SettingOverrides settings;
    RendererOptions renderer;
    std::vector<std::filesystem::path> outputs;
};

void run(DenoiseCommand& command, Console& console) {
    console.attach(command.renderer);
    check_distinct_files({command.input}, command.outputs);
    for (const std::filesystem::path& output : command.outputs) {
        const auto postponed = postpone_signals();
        check_image_path(output, command.look);
    }
    warn_of_unused_options(command.look, command.outputs, console.log());
    const RenderSettings& settings = command.settings.values();
    const Image image = denoised(Image::load(command.input), {settings.denoiser.value_or(Denoiser::regression),
                                                              settings.denoise_debug, command.renderer});

    const auto postponed = postpone_signals();
    std::exception_ptr failure;
    for (const std::filesystem::path& output : command.outputs) {
        try {
            image.save(output, command.look);
            console.report(LogLevel::notice, "Wrote " + output.string());
        } catch (const Error& error) {
            if (failure) console.report(LogLevel::warning, error.what());
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
    console.exit(0);
}

} // namespace

void add_denoise(const Command& program) {
    const Command command = program.add("denoise", "Denoise a rendered image");
    DenoiseCommand& denoise = command.runs<DenoiseCommand>(run);
    command
        .argument("IMAGE", "An EXR rendered with --aov denoise", [&](Text text) { denoise.input = parse_path(text); })
        .required();
    add_output_options(command.group("Image"), denoise.outputs, denoise.look).required();
    add_denoiser_options(command.group("Denoising"), denoise.settings);
    add_device_options(command.group("Devices"), denoise.renderer);
    command.add_log_options("Reports");
    command.footer("Examples:\n"
                   "  angara render room.gltf --aov denoise -o noisy.exr\n"
                   "  angara denoise noisy.exr -o clean.exr -o clean.png");
}

} // namespace angara::cli
