#include "import/scene_file/fields.h"

#include <cmath>

#include <glm/exponential.hpp>

#include "angara/fields.h"
#include "base/fields.h"
#include "import/scene_file/values.h"

namespace angara::engine::scene_file {
namespace {

void check_range(const Json& json, double value, const FieldRange& range) {
    if (range.contains(value)) return;
    if (!range.has_high() && range.low == 0 && !range.excludes_low) json.refuse("must not be negative");
    if (!range.has_high() || !range.has_low()) json.refuse("must be " + range_text(range));
    if (range.excludes_low || range.excludes_high) json.refuse("must lie " + range_text(range));
    json.refuse(fmt::format("must lie between {} and {}", range.low, range.high));
}

double read_number(const FieldInfo& field, const Json& json) {
    if (field.range.allows_infinity() && json.is_text() && json.text() == "inf") return field.range.high;
    // As a float, since a tiny value that is above 0 may round to 0.
    check_range(json, json.number(), field.range);
    return json.real();
}

double read_integer(const Json& json, double low, double high) {
    return static_cast<double>(json.integer(static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)));
}

/// The last two of them are a width and a height.
std::vector<double> read_pixels(const FieldInfo& field, const Json& json, std::size_t count, std::string_view form) {
    if (json.size() != count) json.refuse(fmt::format("expected {}", form));
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = read_integer(json.element(i), i + 2 < count ? 0 : 1, field.range.high);
    return values;
}

template <typename Vector>
FieldValue checked_list(const FieldInfo& field, const Json& json, const Vector& vector) {
    for (int i = 0; i < Vector::length(); ++i) check_range(json, vector[i], field.range);
    return detail::to_value(vector, field);
}

} // namespace

FieldValue read_field(const FieldInfo& field, const Json& json) {
    if (field.type.is_optional && json.is_null()) return {};
    switch (field.type.kind) {
    case FieldKind::flag: return json.boolean();
    case FieldKind::integer: return read_integer(json, field.range.low, field.range.high);
    case FieldKind::number: return read_number(field, json);
    case FieldKind::choice:
        return std::string{field.choices[json.choice({field.choices.begin(), field.choices.end()})]};
    case FieldKind::name: return read_name(json);
    case FieldKind::size: return read_pixels(field, json, 2, "[width, height]");
    case FieldKind::window: return read_pixels(field, json, 4, "[x, y, width, height]");
    case FieldKind::pair:
        return checked_list(field, json, field.range.has_low() ? read_pair(json, {}) : json.vector<vec2>());
    case FieldKind::triple:
        return checked_list(field, json, field.range.has_low() ? read_triple(json) : json.vector<vec3>());
    case FieldKind::names: break;
    }
    std::vector<std::string> names;
    for (const Json& name : json.elements()) names.push_back(name.text());
    return names;
}

Written describe_field(const FieldInfo& field, const FieldValue& value) {
    if (std::holds_alternative<std::monostate>(value)) return nullptr;
    switch (field.type.kind) {
    case FieldKind::flag: return std::get<bool>(value);
    case FieldKind::integer: return static_cast<std::int64_t>(std::get<double>(value));
    case FieldKind::choice:
    case FieldKind::name: return std::get<std::string>(value);
    case FieldKind::names: return std::get<std::vector<std::string>>(value);
    case FieldKind::size:
    case FieldKind::window: return Written(std::get<std::vector<double>>(value)).get<std::vector<int>>();
    case FieldKind::pair: {
        const auto pair = detail::from_value<vec2>(value, field);
        return field.range.has_low() ? describe(pair) : describe_components(pair);
    }
    case FieldKind::triple: {
        const auto triple = detail::from_value<vec3>(value, field);
        return field.range.has_low() ? describe(triple) : describe_components(triple);
    }
    case FieldKind::number: break;
    }
    const double number = std::get<double>(value);
    if (std::isinf(number)) return "inf";
    if (field.unit == FieldUnit::degrees) return describe_angle(to_radians(number));
    return field.type.is_double ? Written(number) : describe(static_cast<float>(number));
}

Medium read_medium(const Json& json) {
    Medium medium;
    read_fields(medium_fields, json, medium);
    // Black would take an infinite coefficient.
    const vec3 transmittance = glm::clamp(read_color(json["color"], vec3{1}), 1e-6f, 1.0f);
    medium.absorption =
        to_public(to_engine(medium.absorption) - glm::log(transmittance) / read_positive(json["distance"], 1));
    return medium;
}

} // namespace angara::engine::scene_file
