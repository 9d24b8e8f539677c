#pragma once

#include <string_view>
#include <vector>

#include "angara/field_types.h"
#include "angara/settings.h"

namespace angara {

/// Some settings, which win over those of a scene file. Names are those of `setting_fields`.
class SettingOverrides {
public:
    /// Replaces an earlier value, except that "aovs" add up. "denoise_debug" turns a denoiser on. Throws an input error
    /// for an unknown name or an impossible value, and then changes nothing.
    SettingOverrides& set(std::string_view name, const FieldValue& value);

    /// Whether it was set. Throws an input error for an unknown name.
    bool has(std::string_view name) const;

    /// The defaults, but for what was set.
    const RenderSettings& values() const { return values_; }

    /// AOVs are added to those of `settings`. Without "spp", a time limit alone ends the render, and a noise threshold
    /// may take 4096 samples.
    RenderSettings applied_to(RenderSettings settings) const;

private:
    RenderSettings values_;
    std::vector<std::string_view> given_;
};

} // namespace angara
