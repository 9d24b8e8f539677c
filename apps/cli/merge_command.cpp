#include "base/error.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/render_files.h"
#include "common/options.h"
#include "common/signals.h"
#include "common/values.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "film/checkpoint_file.h"
#include "image/composite.h"
#include "session/report.h"

namespace angara::cli {
namespace {

namespace fs = std::filesystem;
using namespace engine;

struct MergeCommand {
    std::vector<fs::path> parts, outputs;
    std::optional<fs::path> checkpoint;
    Overrides overrides;
    RendererOptions renderer;
};

void check_files(const MergeCommand& command) {
    if (command.outputs.empty() && !command.checkpoint)
        fail(ErrorKind::input, "--output is required, unless there is a --checkpoint; see `angara merge --help`");
    std::vector<fs::path> others = command.parts;
    if (command.checkpoint) others.push_back(*command.checkpoint);
    const auto postponed = postpone_signals();
    for (const fs::path& output : command.outputs) {
        check_output(output, overridden({}, command.overrides));
        for (const fs::path& other : others) {
            if (std::error_code error; output == other || fs::equivalent(output, other, error))
                fail(ErrorKind::input, "{} is named twice and would be overwritten", output.string());
        }
    }
    if (command.checkpoint) check_writable(*command.checkpoint);
}

/// Asking for alpha takes away the parts' background.
OutputOptions chosen_look(OutputOptions recorded, const Overrides& overrides) {
    if (overrides.settings.values().transparent || overrides.transparent_glass) recorded.background.reset();
    if (overrides.settings.values().transparent) recorded.transparent_glass = false;
    return overridden(std::move(recorded), overrides);
}

void check_transparency(const FilmRecord& record, const MergeCommand& command, const OutputOptions& look,
                        bool has_lost_see_through) {
    const Log& log = command.renderer.log;
    const Overrides& asked = command.overrides;
    if (!record.settings.transparent) {
        if (asked.background || asked.settings.values().transparent || asked.transparent_glass)
            log.warn("the parts show the sky, which hides the background; render them with --transparent");
        return;
    }
    if (!shows_through_glass(command.outputs, look)) return;
    if (has_lost_see_through) {
        fail(ErrorKind::input,
             "some parts have samples of an earlier picture revision, which cannot show the background through glass; "
             "merge with --transparent, which keeps the glass opaque, or leave those parts out");
    }
    // Revision 0 does not say whether there is glass.
    if (record.traits.lacks_see_through || (record.revision.number == 0 && look.transparent_glass))
        log.warn("the parts have samples of an earlier picture revision, so any glass stays opaque");
}

Image finished_image(const Checkpoint& sum, const MergeCommand& command) {
    const FilmRecord& record = sum.record;
    const std::optional<Denoiser> denoiser = command.overrides.settings.values().denoiser;
    if (denoiser && std::ranges::count(record.settings.aovs, "denoise") == 0)
        fail(ErrorKind::input, "the parts lack what denoising needs; render them with --denoise or --aov denoise");

    RenderResult result{.image = image_of(sum, denoiser || command.overrides.background),
                        .samples_per_pixel = static_cast<int>(sum.film.sample_range().second),
                        .earlier_devices = {record.devices.begin(), record.devices.end()}};
    stamp_header(result, record.settings);
    if (denoiser == Denoiser::oidn) denoise_with_oidn(result.image);
    if (denoiser == Denoiser::regression)
        Renderer{command.renderer}.denoise(result.image, command.overrides.settings.values().denoise_debug);
    if (!record.keeps_guides) remove_guides(result.image);
    return std::move(result.image);
}

void run(MergeCommand& command, Console& console) {
    const Log log = command.renderer.log = console.log();
    check_files(command);
    CheckpointSum parts{log};
    for (const fs::path& part : command.parts)
        parts.add(decode_checkpoint(read_file(part), part.string()), part.string());
    const Checkpoint sum = parts.finish();
    const OutputOptions look = chosen_look(sum.record.output, command.overrides);
    check_transparency(sum.record, command, look, parts.has_lost_see_through());
    const Image image = command.outputs.empty() ? Image{} : finished_image(sum, command);

    const auto postponed = postpone_signals();
    write_images(command.outputs, image, look, log);
    if (command.checkpoint) {
        write_file_atomically(*command.checkpoint, encode_checkpoint(sum.record, sum.film, sum.goals, true));
        log.print(LogLevel::notice, "Wrote {}", command.checkpoint->string());
    }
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
    add_output_options(command.group("Image"), merge.outputs, merge.overrides);
    add_setting_option(command.group("Image"), "transparent", merge.overrides.settings,
                       "Drop the parts' background, and keep glass opaque in alpha");
    command.group("Image").value("--checkpoint", "FILE", "Write the sum as a checkpoint",
                                 [&](Text text) { merge.checkpoint = parse_path(text); });
    add_denoising_options(command.group("Denoising"), merge.overrides.settings);
    add_device_options(command.group("Devices"), merge.renderer);
    command.add_log_options("Reports");
    command.footer("Examples:\n"
                   "  angara render room.gltf --spp 512 --denoise --sample-range 0:255 --checkpoint a.film\n"
                   "  angara render room.gltf --spp 512 --denoise --sample-range 256:511 --checkpoint b.film\n"
                   "  angara merge a.film b.film --denoise -o room.exr");
}

} // namespace angara::cli
