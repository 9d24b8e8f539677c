#pragma once

#include "angara/field_types.h"

namespace angara::engine {

/// Throws an input error for a value that this row of `setting_fields` cannot have. `validate` checks all rows, and
/// that the crop lies within the frame.
void check_setting(const FieldInfo& field, const FieldValue& value);

} // namespace angara::engine
