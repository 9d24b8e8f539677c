// Values between Python and C++.
//
// Only plain data crosses: None, numbers, strings, lists, tuples, dicts, memory and the handles of this module. The
// package's _native.py turns everything else into those and back, so no Python code ever runs beneath a C++ frame.
// A struct is a dict, which names its class under the key None.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include <nanobind/nanobind.h>

#include "angara/error.h"
#include "angara/ids.h"
#include "angara/transform.h"

namespace angara::python {

namespace nb = nanobind;

/// An input error that is also Python's TypeError.
struct WrongType : Error {
    explicit WrongType(const std::string& message) : Error(ErrorKind::input, message) {}
};

/// An argument or a part of one, with the way to it for messages, such as `framing.look_at[2]`.
struct Value {
    nb::handle object;
    /// Where empty, it is item `index` of its parent. A key that starts with "_" is left out of names: the user did not
    /// write it, as with a dict that gathers keywords.
    std::string key;
    const Value* parent = nullptr;
    std::size_t index = 0;

    std::string name() const;
    /// "NAME must be `expected`, not a str".
    [[noreturn]] void refuse_type(std::string_view expected) const;
    /// "NAME `problem`".
    [[noreturn]] void refuse(std::string_view problem) const;

    bool is_number() const;
    bool is_text() const;
    bool is_list() const;
    bool is_dict() const;

