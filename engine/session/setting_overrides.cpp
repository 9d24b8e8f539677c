#include "angara/setting_overrides.h"

#include "angara/fields.h"
#include "render/check_settings.h"

namespace angara {
namespace {

constexpr int adaptive_samples = 4096;

/// A list of names adds to the one that is there; any other value replaces it.
void override_field(const Field<RenderSettings>& field, RenderSettings& settings, FieldValue value) {
    if (auto* names = std::get_if<std::vector<std::string>>(&value)) {
        const auto earlier = std::get<std::vector<std::string>>(field.get(settings));
        names->insert(names->begin(), earlier.begin(), earlier.end());
    }
    field.set(settings, value);
}

} // namespace

SettingOverrides& SettingOverrides::set(std::string_view name, const FieldValue& value) {
    const Field<RenderSettings>& field = find_field(setting_fields, name);
    engine::check_setting(field, value);
    override_field(field, values_, value);
    if (!has(name)) given_.push_back(field.name);
    if (values_.denoise_debug && !has("denoiser")) set("denoiser", "regression");
    return *this;
}

bool SettingOverrides::has(std::string_view name) const {
    return std::ranges::count(given_, find_field(setting_fields, name).name) > 0;
}

RenderSettings SettingOverrides::applied_to(RenderSettings settings) const {
    if (values_.noise_threshold) settings.samples = std::max(settings.samples, adaptive_samples);
    if (values_.time_limit) settings.samples = RenderSettings::max_samples;
    for (const std::string_view name : given_) {
        const Field<RenderSettings>& field = find_field(setting_fields, name);
        override_field(field, settings, field.get(values_));
    }
    return settings;
}

} // namespace angara
