#include "base/error.h"
#include "commands.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "image/decode.h"
#include "signals.h"

namespace angara::cli {

void run(DenoiseCommand command, Console& console) {
    using namespace engine;
    const Log log = command.renderer.log = console.log();
    const OutputOptions options = overridden({}, command.overrides);
    for (const std::filesystem::path& output : command.outputs) {
        const auto postponed = postpone_signals();
        check_output(output, options);
    }
    Image image = read_image(command.input);
    find_denoise_input(image, command.input.string());

    if (command.overrides.denoiser == Denoiser::oidn) {
        denoise_with_oidn(image);
    } else {
        Renderer{command.renderer}.denoise(image, command.overrides.denoise_debug);
    }

    const auto postponed = postpone_signals();
    for (const std::filesystem::path& output : command.outputs) {
        write_image(output, image, options);
        log.print(LogLevel::notice, "Wrote {}", output.string());
    }
    console.exit(0);
}

} // namespace angara::cli
