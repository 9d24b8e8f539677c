// Adds up checkpoints to an image.

#include "angara/batch.h"
#include "base/file.h"
#include "base/file_claims.h"
#include "base/file_probe.h"
#include "base/first_error.h"
#include "denoise/channels.h"
#include "denoise/oidn.h"
#include "film/checkpoint_file.h"
#include "image/composite.h"
#include "image/ocio.h"
#include "library/image_state.h"
#include "library/options.h"
#include "session/checkpoint_access.h"
#include "session/frame_writer.h"
#include "session/report.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

FileClaims check_files(const std::vector<fs::path>& parts, const MergeOptions& options) {
    if (parts.empty()) fail(ErrorKind::input, "there are no checkpoints to merge");
    if (options.denoiser) detail::checked_enum<int>("denoiser", *options.denoiser, Denoiser::oidn);
    FileClaims claims{parts};
    const ExitHold hold = options.exit_guard.hold();
    for (const fs::path& output : options.outputs) {
        claims.add_output(output);
        check_output(output, detail::overridden({}, options.look));
    }
    if (options.checkpoint) {
        // It may replace a part, since it holds all of that part's samples.
        const auto is_sum = [&](const fs::path& part) {
            return resolved_path(part) == resolved_path(*options.checkpoint);
        };
        if (std::ranges::none_of(parts, is_sum)) claims.add_output(*options.checkpoint);
        check_writable(*options.checkpoint);
    }
    if (options.denoiser == Denoiser::oidn) check_oidn();
    return claims;
}

void check_aov_files(FileClaims& claims, const MergeOptions& options, const FilmRecord& record) {
    const AovPlan plan{record.traits, record.settings};
    const ExitHold hold = options.exit_guard.hold();
    for (const fs::path& output : options.outputs) {
        for (const fs::path& file : aov_files(output, plan.views)) {
            claims.add_output(file);
            check_writable(file);
        }
    }
}

/// Asking for alpha takes away the parts' background.
OutputOptions chosen_look(OutputOptions recorded, const MergeOptions& options) {
    if (options.transparent || options.look.transparent_glass) recorded.background.reset();
    if (options.transparent) recorded.transparent_glass = false;
    return detail::overridden(std::move(recorded), options.look);
}

/// The parts may name a config that this machine lacks.
void check_recorded_ocio(const OutputOptions& look, const MergeOptions& options) {
    const auto is_tone_mapped = [](const fs::path& output) {
        const ImageFormat format = output_format(output);
        return format != ImageFormat::exr && format != ImageFormat::pfm;
    };
    if (!uses_ocio(look) || std::ranges::none_of(options.outputs, is_tone_mapped)) return;
    if (const std::optional<Error> error = error_of([&] { check_ocio(look); }))
        fail(error->kind(), "{}. The parts were rendered with that; --ocio or --tonemap replaces it", error->what());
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

Image noisy_image(const Checkpoint& sum, const MergeOptions& options) {
    const FilmRecord& record = sum.record;
    const std::optional<Denoiser> denoiser = options.denoiser;
    if (denoiser && std::ranges::count(record.settings.aovs, "denoise") == 0)
        fail(ErrorKind::input, "the parts lack what denoising needs; render them with --denoise or --aov denoise");

    RenderResult result{.image = image_of(sum, denoiser || options.look.background),
                        .samples_per_pixel = static_cast<int>(sum.film.sample_range().second),
                        .earlier_devices = {record.devices.begin(), record.devices.end()}};
    stamp_header(result, record.settings);
    return std::move(result.image);
}

/// Where the denoiser fails, the image stays noisy and keeps its guides.
void finish_image(Image& image, const FilmRecord& record, const MergeOptions& options) {
    const std::optional<Error> error = error_of([&] {
        const RendererOptions renderer = detail::to_engine(options.renderer);
        if (options.denoiser == Denoiser::oidn) denoise_with_oidn(image, renderer.devices, renderer.log);
        if (options.denoiser == Denoiser::regression) Renderer{renderer}.denoise(image, options.denoise_debug);
    });
    if (error) throw options.outputs.empty() ? Error{*error} : noisy_picture_error(*error, options.outputs.front());
    if (!record.keeps_guides) remove_guides(image);
}

void write_sum(const fs::path& file, const Checkpoint& sum, const Log& log) {
    write_file_atomically(file, encode_checkpoint(sum.record, sum.film, sum.goals, true));
    log.print(LogLevel::notice, "Wrote {}", file.string());
}

MergeResult merge(const std::vector<fs::path>& files, const MergeOptions& options) {
    const Log log = detail::make_log(options.renderer.log, options.renderer.log_level);
    FileClaims claims = check_files(files, options);
    const std::unique_ptr<JobLock> lock = options.checkpoint ? lock_checkpoint(*options.checkpoint, log) : nullptr;
    CheckpointSum parts{log};
    for (const fs::path& part : files) parts.add(read_checkpoint(part), part.string());
    const Checkpoint sum = parts.finish();
    const OutputOptions look = chosen_look(sum.record.output, options);
    check_recorded_ocio(look, options);
    check_transparency(sum.record, options, look, parts.has_lost_see_through(), log);
    const bool wants_image = !options.outputs.empty() || !options.checkpoint;
    check_aov_files(claims, options, sum.record);
    Image image = wants_image ? noisy_image(sum, options) : Image{};
    FirstError failure{log};
    if (wants_image) failure.attempt([&] { finish_image(image, sum.record, options); });

    MergeResult result{.exit_hold = options.exit_guard.hold()};
    for (const fs::path& output : options.outputs)
        failure.attempt([&] { write_and_log_image(output, image, look, log); });
    if (options.checkpoint) failure.attempt([&] { write_sum(*options.checkpoint, sum, log); });
    failure.rethrow();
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
