#include "common/settings_options.h"

#include "base/text.h"
#include "common/values.h"
#include "film/aovs.h"

namespace angara::cli {
namespace {

void use_a_denoiser(engine::Overrides& set) { set.denoiser = set.denoiser.value_or(Denoiser::regression); }

} // namespace

void add_frame_options(const Group& group, engine::Overrides& set) {
    group.value("--size", "WxH", "In pixels (720 high, with the camera's aspect)",
                [&](Text text) { set.size = parse_size(text); });
    group.value("--crop", "X,Y,W,H", "Render only this part, counted from the top left",
                [&](Text text) { set.crop = parse_window(text); });
    group.flag("--transparent", "Hide the sky, leaving alpha 0", [&] { set.transparent = true; });
}

void add_denoiser_options(const Group& group, engine::Overrides& set) {
    group.value("--denoiser", "regression|oidn", "Angara's own, or Open Image Denoise (the first)", [&](Text text) {
        set.denoiser = parse_choice<Denoiser>(text, {{"regression", Denoiser::regression}, {"oidn", Denoiser::oidn}});
    });
    group.flag("--denoise-debug", "Add the regression's features and bandwidths to EXR", [&] {
        use_a_denoiser(set);
        set.denoise_debug = true;
    });
}

void add_sampling_options(const Group& group, engine::Overrides& set) {
    group.value("--spp", "N", "Samples for each pixel (128)",
                [&](Text text) { set.samples = parse_integer(text, 1, RenderSettings::max_samples); });
    group.value("--time-limit", "SECONDS", "Stop sampling after this long, or at --spp if given",
                [&](Text text) { set.time_limit = parse_positive(text); });
    group.value("--noise-threshold", "T", "Stop each pixel at this relative noise, such as 0.01",
                [&](Text text) { set.noise_threshold = parse_positive(text); });
    group.value("--seed", "N", "Another seed gives other noise (0)",
                [&](Text text) { set.seed = parse_integer(text, 0, UINT32_MAX); });
    group.value("--max-bounces", "N", "0 is direct light only (12)",
                [&](Text text) { set.max_bounces = parse_integer(text, 0, RenderSettings::max_bounce_limit); });
    group.value("--clamp", "VALUE", "Limit each sample, trading light for less noise",
                [&](Text text) { set.clamp = parse_positive(text); });
    group.value("--clamp-indirect", "VALUE", "The same, for light that has bounced more than once",
                [&](Text text) { set.clamp_indirect = parse_positive(text); });
    group.value("--filter-glossy", "VALUE", "Blur caustics, trading sharpness for less noise; 1 is usual (0)",
                [&](Text text) { set.filter_glossy = parse_not_negative(text); });
    group.value("--filter", "box|gaussian|blackman-harris", "Of the pixels (the last)", [&](Text text) {
        set.filter = parse_choice<PixelFilter>(text, {{"box", PixelFilter::box},
                                                      {"gaussian", PixelFilter::gaussian},
                                                      {"blackman-harris", PixelFilter::blackman_harris}});
    });
}

void add_denoising_options(const Group& group, engine::Overrides& set) {
    group.flag("--denoise", "Remove the noise; EXR keeps noisy.R ...", [&] { use_a_denoiser(set); });
    add_denoiser_options(group, set);
}

void add_aov_options(const Group& group, engine::Overrides& set) {
    group.value("--aov", "NAME,...|all", "More layers: depth, normal, albedo, object-id ...", [&](Text text) {
        for (const Text name : engine::split(text, ','))
            engine::check_aov_name(set.aovs.emplace_back(engine::trimmed(name)));
    });
    group.value("--depth-miss", "VALUE|inf", "The depth where a pixel shows nothing (0)", [&](Text text) {
        set.depth_miss = text == "inf" ? std::numeric_limits<double>::infinity() : parse_number(text);
    });
    group.value("--ao-distance", "METRES", "The reach of the AOV ao (1)",
                [&](Text text) { set.ao_distance = parse_positive(text); });
}

} // namespace angara::cli
