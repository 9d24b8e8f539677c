#include "import/ply/elements.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "import/obj/lines.h"
#include "import/text_encoding.h"

namespace angara::engine::ply {
namespace {

using obj::take_word;

/// Twice in the order of `Type`.
constexpr std::array<std::string_view, 16> type_names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                      "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                      "int32", "uint32", "float32", "float64"};

Type parse_type(std::string_view word) {
    const auto* found = std::ranges::find(type_names, word);
    if (found == type_names.end())
        fail(ErrorKind::input, "its header has the unknown type \"{}\"", utf8_name(word.substr(0, 40)));
    return static_cast<Type>((found - type_names.begin()) % (type_names.size() / 2));
}

/// Each thing that is counted takes at least one of the bytes that are left.
std::size_t checked_count(double count, std::size_t bytes_left) {
    if (!(count >= 0) || count != std::floor(count)) fail(ErrorKind::input, "{} is not a count", count);
    if (count > static_cast<double>(bytes_left)) {
        fail(ErrorKind::input, "the file is cut short: {} bytes cannot hold {} items", bytes_left, count);
    }
    return static_cast<std::size_t>(count);
}

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
bool is_space(char letter) { return letter == ' ' || letter == '\t' || is_line_end(letter); }

/// Removes and returns what precedes the first letter for which `stops` holds.
template <typename Stops>
std::string_view take_until(std::string_view& text, const Stops& stops) {
    const std::string_view head{text.begin(), std::find_if(text.begin(), text.end(), stops)};
    text.remove_prefix(head.size());
    return head;
}

template <typename Number>
double take_binary(std::string_view& bytes, bool big_endian) {
    std::array<char, sizeof(Number)> stored{};
    if (bytes.size() < stored.size()) fail(ErrorKind::input, "the file is cut short");
    bytes.remove_prefix(bytes.copy(stored.data(), stored.size()));
    if (big_endian) std::reverse(stored.begin(), stored.end());
    Number number{};
    std::memcpy(&number, stored.data(), sizeof number);
    return number;
}

} // namespace

File::File(std::string_view bytes) : rest_(bytes) {
    if (lower_case(std::string{trimmed(take_until(rest_, is_line_end))}) != "ply") {
        fail(ErrorKind::input, "not a PLY file: it does not start with \"ply\"");
    }
    const bool ends_lines_with_cr = rest_.starts_with('\r') && !rest_.starts_with("\r\n");
    while (true) {
        if (rest_.empty()) fail(ErrorKind::input, "the file is cut short: its header has no end_header");
        rest_.remove_prefix(1);
        const std::string_view line = trimmed(take_until(rest_, is_line_end));
        if (line == "end_header") break;
        read_header_line(line);
    }
    // Exactly one line ending, since binary data may start with the same bytes.
    rest_.remove_prefix(rest_.starts_with("\r\n") && !ends_lines_with_cr ? 2 : std::min<std::size_t>(1, rest_.size()));
    if (format_ == Format::unknown) fail(ErrorKind::input, "its header names no known format");
    std::erase_if(elements_, [](const Element& element) { return element.properties.empty(); });
}

void File::read_header_line(std::string_view line) {
    const std::string_view key = take_word(line), first = take_word(line);
    if (key == "format") {
        if (first == "ascii") format_ = Format::ascii;
        if (first == "binary_little_endian") format_ = Format::little_endian;
        if (first == "binary_big_endian") format_ = Format::big_endian;
    } else if (key == "element") {
        elements_.push_back(
            {utf8_name(first.substr(0, 40)), checked_count(parse_number(take_word(line)), rest_.size())});
    } else if (key == "property") {
        if (elements_.empty()) fail(ErrorKind::input, "its header has a property before any element");
        Property property{.is_list = first == "list"};
        if (property.is_list) property.count_type = parse_type(take_word(line));
        property.type = parse_type(property.is_list ? take_word(line) : first);
        property.spelling = take_word(line);
        property.name = lower_case(property.spelling);
        elements_.back().properties.push_back(std::move(property));
    } else if (key == "comment" && lower_case(std::string{first}) == "texturefile") {
        textures_.emplace_back(line);
    }
}

double File::take(Type type) {
    if (format_ == Format::ascii) {
        take_until(rest_, [](char letter) { return !is_space(letter); });
        if (rest_.empty()) fail(ErrorKind::input, "the file is cut short");
        return parse_number(take_until(rest_, is_space));
    }
    const bool big_endian = format_ == Format::big_endian;
    switch (type) {
    case Type::int8: return take_binary<std::int8_t>(rest_, big_endian);
    case Type::uint8: return take_binary<std::uint8_t>(rest_, big_endian);
    case Type::int16: return take_binary<std::int16_t>(rest_, big_endian);
    case Type::uint16: return take_binary<std::uint16_t>(rest_, big_endian);
    case Type::int32: return take_binary<std::int32_t>(rest_, big_endian);
    case Type::uint32: return take_binary<std::uint32_t>(rest_, big_endian);
    case Type::float32: return take_binary<float>(rest_, big_endian);
    case Type::float64: break;
    }
    return take_binary<double>(rest_, big_endian);
}

void File::read_row(const Element& element, Row& row) {
    row.resize(element.properties.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
        const Property& property = element.properties[i];
        const double count = property.is_list ? take(property.count_type) : 1;
        row[i].resize(property.is_list ? checked_count(count, rest_.size()) : 1);
        for (double& value : row[i]) value = take(property.type);
    }
    // Values that the header does not declare must not shift the next row.
    if (format_ == Format::ascii) take_until(rest_, is_line_end);
}

} // namespace angara::engine::ply
