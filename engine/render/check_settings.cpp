#include "render/check_settings.h"

#include <cmath>

#include <fmt/ranges.h>

#include "angara/fields.h"
#include "base/error.h"
#include "base/fields.h"
#include "film/aovs.h"
#include "render/renderer.h"

namespace angara::engine {
namespace {

static_assert(member_count<RenderSettings>() == members_with_rows(setting_fields),
              "every member of RenderSettings needs a row in angara/fields.h");

void check_number(std::string_view noun, double value, const FieldRange& range) {
    if (range.contains(value)) return;
    if (range.allows_infinity() && std::isnan(value)) fail(ErrorKind::input, "the {} is not a number", noun);
    fail(ErrorKind::input, "the {} is {}; it must be {}", noun, value, range_text(range));
}

void check_integer(std::string_view noun, double value, const FieldRange& range) {
    check_number(noun, value, range);
    if (value != std::floor(value)) fail(ErrorKind::input, "the {} is {}; it must be a whole number", noun, value);
}

void check_crop(const std::vector<double>& crop, double width, double height) {
    check_integer("crop's left edge", crop[0], {0, width - 1});
    check_integer("crop's top edge", crop[1], {0, height - 1});
    check_integer("crop's width", crop[2], {1, width - crop[0]});
    check_integer("crop's height", crop[3], {1, height - crop[1]});
}

} // namespace

void check_setting(const FieldInfo& field, const FieldValue& value) {
    const std::string noun = field.noun_or_name();
    if (!has_kind_of(field, value))
        fail(ErrorKind::input, "the setting \"{}\" takes another kind of value", field.name);
    if (const auto* number = std::get_if<double>(&value))
        (field.type.kind == FieldKind::integer ? check_integer : check_number)(noun, *number, field.range);
    if (const auto* name = std::get_if<std::string>(&value);
        name != nullptr && field.type.kind == FieldKind::choice && std::ranges::count(field.choices, *name) == 0)
        fail(ErrorKind::input, "the {} is {}; it must be one of {}", noun, *name, fmt::join(field.choices, ", "));
    if (const auto* names = std::get_if<std::vector<std::string>>(&value); names != nullptr && field.name == "aovs")
        std::ranges::for_each(*names, check_aov_name);

    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (numbers == nullptr) return;
    if (field.type.kind == FieldKind::size) {
        check_integer("width", numbers->front(), field.range);
        check_integer("height", numbers->back(), field.range);
    } else if (field.type.kind == FieldKind::window) {
        // `validate` has the frame's size, and with it the limits to report.
        for (const double number : *numbers) check_integer("crop", number, {INT32_MIN, INT32_MAX});
    } else {
        for (const double number : *numbers) check_number(noun, number, field.range);
    }
}

void validate(const RenderSettings& settings) {
    for (const Field<RenderSettings>& field : setting_fields) {
        const FieldValue value = field.get(settings);
        check_setting(field, value);
        if (field.type.kind == FieldKind::window && settings.crop)
            check_crop(std::get<std::vector<double>>(value), settings.width, settings.height);
    }
}

} // namespace angara::engine
