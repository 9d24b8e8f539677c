// The rows of a form that follow from a field table.
#pragma once

#include <functional>

#include "angara/field_types.h"
#include "viewer/panels/form.h"

namespace angara::viewer {

/// Returns whether the user has changed the value.
bool field_row(Form& form, const FieldInfo& field, FieldValue& value);

/// A row for each field that has a label and that `is_shown` accepts.
/// Returns whether any has changed.
template <typename Table, typename Struct>
bool field_rows(Form& form, const Table& table, Struct& edited,
                const std::function<bool(const FieldInfo&)>& is_shown = {}) {
    bool changed = false;
    for (const Field<Struct>& field : table) {
        if (field.control.label.empty() || (is_shown && !is_shown(field))) continue;
        FieldValue value = field.get(edited);
        if (!field_row(form, field, value)) continue;
        field.set(edited, value);
        changed = true;
    }
    return changed;
}

} // namespace angara::viewer
