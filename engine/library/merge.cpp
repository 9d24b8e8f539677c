// Adds up checkpoints to an image.

#include "angara/batch.h"
#include "base/file.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "film/checkpoint_file.h"
#include "image/composite.h"
#include "library/image_state.h"
#include "library/options.h"
#include "session/output_files.h"
#include "session/report.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

void check_files(const std::vector<fs::path>& parts, const MergeOptions& options) {
    if (parts.empty()) fail(ErrorKind::input, "there are no checkpoints to merge");
    if (options.denoiser) detail::checked_enum<int>("denoiser", *options.denoiser, Denoiser::oidn);
    std::vector<fs::path> others = parts;
    if (options.checkpoint) others.push_back(*options.checkpoint);
    const ExitHold hold = options.exit_guard.hold();
    for (const fs::path& output : options.outputs) {
        check_output(output, overridden({}, detail::with_look({}, options.look)));
        for (const fs::path& other : others) {
            if (std::error_code error; output == other || fs::equivalent(output, other, error))
                fail(ErrorKind::input, "{} is named twice and would be overwritten", output.string());
        }
    }
    if (options.checkpoint) check_writable(*options.checkpoint);
}

/// Asking for alpha takes away the parts' background.
OutputOptions chosen_look(OutputOptions recorded, const MergeOptions& options) {
    if (options.transparent || options.look.transparent_glass) recorded.background.reset();
    if (options.transparent) recorded.transparent_glass = false;
    return overridden(std::move(recorded), detail::with_look({}, options.look));
}

void check_transparency(const FilmRecord& record, const MergeOptions& options, const OutputOptions& look,
                        bool has_lost_see_through, const Log& log) {
    if (!record.settings.transparent) {
        if (options.look.background || options.transparent || options.look.transparent_glass)
            log.warn("the parts show the sky, which hides the background; render them with --transparent");
        return;
    }
    if (!shows_through_glass(options.outputs, look)) return;
    if (has_lost_see_through) {
        fail(ErrorKind::input,
             "some parts have samples of an earlier picture revision, which cannot show the background through glass; "
             "merge with --transparent, which keeps the glass opaque, or leave those parts out");
    }
    // Revision 0 does not say whether there is glass.
    if (record.traits.lacks_see_through || (record.revision.number == 0 && look.transparent_glass))
        log.warn("the parts have samples of an earlier picture revision, so any glass stays opaque");
}

Image finished_image(const Checkpoint& sum, const MergeOptions& options) {
    const FilmRecord& record = sum.record;
    const std::optional<Denoiser> denoiser = options.denoiser;
    if (denoiser && std::ranges::count(record.settings.aovs, "denoise") == 0)
        fail(ErrorKind::input, "the parts lack what denoising needs; render them with --denoise or --aov denoise");

    RenderResult result{.image = image_of(sum, denoiser || options.look.background),
                        .samples_per_pixel = static_cast<int>(sum.film.sample_range().second),
                        .earlier_devices = {record.devices.begin(), record.devices.end()}};
    stamp_header(result, record.settings);
    const RendererOptions renderer = detail::to_engine(options.renderer);
    if (denoiser == Denoiser::oidn) denoise_with_oidn(result.image, renderer.devices, renderer.log);
    if (denoiser == Denoiser::regression) Renderer{renderer}.denoise(result.image, options.denoise_debug);
    if (!record.keeps_guides) remove_guides(result.image);
    return std::move(result.image);
}

MergeResult merge(const std::vector<fs::path>& files, const MergeOptions& options) {
    const Log log = detail::make_log(options.renderer.log, options.renderer.log_level);
    check_files(files, options);
    CheckpointSum parts{log};
    for (const fs::path& part : files) parts.add(decode_checkpoint(read_file(part), part.string()), part.string());
    const Checkpoint sum = parts.finish();
    const OutputOptions look = chosen_look(sum.record.output, options);
    check_transparency(sum.record, options, look, parts.has_lost_see_through(), log);
    const bool wants_image = !options.outputs.empty() || !options.checkpoint;
    Image image = wants_image ? finished_image(sum, options) : Image{};

    MergeResult result{.exit_hold = options.exit_guard.hold()};
    write_images(options.outputs, image, look, log);
    if (options.checkpoint) {
        write_file_atomically(*options.checkpoint, encode_checkpoint(sum.record, sum.film, sum.goals, true));
        log.print(LogLevel::notice, "Wrote {}", options.checkpoint->string());
    }
    if (wants_image)
        result.image = detail::make_image(std::move(image), static_cast<int>(sum.film.sample_range().second), look);
    return result;
}

} // namespace
} // namespace angara::engine

namespace angara {

MergeResult merge_checkpoints(const std::vector<std::filesystem::path>& parts, const MergeOptions& options) {
    return detail::guarded([&] { return engine::merge(parts, options); });
}

} // namespace angara
