#include "common/settings_options.h"

#include <fmt/ranges.h>

#include "angara/fields.h"
#include "common/values.h"

namespace angara::cli {
namespace {

std::string placeholder_of(const FieldInfo& field) {
    if (!field.flag.placeholder.empty()) return std::string{field.flag.placeholder};
    if (field.unit == FieldUnit::metres) return "METRES";
    if (field.unit == FieldUnit::seconds) return "SECONDS";
    if (field.unit == FieldUnit::bytes) return "BYTES";
    if (field.unit == FieldUnit::degrees) return "DEGREES";
    switch (field.type.kind) {
    case FieldKind::integer: return "N";
    case FieldKind::choice: return fmt::format("{}", fmt::join(field.choices, "|"));
    case FieldKind::size: return "WxH";
    case FieldKind::window: return "X,Y,W,H";
    default: return "VALUE";
    }
}

/// Ends with the default, where that is a number.
std::string help_of(const Field<RenderSettings>& field) {
    const FieldValue usual = field.default_value();
    const auto* number = std::get_if<double>(&usual);
    return number != nullptr ? fmt::format("{} ({:.7g})", field.help, *number) : std::string{field.help};
}

/// `SettingOverrides` checks the rest of the range.
FieldValue parse_real(const FieldInfo& field, Text text) {
    const FieldRange& range = field.range;
    if (range.allows_infinity() && text == "inf") return range.high;
    if (range.low != 0) return parse_number(text);
    if (range.excludes_low && !field.flag.zero_is_off) return parse_positive(text);
    const double number = parse_not_negative(text);
    return field.flag.zero_is_off && static_cast<float>(number) == 0 ? FieldValue{} : number;
}

std::vector<std::string> parse_names(Text text) {
    std::vector<std::string> names;
    for (const Text name : split(text, ',')) names.emplace_back(trimmed(name));
    return names;
}

FieldValue parse_value(const FieldInfo& field, Text text) {
    if (field.unit == FieldUnit::bytes) return static_cast<double>(parse_bytes(text));
    switch (field.type.kind) {
    case FieldKind::integer:
        return static_cast<double>(parse_integer(text, static_cast<std::int64_t>(field.range.low),
                                                 static_cast<std::int64_t>(field.range.high)));
    case FieldKind::number: return parse_real(field, text);
    case FieldKind::choice:
        if (std::ranges::count(field.choices, text) == 0)
            throw Error(ErrorKind::input, fmt::format("expected one of {}", fmt::join(field.choices, ", ")));
        return std::string{text};
    case FieldKind::names: return parse_names(text);
    case FieldKind::size: {
        const auto size = parse_size(text);
        return detail::list_of(size.x, size.y);
    }
    case FieldKind::window: return detail::to_value(parse_window(text), field);
    default: return std::string{text};
    }
}

void add_group(const Group& group, FieldGroup which, SettingOverrides& set) {
    for (const FieldInfo& field : setting_fields) {
        if (field.group == which) add_setting_option(group, field.name, set);
    }
}

} // namespace

Option add_setting_option(const Group& group, std::string_view name, SettingOverrides& set, const char* help) {
    const Field<RenderSettings>& field = find_field(setting_fields, name);
    const std::string flag = "--" + field.flag_name(), line = help != nullptr ? help : help_of(field);
    if (field.type.kind == FieldKind::flag) return group.flag(flag, line.c_str(), [&] { set.set(field.name, true); });
    return group.value(flag, placeholder_of(field).c_str(), line.c_str(),
                       [&](Text text) { set.set(field.name, parse_value(field, text)); });
}

void add_frame_options(const Group& group, SettingOverrides& set) { add_group(group, FieldGroup::frame, set); }
void add_sampling_options(const Group& group, SettingOverrides& set) { add_group(group, FieldGroup::sampling, set); }
void add_aov_options(const Group& group, SettingOverrides& set) { add_group(group, FieldGroup::aovs, set); }
void add_denoiser_options(const Group& group, SettingOverrides& set) { add_group(group, FieldGroup::denoising, set); }

void add_denoising_options(const Group& group, SettingOverrides& set) {
    group.flag("--denoise", "Remove the noise; EXR keeps noisy.R ...", [&] {
        if (!set.has("denoiser")) set.set("denoiser", "regression");
    });
    add_denoiser_options(group, set);
}

} // namespace angara::cli
