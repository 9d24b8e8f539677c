#include "dataset/choices.h"

#include <tuple>

#include <fmt/ranges.h>

namespace angara::engine {
namespace {

auto listed(const vec3& color) { return std::tuple{color.r, color.g, color.b}; }
int listed(const std::optional<Denoiser>& choice) { return choice ? static_cast<int>(*choice) : -1; }

std::string describe_settings(const RenderSettings& settings, const OutputOptions& output) {
    return fmt::format("{}", std::tuple{settings.samples, settings.time_limit.value_or(0),
                                        settings.noise_threshold.value_or(0), settings.max_bounces,
                                        settings.clamp.value_or(0), static_cast<int>(settings.filter),
                                        settings.transparent, settings.aovs, settings.depth_miss, settings.ao_distance,
                                        listed(settings.denoiser), settings.denoise_debug, output.exposure,
                                        static_cast<int>(output.tonemap), listed(output.background.value_or(vec3{-1})),
                                        output.half, output.compression, output.quality, listed(output.backdrop)});
}

/// Stored data sets hold a digest of the descriptions, so a later setting is listed only where it is used.
std::string describe_later_settings(const RenderSettings& settings, const OutputOptions& output) {
    std::string text;
    if (settings.clamp_indirect) text += fmt::format(" clamp-indirect={}", *settings.clamp_indirect);
    if (settings.filter_glossy) text += fmt::format(" filter-glossy={}", *settings.filter_glossy);
    if (output.transparent_glass) text += " transparent-glass";
    if (output.shadow_strength != 1) text += fmt::format(" shadow-strength={}", output.shadow_strength);
    return text;
}

} // namespace

std::string describe_choices(const RenderSettings& settings, const OutputOptions& output, std::string_view options) {
    return fmt::format("{} {}{}", describe_settings(settings, output), options,
                       describe_later_settings(settings, output));
}

} // namespace angara::engine
