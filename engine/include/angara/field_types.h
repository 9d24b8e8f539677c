// What a row of a field table is. The tables are in fields.h.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "angara/error.h"
#include "angara/settings.h"

namespace angara {

/// The value of any field. `std::monostate` is an optional field that is not set, and a choice is its name.
using FieldValue =
    std::variant<std::monostate, bool, double, std::string, std::vector<double>, std::vector<std::string>>;

enum class FieldKind {
    flag,
    /// These hold a double.
    integer,
    number,
    /// These hold a string, and a list of strings.
    choice,
    name,
    names,
    /// These hold lists of doubles: width and height in pixels; x, y, width and height; two numbers; three. In a
    /// scene file one number may stand for all of a pair or a triple that has a lower limit, as sizes and colours have.
    size,
    window,
    pair,
    triple,
};

/// Follows from the member's C++ type.
struct FieldType {
    FieldKind kind = FieldKind::flag;
    bool is_optional = false;
    /// Whether a number is stored as a double rather than a float.
    bool is_double = false;

    constexpr bool is_whole() const {
        return kind == FieldKind::integer || kind == FieldKind::size || kind == FieldKind::window;
    }
};

/// Of a number, or of each number in a list. By default, all finite numbers.
struct FieldRange {
    static constexpr double largest = std::numeric_limits<double>::max();

    double low = -largest, high = largest;
    bool excludes_low = false, excludes_high = false;

    constexpr bool contains(double value) const {
        return (excludes_low ? value > low : value >= low) && (excludes_high ? value < high : value <= high);
    }
    constexpr bool has_low() const { return low > -largest; }
    constexpr bool has_high() const { return high < largest; }
    constexpr bool allows_infinity() const { return high > largest; }

    static constexpr FieldRange above(double low) { return {.low = low, .excludes_low = true}; }
    static constexpr FieldRange at_least(double low) { return {.low = low}; }
    static constexpr FieldRange with_infinity() {
        return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    }
};

enum class FieldUnit { none, metres, degrees, seconds, bytes };

/// How a field changes the pixels, which decides what must agree for earlier work to be used again.
enum class FieldEffect {
    /// It changes what a sample adds to the film. Checkpoints and data sets must agree in it.
    samples,
    /// It only changes how many samples are taken. A checkpoint records it, and may go on with another value.
    sample_count,
    /// It only changes how the image is made from a finished film. A checkpoint ignores it.
    finishing,
    /// It changes no pixel. Data sets ignore it too.
    none,
};

/// The heading under which a setting stands in the command line's help and in the viewer.
enum class FieldGroup { sampling, frame, denoising, aovs };

/// How the command line spells a setting, where its name and type do not say.
struct FieldFlag {
    /// Without the dashes.
    std::string_view name = {};
    /// What stands for the value in the help.
    std::string_view placeholder = {};
    /// For an optional number: whether 0 unsets it.
    bool zero_is_off = false;
};

/// How the viewer shows a field.
struct FieldControl {
    /// Without one, the viewer leaves the field out.
    std::string_view label = {};
    /// The values that dragging reaches, where the field's range is too wide for that.
    std::optional<FieldRange> range = {};
    /// Of a number, for printf, without the unit.
    std::string_view format = "%.4g";
    /// For an optional number: the label of its switch, and the value that switching it on gives.
    std::string_view switch_label = {};
    double first_value = 1;
    /// For a choice, where its names will not do.
    std::span<const std::string_view> choices = {};
    /// About the least value of interest, which sets how slowly a drag leaves 0.
    double fine = 0.1;
    /// For three numbers: a colour from 0 to 1, or a colour and a strength.
    enum class Triple { numbers, color, light } triple = Triple::numbers;
    /// The heading, where it is not the field's group.
    std::optional<FieldGroup> group = {};
};

template <typename... Enum>
constexpr unsigned only_for(Enum... types) {
    return ((1U << static_cast<unsigned>(types)) | ...);
}

/// All that a row says besides where the value is stored. The default value is the struct's own.
struct FieldInfo {
    /// The key in a scene file. With hyphens for its underscores, it is a setting's flag.
    std::string_view name;
    std::string_view help;
    /// What an error message calls it, where its name with spaces will not do.
    std::string_view noun = {};
    FieldRange range = {};
    FieldUnit unit = FieldUnit::none;
    /// The names of an enumeration's values, in its order.
    std::span<const std::string_view> choices = {};
    FieldEffect effect = FieldEffect::samples;
    FieldGroup group = FieldGroup::sampling;
    /// The types of light or the projections that use it, from `only_for`. By default, all.
    unsigned used_by = ~0U;
    bool in_scene_files = true;
    FieldFlag flag = {};
    FieldControl control = {};
    /// `field` fills this in.
    FieldType type = {};

