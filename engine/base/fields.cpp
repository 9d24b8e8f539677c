#include "base/fields.h"

#include <cmath>

#include <fmt/ranges.h>

#include "base/error.h"

namespace angara::engine {
namespace {

void check_number(std::string_view noun, double value, const FieldRange& range) {
    if (range.contains(value)) return;
    if (range.allows_infinity() && std::isnan(value)) fail(ErrorKind::input, "the {} is not a number", noun);
    fail(ErrorKind::input, "the {} is {}; it must be {}", noun, value, range_text(range));
}

} // namespace

std::string field_text(const FieldInfo& field, const FieldValue& value) {
    const auto number_text = [&](double number) {
        if (field.type.kind == FieldKind::integer || field.type.is_double) return fmt::format("{}", number);
        return fmt::format("{}", static_cast<float>(number));
    };
    if (const auto* is_on = std::get_if<bool>(&value)) return *is_on ? "on" : "off";
    if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
    if (const auto* name = std::get_if<std::string>(&value)) return *name;

    std::vector<std::string> items;
    if (const auto* names = std::get_if<std::vector<std::string>>(&value)) items = *names;
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        for (const double number : *numbers) items.push_back(number_text(number));
    }
    return items.empty() ? "none" : fmt::format("{}", fmt::join(items, field.type.kind == FieldKind::size ? "x" : ","));
}

bool has_kind_of(const FieldInfo& field, const FieldValue& value) {
    if (std::holds_alternative<std::monostate>(value)) return field.type.is_optional;
    const auto* numbers = std::get_if<std::vector<double>>(&value);
    const std::size_t count = numbers != nullptr ? numbers->size() : 0;
    switch (field.type.kind) {
    case FieldKind::flag: return std::holds_alternative<bool>(value);
    case FieldKind::integer:
    case FieldKind::number: return std::holds_alternative<double>(value);
    case FieldKind::choice:
    case FieldKind::name: return std::holds_alternative<std::string>(value);
    case FieldKind::names: return std::holds_alternative<std::vector<std::string>>(value);
    case FieldKind::size:
    case FieldKind::pair: return count == 2;
    case FieldKind::triple: return count == 3;
    case FieldKind::window: return count == 4;
    }
    return false;
}

void check_integer(std::string_view noun, double value, const FieldRange& range) {
    check_number(noun, value, range);
    if (value != std::floor(value)) fail(ErrorKind::input, "the {} is {}; it must be a whole number", noun, value);
}

void check_field(const FieldInfo& field, const FieldValue& value) {
    const std::string noun = field.noun_or_name();
    if (!has_kind_of(field, value)) fail(ErrorKind::input, "the field \"{}\" takes another kind of value", field.name);
    if (const auto* number = std::get_if<double>(&value))
        (field.type.kind == FieldKind::integer ? check_integer : check_number)(noun, *number, field.range);
    if (const auto* name = std::get_if<std::string>(&value);
        name != nullptr && field.type.kind == FieldKind::choice && std::ranges::count(field.choices, *name) == 0)
        fail(ErrorKind::input, "the {} is {}; it must be one of {}", noun, *name, fmt::join(field.choices, ", "));

    const auto* numbers = std::get_if<std::vector<double>>(&value);
    if (numbers == nullptr) return;
    if (field.type.kind == FieldKind::size) {
        check_integer("width", numbers->front(), field.range);
        check_integer("height", numbers->back(), field.range);
    } else if (field.type.kind == FieldKind::window) {
        for (const double number : *numbers) check_integer(noun, number, {INT32_MIN, INT32_MAX});
    } else {
        for (const double number : *numbers) check_number(noun, number, field.range);
    }
}

std::string range_text(const FieldRange& range) {
    if (!range.has_low() && !range.has_high()) return "finite";
    if (range.has_low() && range.has_high() && !range.excludes_low && !range.excludes_high)
        return fmt::format("from {} to {}", range.low, range.high);
    std::vector<std::string> limits;
    if (range.has_low()) limits.push_back(fmt::format("{} {}", range.excludes_low ? "above" : "at least", range.low));
    if (range.has_high()) limits.push_back(fmt::format("{} {}", range.excludes_high ? "below" : "at most", range.high));
    return fmt::format("{}", fmt::join(limits, " and "));
}

} // namespace angara::engine
