#include "dataset/choices.h"

#include <tuple>

#include <fmt/ranges.h>

#include "angara/fields.h"
#include "base/fields.h"
#include "image/output_fields.h"

namespace angara::engine {
namespace {

auto listed(const vec3& color) { return std::tuple{color.r, color.g, color.b}; }
int listed(const std::optional<Denoiser>& choice) { return choice ? static_cast<int>(*choice) : -1; }

/// The settings that `describe_first_settings` or a view's own fingerprint covers, and the crop, which a data set never
/// has. This list never grows.
constexpr std::array<std::string_view, 15> first_settings{
    "size",   "crop",        "seed", "spp",        "time_limit",  "noise_threshold", "max_bounces",  "clamp",
    "filter", "transparent", "aovs", "depth_miss", "ao_distance", "denoiser",        "denoise_debug"};

constexpr std::array<std::string_view, 7> first_output_options{"exposure",    "tonemap", "background", "half",
                                                               "compression", "quality", "backdrop"};

/// Stored data sets hold a digest of this text, so it is frozen.
std::string describe_first_settings(const RenderSettings& settings, const OutputOptions& output) {
    return fmt::format("{}", std::tuple{settings.samples, settings.time_limit.value_or(0),
                                        settings.noise_threshold.value_or(0), settings.max_bounces,
                                        settings.clamp.value_or(0), static_cast<int>(settings.filter),
                                        settings.transparent, settings.aovs, settings.depth_miss, settings.ao_distance,
                                        listed(settings.denoiser), settings.denoise_debug, output.exposure,
                                        static_cast<int>(output.tonemap), listed(output.background.value_or(vec3{-1})),
                                        output.half, output.compression, output.quality, listed(output.backdrop)});
}

/// Lists only what is not at its default, so that a new setting leaves the digests of stored data sets as they are.
std::string describe_later_settings(const RenderSettings& settings, const OutputOptions& output) {
    std::string text;
    for (const Field<RenderSettings>& field : setting_fields) {
        if (!field.changes_pixels() || std::ranges::count(first_settings, field.name) > 0) continue;
        if (const FieldValue value = field.get(settings); value != field.default_value())
            text += fmt::format(" {}={}", field.flag_name(), field_text(field, value));
    }
    for (const Field<OutputOptions>& field : output_fields) {
        const FieldValue value = field.get(output);
        if (std::ranges::count(first_output_options, field.name) > 0 || value == field.default_value()) continue;
        text += " " + field.flag_name() + (value == FieldValue{true} ? "" : "=" + field_text(field, value));
    }
    return text;
}

} // namespace

std::string describe_choices(const RenderSettings& settings, const OutputOptions& output, std::string_view options) {
    return fmt::format("{} {}{}", describe_first_settings(settings, output), options,
                       describe_later_settings(settings, output));
}

} // namespace angara::engine
