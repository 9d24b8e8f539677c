#include "film/checkpoint.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "angara/fields.h"
#include "base/error.h"
#include "base/fields.h"
#include "film/header.h"
#include "film/reshape.h"
#include "film/resolve.h"
#include "shared/planes.h"

namespace angara::engine {
namespace {

/// For a flag whose value in a checkpoint is not always what was typed.
std::string_view remark_on(const FieldInfo& field) {
    if (field.name == "seed") return " (with the frame's share)";
    return field.name == "aovs" ? " (which --denoise adds to)" : "";
}

/// The settings that two films must share, by their flags.
std::vector<std::pair<std::string, std::string>> decisive_settings(RenderSettings settings) {
    settings.crop = settings.crop.value_or(Window{0, 0, settings.width, settings.height});
    std::erase(settings.aovs, "shadow");
    std::ranges::sort(settings.aovs);
    std::vector<std::pair<std::string, std::string>> texts;
    for (const Field<RenderSettings>& field : setting_fields) {
        if (field.effect != FieldEffect::samples) continue;
        texts.emplace_back(fmt::format("--{}{}", field.flag_name(), remark_on(field)),
                           field_text(field, field.get(settings)));
    }
    return texts;
}

std::optional<SampleRange> overlap(SampleRange a, SampleRange b) {
    const SampleRange both{std::max(a.first, b.first), std::min(a.end, b.end)};
    return both.first < both.end ? std::optional{both} : std::nullopt;
}

std::string text_of(SampleRange range) { return fmt::format("{}:{}", range.first, range.end - 1); }

/// Those of the samples in `all` that some pixel lacks.
void warn_of_gaps(std::vector<SampleRange> held, SampleRange all, const Log& log) {
    std::ranges::sort(held, {}, &SampleRange::first);
    held.push_back({all.end, all.end});
    std::vector<std::string> gaps;
    for (const SampleRange range : held) {
        if (all.first < range.first) gaps.push_back(text_of(SampleRange{all.first, range.first}));
        all.first = std::max(all.first, range.end);
    }
    if (!gaps.empty())
        log.warn("there is a gap: the samples {} are missing, so the image is noisier", fmt::join(gaps, ", "));
}

/// What all pixels have.
std::vector<SampleRange> complete_ranges(const Film& film) {
    std::vector<SampleRange> ranges;
    for (const SampleRun& run : film.runs()) {
        if (const std::uint32_t least = run.range().first) ranges.push_back({run.first, run.first + least});
    }
    return ranges;
}

bool has_see_through(const FilmRecord& record) { return AovPlan{record.traits, record.settings}.has_see_through(); }

/// The later record knows what has changed its picture.
void check_unchanged(const FilmRecord& earlier, std::string_view earlier_name, const FilmRecord& later,
                     std::string_view later_name) {
    const std::string changes = later.revision.changes_since(earlier.revision.number);
    if (changes.empty()) return;
    fail(ErrorKind::input,
         "{} has picture revision {} and {} has {}, and between them this picture has changed: {}. Their samples "
         "cannot be added; `angara merge` still makes an image of the checkpoints of either revision",
         earlier_name, earlier.revision.number, later_name, later.revision.number, changes);
}

} // namespace

FilmRecord record_of(const CompiledScene& scene, SceneDigests digests, const RenderSettings& settings) {
    FilmRecord record{std::move(digests), settings, std::ranges::count(settings.aovs, "denoise") > 0,
                      film_traits(scene)};
    const AovPlan plan{record.traits, settings};
    const std::vector<std::string> names = aov_names();
    record.settings.denoiser.reset();
    record.settings.aovs.clear();
    for (std::size_t aov = 0; aov < names.size(); ++aov) {
        if (plan.wants(aov)) record.settings.aovs.push_back(names[aov]);
    }
    if (std::ranges::count(settings.aovs, "shadow") > 0) record.settings.aovs.emplace_back("shadow");
    record.plane_rays = {static_cast<std::uint32_t>(std::min(settings.samples, MANY_RAYS)), plan.guide_rays};

    Image header{settings.width, settings.height};
    describe_scene(header, scene, plan, {});
    record.attributes = std::move(header.attributes);
    return record;
}

std::string settings_text(const RenderSettings& settings) { return fmt::format("{}", decisive_settings(settings)); }

void check_same_frame(const FilmRecord& first, std::string_view first_name, const FilmRecord& second,
                      std::string_view second_name, const Log& log) {
    // First, since the size also decides how a scene is framed.
    RenderSettings compared = second.settings;
    // Revision 0 had no choice of sampler, and its samples go with either.
    if (first.revision.number == 0 || second.revision.number == 0) compared.sampler = first.settings.sampler;
    const auto ours = decisive_settings(first.settings), theirs = decisive_settings(compared);
    if (const auto [a, b] = std::ranges::mismatch(ours, theirs); a != ours.end()) {
        fail(ErrorKind::input, "{} has other settings than {}: {} is {}, not {}", second_name, first_name, b->first,
             b->second, a->second);
    }
    bool is_same_scene = first.scene.agree_with(second.scene);
    if (!is_same_scene && first.scene.source == second.scene.source) {
        // Revision 0 did not record how the files were read.
        is_same_scene = first.revision.number == 0 || second.revision.number == 0;
        if (!is_same_scene) {
            fail(ErrorKind::input,
                 "{} is of another scene than {}: the files are the same, but a texture could be read for only one of "
                 "them, or a link led elsewhere",
                 second_name, first_name);
        }
        log.warn(
            "of {} and {}, the older does not say which textures it lacks and where links led; they count as the same",
            first_name, second_name);
    }
    if (is_same_scene) {
        check_unchanged(first, first_name, second, second_name);
        check_unchanged(second, second_name, first, first_name);
    }
    if (!is_same_scene || first.traits.has_catcher != second.traits.has_catcher ||
        first.traits.light_groups != second.traits.light_groups) {
        fail(ErrorKind::input, "{} is of another scene than {}: the files, the camera, the sky or the frame differ",
             second_name, first_name);
    }
    if (first.builds != second.builds) {
        log.warn("{} is from another build of Angara ({}) than {} ({}), so the bits may differ from a single render's",
                 second_name, fmt::join(second.builds, ", "), first_name, fmt::join(first.builds, ", "));
    }
}

void resume_film(Film& film, FilmRecord& record, Checkpoint earlier, std::string_view name, SampleRange wanted,
                 const Log& log) {
    check_same_frame(record, "this render", earlier.record, name, log);
    if (std::cmp_greater(earlier.film.sample_range().second, record.settings.samples)) {
        // The samples stay, and so must the planes that suit them.
        record.settings.samples = std::max(record.settings.samples, earlier.record.settings.samples);
        if (!earlier.film.planes().empty()) record.plane_rays = std::max(record.plane_rays, earlier.record.plane_rays);
    }
    if (earlier.record.plane_rays == record.plane_rays) film.set_planes(earlier.film.take_planes());
    if (has_see_through(record) && !has_see_through(earlier.record)) record.traits.lacks_see_through = true;
    film.add(with_channels(std::move(earlier.film), film.channels()));
    film.open_run_at(wanted.first);
    if (film.runs().size() == 1) return;

    SampleRange all = wanted;
    for (const SampleRun& run : std::span{film.runs()}.first(film.runs().size() - 1)) {
        if (const auto both = overlap({run.first, run.end()}, wanted)) {
            fail(ErrorKind::input,
                 "the samples overlap: {} holds {} of the {} that are asked for; choose others with --sample-range",
                 name, text_of(*both), text_of(wanted));
        }
        all = {std::min(all.first, run.first), std::max(all.end, run.end())};
    }
    std::vector<SampleRange> held = complete_ranges(film);
    held.push_back(wanted);
    warn_of_gaps(std::move(held), all, log);
}

void CheckpointSum::match_layers(Checkpoint& part) {
    FilmRecord& record = sum_.value().record;
    if (has_see_through(record) != has_see_through(part.record)) has_lost_see_through_ = true;
    record.traits.has_clear_glass |= part.record.traits.has_clear_glass;
    record.traits.lacks_see_through |= part.record.traits.lacks_see_through || has_lost_see_through_;
    // Parts of other builds may differ in range. The widest holds them all.
    const auto range = [](const FilmTraits& traits) { return std::pair{-traits.scale, traits.finer_levels}; };
    if (range(part.record.traits) > range(record.traits)) {
        record.traits.scale = part.record.traits.scale;
        record.traits.finer_levels = part.record.traits.finer_levels;
    }
    const AovPlan plan{record.traits, record.settings};
    for (Film* film : {&sum_->film, &part.film}) *film = with_channels(std::move(*film), plan.sums);
}

void CheckpointSum::add(Checkpoint part, const std::string& name) {
    if (sum_) check_same_frame(sum_->record, first_name_, part.record, name, log_);
    std::uint32_t lowest = UINT32_MAX;
    for (const SampleRun& run : part.film.runs()) {
        const SampleRange range{run.first, run.end()};
        for (const auto& [other, holder] : held_) {
            if (const auto both = overlap(range, other))
                fail(ErrorKind::input, "the samples overlap: {} and {} both hold {}", holder, name, text_of(*both));
        }
        held_.emplace_back(range, name);
        if (range.first < range.end) lowest = std::min(lowest, run.first);
    }
    // A time limit alone sets no number.
    if (const RenderSettings& asked = part.record.settings;
        !asked.time_limit || asked.samples < RenderSettings::max_samples)
        planned_ = std::max(planned_, static_cast<std::uint32_t>(asked.samples));
    if (!sum_) {
        sum_ = std::move(part);
        first_name_ = name;
        lowest_sample_ = lowest;
        return;
    }

    // Where the parts differ, what they are decides between them, and not which came first.
    FilmRecord& record = sum_->record;
    const bool is_lowest = lowest < lowest_sample_;
    const auto worth = [](const Checkpoint& checkpoint, bool breaks_tie) {
        return std::tuple{!checkpoint.film.planes().empty(), checkpoint.record.plane_rays, breaks_tie};
    };
    if (worth(part, is_lowest) > worth(*sum_, !is_lowest)) {
        sum_->film.set_planes(part.film.take_planes());
        record.plane_rays = part.record.plane_rays;
    }
    if (is_lowest) record.output = part.record.output;
    lowest_sample_ = std::min(lowest_sample_, lowest);
    record.settings.samples = std::max(record.settings.samples, part.record.settings.samples);
    if (part.record.settings.aovs.size() > record.settings.aovs.size())
        record.settings.aovs = part.record.settings.aovs;
    record.keeps_guides = record.keeps_guides || part.record.keeps_guides;
    record.builds.merge(part.record.builds);
    record.devices.merge(part.record.devices);
    if (part.record.revision.number > record.revision.number) {
        record.revision = part.record.revision;
        record.scene = part.record.scene;
    }
    match_layers(part);
    sum_->film.add(std::move(part.film));
}

Checkpoint CheckpointSum::finish() {
    Checkpoint sum = std::move(sum_.value());
    const FilmRecord& record = sum.record;
    sum.film.open_run_at(0);
    if (record.devices.size() > 1) {
        log_.warn("the parts are from more than one device model ({}), so the bits may differ from a single render's",
                  fmt::join(record.devices, ", "));
    }
    // With a threshold, pixels are meant to differ.
    if (record.settings.noise_threshold) return sum;
    std::uint32_t end = planned_;
    for (const auto& [range, name] : held_) end = std::max(end, range.end);
    warn_of_gaps(complete_ranges(sum.film), {0, end}, log_);
    return sum;
}

Image image_of(const Checkpoint& checkpoint, bool needs_shadow) {
    const FilmRecord& record = checkpoint.record;
    AovPlan plan{record.traits, record.settings};
    plan.shadow_apart = record.traits.has_catcher &&
                        (needs_shadow || record.keeps_guides || std::ranges::count(record.settings.aovs, "shadow") > 0);
    if (checkpoint.film.planes().size() != plan.planes.size())
        fail(ErrorKind::input, "every part was stopped before its AOVs were traced; finish one with --resume");
    Image image = resolve(checkpoint.film, plan, checkpoint.film.planes());
    image.attributes = record.attributes;
    return image;
}

} // namespace angara::engine
