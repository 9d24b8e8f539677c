// What the engine does with the rows of any field table.
#pragma once

#include <string>

#include "angara/field_types.h"

namespace angara::engine {

/// As the command line spells it, with "none", "on" and "off". Different values have different texts. Stored data sets
/// hold digests of these texts, so they must not change.
std::string field_text(const FieldInfo& field, const FieldValue& value);

/// Whether the value is of the field's kind, whatever its range.
bool has_kind_of(const FieldInfo& field, const FieldValue& value);

/// Throws an input error for a value of another kind, or outside the range. A window is left to whoever has the frame.
void check_field(const FieldInfo& field, const FieldValue& value);

template <typename Table, typename Struct>
void check_fields(const Table& table, const Struct& part) {
    for (const Field<Struct>& field : table) check_field(field, field.get(part));
}

/// Throws an input error that speaks of "the `noun`".
void check_integer(std::string_view noun, double value, const FieldRange& range);

/// Such as "above 0" or "from 1 to 10".
std::string range_text(const FieldRange& range);

/// Converts to anything. It is never called.
struct AnyMember {
    template <typename Value>
    operator Value() const; // NOLINT(google-explicit-constructor)
};

/// The number of an aggregate's members: the most initialisers that it takes.
template <typename Struct, typename... Members>
constexpr std::size_t member_count() {
    if constexpr (requires { Struct{Members{}..., AnyMember{}}; })
        return member_count<Struct, Members..., AnyMember>();
    else
        return sizeof...(Members);
}

/// How many members a table's rows stand for. A `static_assert` that compares the two counts notices a missing row.
template <typename Table>
constexpr std::size_t members_with_rows(const Table& table) {
    std::size_t count = 0;
    for (const FieldInfo& field : table) count += field.type.kind == FieldKind::size ? 2 : 1;
    return count;
}

} // namespace angara::engine
