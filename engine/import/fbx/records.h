// The syntax of FBX 7, binary and text: a tree of records, each with a name and a list of values.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "import/interchange/budget.h"

namespace angara::engine::fbx {

/// It points into the file's bytes.
struct Value {
    enum class Kind : std::uint8_t { number, text, text_array, binary_array };

    Kind kind = Kind::number;
    /// Of a binary array: the letter of its elements' type, and how they are stored.
    char element = 0;
    bool is_deflated = false, is_big_endian = false;
    /// A number in both forms, since IDs need all 64 bits. For a binary array, `integer` is its length.
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes;
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// False for what stands in for a child that is absent.
    explicit operator bool() const { return !name.empty(); }
    /// The first child of that name.
    const Record& operator[](std::string_view child) const;

    /// These give the fallback, or no text, where that value is absent or of another kind.
    std::string_view text(std::size_t place = 0) const;
    double real(std::size_t place, double fallback) const;
    std::int64_t integer(std::size_t place, std::int64_t fallback) const;
};

struct RecordFile {
    /// 7400 for FBX 7.4.
    std::int64_t version = 0;
    bool is_binary = false;
    Record root;
};

inline constexpr int deepest_nesting = 64;

/// Throws an input error for a file that is damaged, cut short, or older than FBX 7. Arrays are not yet decoded.
RecordFile read_records(std::string_view bytes);

/// The record's array, or its values where it has no array. `Number` is `double`, or `std::int32_t`, which saturates.
template <typename Number>
std::vector<Number> read_array(const Record& record, interchange::Budget& budget);

} // namespace angara::engine::fbx