    bool changes_pixels() const { return effect != FieldEffect::none; }
    template <typename Enum>
    bool is_used_by(Enum variety) const {
        return ((used_by >> static_cast<unsigned>(variety)) & 1U) != 0;
    }
    std::string flag_name() const { return spelled(flag.name, '-'); }
    std::string noun_or_name() const { return spelled(noun, ' '); }

private:
    std::string spelled(std::string_view own, char separator) const {
        std::string text{own.empty() ? name : own};
        std::ranges::replace(text, '_', separator);
        return text;
    }
};

/// A field of `Struct`.
template <typename Struct>
struct Field : FieldInfo {
    FieldValue (*read)(const Struct&, const FieldInfo&) = nullptr;
    void (*write)(Struct&, const FieldValue&, const FieldInfo&) = nullptr;
    /// Numbers are compared by their bits, as digests do: 0 differs from -0.
    bool (*is_equal)(const Struct&, const Struct&) = nullptr;

    FieldValue get(const Struct& from) const { return read(from, *this); }
    /// The value must be of the field's kind and within its range.
    void set(Struct& in, const FieldValue& value) const { write(in, value, *this); }
    FieldValue default_value() const { return get(Struct{}); }
};

namespace detail {

template <typename Value>
inline constexpr bool is_optional = false;
template <typename Value>
inline constexpr bool is_optional<std::optional<Value>> = true;

template <typename Value>
constexpr FieldType type_of() {
    if constexpr (is_optional<Value>) {
        FieldType type = type_of<typename Value::value_type>();
        type.is_optional = true;
        return type;
    } else if constexpr (std::is_same_v<Value, bool>) {
        return {FieldKind::flag};
    } else if constexpr (std::is_arithmetic_v<Value>) {
        return {std::is_integral_v<Value> ? FieldKind::integer : FieldKind::number, false,
                std::is_same_v<Value, double>};
    } else if constexpr (std::is_enum_v<Value>) {
        return {FieldKind::choice};
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return {FieldKind::name};
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
        return {FieldKind::names};
    } else if constexpr (std::is_same_v<Value, Window>) {
        return {FieldKind::window};
    } else {
        static_assert(std::is_same_v<decltype(Value::x), float>, "a field cannot have this type");
        return {sizeof(Value) == 2 * sizeof(float) ? FieldKind::pair : FieldKind::triple};
    }
}

template <typename... Numbers>
FieldValue list_of(Numbers... numbers) {
    return std::vector<double>{static_cast<double>(numbers)...};
}

template <typename Value>
FieldValue to_value(const Value& value, const FieldInfo& field) {
    constexpr FieldKind kind = type_of<Value>().kind;
    if constexpr (is_optional<Value>) {
        return value ? to_value(*value, field) : FieldValue{};
    } else if constexpr (kind == FieldKind::integer || kind == FieldKind::number) {
        return static_cast<double>(value);
    } else if constexpr (kind == FieldKind::choice) {
        // A cast can give an enumeration any value. Its number is no name, so checks refuse it.
        const auto index = static_cast<std::size_t>(value);
        return index < field.choices.size() ? std::string{field.choices[index]}
                                            : std::to_string(static_cast<int>(value));
    } else if constexpr (kind == FieldKind::window) {
        return list_of(value.x, value.y, value.width, value.height);
    } else if constexpr (kind == FieldKind::pair) {
        return list_of(value.x, value.y);
    } else if constexpr (kind == FieldKind::triple) {
        return list_of(value.x, value.y, value.z);
    } else {
        return value;
    }
}

template <typename Number>
Number element(const FieldValue& list, std::size_t index) {
    return static_cast<Number>(std::get<std::vector<double>>(list).at(index));
}

template <typename Value>
Value from_value(const FieldValue& value, const FieldInfo& field) {
    constexpr FieldKind kind = type_of<Value>().kind;
    if constexpr (is_optional<Value>) {
        if (std::holds_alternative<std::monostate>(value)) return std::nullopt;
        return from_value<typename Value::value_type>(value, field);
    } else if constexpr (kind == FieldKind::integer || kind == FieldKind::number) {
        return static_cast<Value>(std::get<double>(value));
    } else if constexpr (kind == FieldKind::choice) {
        const std::string_view name = std::get<std::string>(value);
        return static_cast<Value>(std::ranges::find(field.choices, name) - field.choices.begin());
    } else if constexpr (kind == FieldKind::window) {
        return {element<int>(value, 0), element<int>(value, 1), element<int>(value, 2), element<int>(value, 3)};
    } else if constexpr (kind == FieldKind::pair) {
        return {element<float>(value, 0), element<float>(value, 1)};
    } else if constexpr (kind == FieldKind::triple) {
        return {element<float>(value, 0), element<float>(value, 1), element<float>(value, 2)};
    } else {
        return std::get<Value>(value);
    }
}

template <typename Value>
bool has_same_bits(const Value& a, const Value& b) {
    constexpr FieldKind kind = type_of<Value>().kind;
    if constexpr (is_optional<Value>) {
        return a && b ? has_same_bits(*a, *b) : a.has_value() == b.has_value();
    } else if constexpr (kind == FieldKind::number || kind == FieldKind::pair || kind == FieldKind::triple) {
        using Bytes = std::array<char, sizeof(Value)>;
        return std::bit_cast<Bytes>(a) == std::bit_cast<Bytes>(b);
    } else {
        return a == b;
    }
}

template <typename Pointer>
struct MemberOf;
template <typename Owner, typename Type>
struct MemberOf<Type Owner::*> {
    using Struct = Owner;
    using Value = Type;
};

} // namespace detail

/// The row of a member.
template <auto Member>
constexpr auto field(FieldInfo info) {
    using Struct = typename detail::MemberOf<decltype(Member)>::Struct;
    using Value = typename detail::MemberOf<decltype(Member)>::Value;
    info.type = detail::type_of<Value>();
    return Field<Struct>{info,
                         [](const Struct& from, const FieldInfo& row) { return detail::to_value(from.*Member, row); },
                         [](Struct& in, const FieldValue& value, const FieldInfo& row) {
                             in.*Member = detail::from_value<Value>(value, row);
                         },
                         [](const Struct& a, const Struct& b) { return detail::has_same_bits(a.*Member, b.*Member); }};
}

/// The one row of a width and a height.
template <auto Width, auto Height>
constexpr auto size_field(FieldInfo info) {
    using Struct = typename detail::MemberOf<decltype(Width)>::Struct;
    info.type = {FieldKind::size};
    return Field<Struct>{
        info, [](const Struct& from, const FieldInfo&) { return detail::list_of(from.*Width, from.*Height); },
        [](Struct& in, const FieldValue& value, const FieldInfo&) {
            in.*Width = detail::element<int>(value, 0);
            in.*Height = detail::element<int>(value, 1);
        },
        [](const Struct& a, const Struct& b) { return a.*Width == b.*Width && a.*Height == b.*Height; }};
}

/// Whether the two agree in every row of the table.
template <typename Table, typename Struct>
bool equal_fields(const Table& table, const Struct& a, const Struct& b) {
    return std::ranges::all_of(table, [&](const Field<Struct>& row) { return row.is_equal(a, b); });
}

template <typename Table, typename Struct>
bool equal_fields(const Table& table, const std::optional<Struct>& a, const std::optional<Struct>& b) {
    return a && b ? equal_fields(table, *a, *b) : !a && !b;
}

/// Throws an input error where the table has no such row.
template <typename Table>
const auto& find_field(const Table& table, std::string_view name) {
    for (const auto& row : table) {
        if (row.name == name) return row;
    }
    throw Error(ErrorKind::input, "there is no field \"" + std::string{name} + "\"");
}

} // namespace angara