    bool flag() const;
    double number() const;
    std::int64_t integer(std::int64_t low, std::int64_t high) const;
    std::string text() const;
    /// These point to this value. A dict's leave out the name of its class.
    std::vector<Value> items(std::string_view expected) const;
    std::vector<Value> items(std::string_view expected, std::size_t count) const;
    std::vector<Value> entries(std::string_view expected) const;
    /// Empty for anything but a struct.
    std::string class_name() const;
    std::span<const std::byte> memory() const;
};

nb::object text_object(std::string_view text);
/// The shortest decimal that gives this float again, so that 0.1 comes back as 0.1.
nb::object float_object(float number);
/// For a type that _native.py makes from one value.
nb::object tagged(const char* class_name, const nb::object& value);

/// Memory that Python sees as an array of bytes, without a copy.
struct Memory {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;
    bool is_writable = false;
};

/// `read` checks and converts a Python value, `write` makes one, and `annotation` is its type in Python's source.
template <typename Type>
struct Convert;

template <typename Type>
Type read(const Value& value) {
    return Convert<Type>::read(value);
}

template <typename Type>
nb::object write(const Type& value) {
    return Convert<Type>::write(value);
}

template <>
struct Convert<nb::object> {
    static nb::object write(const nb::object& object) { return object; }
};

template <>
struct Convert<Value> {
    static Value read(const Value& value) { return value; }
};

template <>
struct Convert<bool> {
    static bool read(const Value& value) { return value.flag(); }
    static nb::object write(bool flag) { return nb::bool_(flag); }
    static std::string annotation() { return "bool"; }
};

template <std::integral Integer>
struct Convert<Integer> {
    static Integer read(const Value& value) {
        using Limits = std::numeric_limits<Integer>;
        return static_cast<Integer>(value.integer(Limits::min(), std::min<std::uint64_t>(Limits::max(), INT64_MAX)));
    }
    static nb::object write(Integer number) { return nb::int_(number); }
    static std::string annotation() { return "int"; }
};

template <std::floating_point Number>
struct Convert<Number> {
    static Number read(const Value& value) { return static_cast<Number>(value.number()); }
    static nb::object write(Number number) {
        return std::is_same_v<Number, float> ? float_object(static_cast<float>(number)) : nb::float_(number);
    }
    static std::string annotation() { return "float"; }
};

template <>
struct Convert<std::string> {
    static std::string read(const Value& value) { return value.text(); }
    static nb::object write(const std::string& text) { return text_object(text); }
    static std::string annotation() { return "str"; }
};

template <>
struct Convert<std::filesystem::path> {
    static std::filesystem::path read(const Value& value);
    static nb::object write(const std::filesystem::path& path);
    static std::string annotation() { return "StrPath"; }
};

template <>
struct Convert<Transform> {
    static Transform read(const Value& value);
    static nb::object write(const Transform& transform);
    static std::string annotation() { return "Transform"; }
};

template <>
struct Convert<Memory> {
    static nb::object write(const Memory& memory);
};

template <typename Id>
requires std::is_same_v<Id, ObjectId> || std::is_same_v<Id, MaterialId>
struct Convert<Id> {
    static constexpr const char* name = std::is_same_v<Id, ObjectId> ? "ObjectId" : "MaterialId";
    static Id read(const Value& value) { return Id{python::read<std::uint32_t>(value)}; }
    static nb::object write(Id id) { return tagged(name, nb::int_(static_cast<std::uint32_t>(id))); }
    static std::string annotation() { return name; }
};

template <typename Item>
struct Convert<std::optional<Item>> {
    static std::optional<Item> read(const Value& value) {
        return value.object.is_none() ? std::optional<Item>{} : python::read<Item>(value);
    }
    static nb::object write(const std::optional<Item>& item) { return item ? python::write(*item) : nb::none(); }
    static std::string annotation() { return Convert<Item>::annotation() + " | None"; }
};

template <typename Range>
nb::list list_object(const Range& range) {
    nb::list list;
    for (const auto& item : range) list.append(write(item));
    return list;
}

template <typename Item>
struct Convert<std::vector<Item>> {
    static std::vector<Item> read(const Value& value) {
        // One name or path stands for a list of one.
        if (value.is_text()) return {python::read<Item>(value)};
        std::vector<Item> items;
        for (const Value& item : value.items("a list")) items.push_back(python::read<Item>(item));
        return items;
    }
    static nb::object write(const std::vector<Item>& items) { return list_object(items); }
    static std::string annotation() { return "Sequence[" + Convert<Item>::annotation() + "]"; }
};

template <typename Item>
struct Convert<std::set<Item>> {
    static std::set<Item> read(const Value& value) {
        const auto items = python::read<std::vector<Item>>(value);
        return {items.begin(), items.end()};
    }
    static nb::object write(const std::set<Item>& items) { return list_object(items); }
    static std::string annotation() { return "Collection[" + Convert<Item>::annotation() + "]"; }
};

template <typename Item, std::size_t Count>
struct Convert<std::array<Item, Count>> {
    static std::array<Item, Count> read(const Value& value) {
        const std::vector<Value> given = value.items(std::to_string(Count) + " values", Count);
        std::array<Item, Count> items{};
        for (std::size_t i = 0; i < Count; ++i) items[i] = python::read<Item>(given[i]);
        return items;
    }
    static nb::object write(const std::array<Item, Count>& items) { return nb::tuple(list_object(items)); }
    static std::string annotation() { return "Sequence[" + Convert<Item>::annotation() + "]"; }
};

template <typename First, typename Second>
struct Convert<std::pair<First, Second>> {
    static nb::object write(const std::pair<First, Second>& pair) {
        return nb::make_tuple(python::write(pair.first), python::write(pair.second));
    }
    static std::string annotation() {
        return "tuple[" + Convert<std::decay_t<First>>::annotation() + ", " + Convert<Second>::annotation() + "]";
    }
};

template <typename Item>
struct Convert<std::map<std::string, Item>> {
    static std::map<std::string, Item> read(const Value& value) {
        std::map<std::string, Item> items;
        for (const Value& entry : value.entries("a dict")) items.emplace(entry.key, python::read<Item>(entry));
        return items;
    }
    static nb::object write(const std::map<std::string, Item>& items) {
        nb::dict dict;
        for (const auto& [key, item] : items) dict[text_object(key)] = python::write(item);
        return dict;
    }
    static std::string annotation() { return "Mapping[str, " + Convert<Item>::annotation() + "]"; }
};

/// An enumeration's values are strings. `add_choices` names them, in its order.
using Choices = std::vector<std::string_view>;
Choices& choices_of(std::type_index type);
std::size_t read_choice(const Value& value, std::span<const std::string_view> choices);
std::string choice_annotation(std::span<const std::string_view> choices);

template <typename Enum>
void add_choices(const Choices& names) {
    choices_of(typeid(Enum)) = names;
}

template <typename Enum>
requires(std::is_enum_v<Enum> && !std::is_same_v<Enum, ObjectId> &&
         !std::is_same_v<Enum, MaterialId>) struct Convert<Enum> {
    static Enum read(const Value& value) { return static_cast<Enum>(read_choice(value, choices_of(typeid(Enum)))); }
    static nb::object write(Enum choice) {
        return text_object(choices_of(typeid(Enum)).at(static_cast<std::size_t>(choice)));
    }
    static std::string annotation() { return choice_annotation(choices_of(typeid(Enum))); }
};

template <>
struct Convert<ErrorKind> {
    static nb::object write(ErrorKind kind);
    static std::string annotation() { return R"(Literal["internal", "input", "device", "output"])"; }
};

} // namespace angara::python
