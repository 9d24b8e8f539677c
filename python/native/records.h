// The API's structs. Each is declared here once, as a list of rows; its conversion in both directions follows from
// them, and so do its class, defaults, keywords and docstrings in angara/_records.py, which `./dev docs` writes.
#pragma once

#include <functional>

#include "angara/decal.h"
#include "angara/field_types.h"
#include "angara/material.h"
#include "angara/scene.h"
#include "values.h"

namespace angara::python {

/// A member of a struct. The functions take the struct's address.
struct Row {
    std::string name, help;
    std::function<std::string()> annotation;
    std::function<nb::object(const void*)> write;
    /// Empty in a struct that is only returned.
    std::function<void(void*, const Value&)> read;
    bool is_required = false;
};

struct Record {
    std::string name, help;
    std::vector<Row> rows;
    /// Makes a struct with its defaults. Empty for one that is only returned.
    std::function<std::shared_ptr<void>()> make;
    /// Completes a struct that was read with what Python does not give.
    std::function<void(void*)> complete;
    /// A short struct is a tuple of its members, and `name` is that tuple's annotation.
    bool is_tuple = false;
    /// Whether one number may stand for all members of such a tuple.
    bool spreads = false;

    void read(void* into, const Value& value) const;
    nb::object write(const void* from) const;
    /// Throws for a name that it does not have.
    const Row& row(const Value& entry) const;
};

Record& new_record(std::type_index type);
const Record& record_of(std::type_index type);

/// A struct with its defaults. A member without any holds a stand-in.
template <typename Struct>
Struct blank() {
    if constexpr (std::is_same_v<Struct, Texture> || std::is_same_v<Struct, Decal>) {
        return {Bitmap{1, 1, 1, std::array<std::uint8_t, 1>{}}};
    } else if constexpr (std::is_same_v<Struct, MeshPart>) {
        return {Mesh::plane(1, 1)};
    } else {
        return {};
    }
}

/// Any type without a conversion of its own is such a struct.
template <typename Struct>
struct Convert {
    static Struct read(const Value& value) {
        Struct made = blank<Struct>();
        record_of(typeid(Struct)).read(&made, value);
        return made;
    }
    static nb::object write(const Struct& from) { return record_of(typeid(Struct)).write(&from); }
    static std::string annotation() { return record_of(typeid(Struct)).name; }
};

/// The row of a member that is only returned.
template <typename Struct, typename Member>
Row result(const char* name, Member Struct::*member, const char* help = "") {
    // An empty path is None.
    const auto annotation = [] {
        return Convert<Member>::annotation() + (std::is_same_v<Member, std::filesystem::path> ? " | None" : "");
    };
    return {name, help, annotation,
            [member](const void* from) { return write(static_cast<const Struct*>(from)->*member); }};
}

template <typename Struct, typename Member>
Row member(const char* name, Member Struct::*member, const char* help = "") {
    Row row = result(name, member, help);
    row.read = [member](void* into, const Value& value) {
        Member& place = static_cast<Struct*>(into)->*member;
        if constexpr (std::is_same_v<Member, std::filesystem::path>) {
            place = read<std::optional<Member>>(value).value_or(Member{});
        } else {
            place = read<Member>(value);
        }
    };
    return row;
}

inline Row required(Row row) {
    row.is_required = true;
    return row;
}

/// Values of the engine's field tables. Reading checks the field's range.
FieldValue read_field(const FieldInfo& field, const Value& value);
nb::object write_field(const FieldInfo& field, const FieldValue& value);
/// With its name, help and annotation alone.
Row described_field(const FieldInfo& field);

/// The rows of a field table, and then those of the members that it leaves out.
template <typename Struct, std::size_t Count>
std::vector<Row> table_rows(const std::array<Field<Struct>, Count>& table, const std::vector<Row>& others = {}) {
    std::vector<Row> rows;
    for (const Field<Struct>& field : table) {
        Row& row = rows.emplace_back(described_field(field));
        row.write = [&field](const void* from) {
            return write_field(field, field.get(*static_cast<const Struct*>(from)));
        };
        row.read = [&field](void* into, const Value& value) {
            field.set(*static_cast<Struct*>(into), read_field(field, value));
        };
    }
    rows.insert(rows.end(), others.begin(), others.end());
    return rows;
}

template <typename Struct>
Record& add_result(const char* name, const char* help, std::vector<Row> rows) {
    return new_record(typeid(Struct)) = {name, help, std::move(rows)};
}

template <typename Struct>
Record& add_record(const char* name, const char* help, std::vector<Row> rows) {
    Record& record = add_result<Struct>(name, help, std::move(rows));
    record.make = [] { return std::make_shared<Struct>(blank<Struct>()); };
    return record;
}

/// `help` says what the tuple must be, for messages.
template <typename Struct>
Record& add_tuple(const char* annotation, const char* help, std::vector<Row> rows) {
    Record& record = add_result<Struct>(annotation, help, std::move(rows));
    record.is_tuple = true;
    return record;
}

/// Checks the value of one member, and returns it as the engine would give it back.
nb::object checked_member(const std::string& record, const std::string& member, const Value& value);

/// For the script that writes angara/_records.py.
nb::dict describe(const Row& row);
nb::object describe_records();

} // namespace angara::python
