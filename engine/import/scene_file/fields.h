// The keys of a scene file that follow from the rows of a field table.
#pragma once

#include "angara/field_types.h"
#include "import/json.h"
#include "import/scene_file/describe.h"

namespace angara::engine::scene_file {

/// Refuses a value of another kind, or outside the field's range. Null unsets an optional field.
FieldValue read_field(const FieldInfo& field, const Json& json);

/// Reading it back gives the same bits.
Written describe_field(const FieldInfo& field, const FieldValue& value);

/// Changes the fields whose keys `object` has.
template <typename Table, typename Struct>
void read_fields(const Table& table, const Json& object, Struct& into) {
    for (const Field<Struct>& field : table) {
        if (const Json json = object[field.name]; json && field.in_scene_files)
            field.set(into, read_field(field, json));
    }
}

template <typename Table, typename Struct>
Written describe_fields(const Table& table, const Struct& from) {
    Written json = Written::object();
    for (const Field<Struct>& field : table) {
        if (field.in_scene_files) json[std::string{field.name}] = describe_field(field, field.get(from));
    }
    return json;
}

/// Leaves checking the object's keys to the caller.
Medium read_medium(const Json& json);

} // namespace angara::engine::scene_file
