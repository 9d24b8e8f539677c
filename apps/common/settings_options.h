// The flags of `RenderSettings`, made from `setting_fields`. What they set must live as long as the parser.
#pragma once

#include "angara/setting_overrides.h"
#include "common/parser.h"

namespace angara::cli {

/// The flag of one setting, for a command that has not all of its group. `help` replaces the row's.
Option add_setting_option(const Group& group, std::string_view name, SettingOverrides& set, const char* help = nullptr);

/// These add the flags of one `FieldGroup`.
void add_frame_options(const Group& group, SettingOverrides& set);
void add_sampling_options(const Group& group, SettingOverrides& set);
void add_aov_options(const Group& group, SettingOverrides& set);
void add_denoiser_options(const Group& group, SettingOverrides& set);
/// `--denoise`, and the denoiser's options.
void add_denoising_options(const Group& group, SettingOverrides& set);

} // namespace angara::cli
