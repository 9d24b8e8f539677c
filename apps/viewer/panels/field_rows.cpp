#include "viewer/panels/field_rows.h"

namespace angara::viewer {
namespace {

Range drag_range(const FieldInfo& field) {
    const FieldRange range = field.control.range.value_or(field.range);
    Range drag{.fine = static_cast<float>(field.control.fine)};
    if (range.has_low()) drag.low = static_cast<float>(range.low) + (range.excludes_low ? above_zero.low : 0);
    if (range.has_high()) drag.high = static_cast<float>(range.high);
    return drag;
}

std::string format_of(const FieldInfo& field) {
    if (field.unit == FieldUnit::degrees) return "%.1f°";
    const std::string format{field.control.format};
    if (field.unit == FieldUnit::seconds) return format + " s";
    return field.unit == FieldUnit::metres ? format + " m" : format;
}

bool choice_row(Form& form, const std::string& label, const FieldInfo& field, std::string& name) {
    std::vector<std::string> titles{field.control.choices.begin(), field.control.choices.end()};
    if (titles.empty()) std::ranges::transform(field.choices, std::back_inserter(titles), title_of);
    std::vector<const char*> items(titles.size());
    std::ranges::transform(titles, items.begin(), &std::string::c_str);
    auto index = static_cast<int>(std::ranges::find(field.choices, name) - field.choices.begin());
    if (!form.note(label, choose(form.row(label), index, items))) return false;
    name = field.choices[index];
    return true;
}

bool numbers_row(Form& form, const std::string& label, const FieldInfo& field, std::span<double> values) {
    const auto count = static_cast<int>(values.size());
    const Range range = drag_range(field);
    if (field.type.is_whole()) {
        std::vector<int> whole{values.begin(), values.end()};
        const FieldRange limits = field.control.range.value_or(field.range);
        if (!form.integers(label, whole.data(), count, static_cast<int>(limits.low), static_cast<int>(limits.high)))
            return false;
        std::ranges::copy(whole, values.begin());
        return true;
    }
    std::vector<float> reals{values.begin(), values.end()};
    if (const auto style = field.control.triple; style != FieldControl::Triple::numbers) {
        Vec3 color{reals[0], reals[1], reals[2]};
        if (!(style == FieldControl::Triple::light ? form.light(label, color) : form.color(label, color))) return false;
        std::ranges::copy(std::array{color.x, color.y, color.z}, values.begin());
        return true;
    }
    const bool changed = count == 1 ? form.number(label, reals[0], range, format_of(field).c_str())
                                    : form.numbers(label, reals.data(), count, range);
    if (changed) std::ranges::copy(reals, values.begin());
    return changed;
}

} // namespace

bool field_row(Form& form, const FieldInfo& field, FieldValue& value) {
    bool changed = false;
    if (!field.control.switch_label.empty()) {
        bool is_set = !std::holds_alternative<std::monostate>(value);
        changed = form.toggle(std::string{field.control.switch_label}, is_set);
        if (changed) value = is_set ? FieldValue{field.control.first_value} : FieldValue{};
    }
    const std::string label{field.control.label};
    if (auto* is_on = std::get_if<bool>(&value)) changed |= form.toggle(label, *is_on);
    if (auto* number = std::get_if<double>(&value)) changed |= numbers_row(form, label, field, {number, 1});
    if (auto* numbers = std::get_if<std::vector<double>>(&value)) changed |= numbers_row(form, label, field, *numbers);
    if (auto* name = std::get_if<std::string>(&value); name != nullptr && field.type.kind == FieldKind::choice)
        changed |= choice_row(form, label, field, *name);
    return changed;
}

} // namespace angara::viewer
