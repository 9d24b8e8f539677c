#include "import/fbx/records.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include <zlib.h>

#include "import/interchange/number.h"
#include "import/source_file.h"

namespace angara::engine::fbx {
namespace {

[[noreturn]] void refuse_as_short() { fail(ErrorKind::input, "the file is cut short"); }

void check_version(std::int64_t version) {
    if (version >= 7000) return;
    fail(ErrorKind::input,
         "it is an FBX {}.{} file, and Angara reads FBX 7 (from 2010 on); export it again, or convert it with "
         "Autodesk's FBX Converter",
         version / 1000, version / 100 % 10);
}

void check_depth(int depth) {
    if (depth > deepest_nesting) fail(ErrorKind::input, "its records nest more than {} deep", deepest_nesting);
}

template <typename Number>
Number narrowed(double value) {
    if constexpr (std::is_integral_v<Number>) {
        using Limits = std::numeric_limits<Number>;
        if (!(value < -static_cast<double>(Limits::min()))) return Limits::max();
        if (value < static_cast<double>(Limits::min())) return Limits::min();
    }
    return static_cast<Number>(value);
}

template <typename Stored>
Stored load(const char* bytes, bool is_big_endian) {
    std::array<char, sizeof(Stored)> copy{};
    std::copy_n(bytes, copy.size(), copy.begin());
    if (is_big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(copy);
    return std::bit_cast<Stored>(copy);
}

class BinaryParser {
public:
    static constexpr std::string_view magic = "Kaydara FBX Binary";

    explicit BinaryParser(std::string_view bytes) : bytes_(bytes) {}

    RecordFile read() {
        if (take(magic.size() + 4).substr(magic.size()) != std::string_view{"  \0\x1A", 4})
            fail(ErrorKind::input, "its header is damaged, as if the binary file had been copied as text");
        is_big_endian_ = number<std::uint8_t>() != 0;
        RecordFile file{number<std::uint32_t>(), true};
        check_version(file.version);
        is_wide_ = file.version >= 7500;
        read_children(file.root, bytes_.size(), 0);
        return file;
    }

private:
    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size() - at_) refuse_as_short();
        at_ += count;
        return bytes_.substr(at_ - count, count);
    }

    template <typename Stored>
    Stored number() {
        return load<Stored>(take(sizeof(Stored)).data(), is_big_endian_);
    }

    std::uint64_t offset() { return is_wide_ ? number<std::uint64_t>() : number<std::uint32_t>(); }

    [[noreturn]] void refuse() const { fail(ErrorKind::input, "it is damaged near byte {}", at_); }

    Value read_value() {
        const auto whole = [](std::int64_t value) {
            return Value{.integer = value, .real = static_cast<double>(value)};
        };
        const auto real = [](double value) { return Value{.integer = narrowed<std::int64_t>(value), .real = value}; };
        const char type = number<char>();
        switch (type) {
        case 'B':
        case 'C':
        case 'Z': return whole(number<std::uint8_t>());
        case 'Y': return whole(number<std::int16_t>());
        case 'I': return whole(number<std::int32_t>());
        case 'L': return whole(number<std::int64_t>());
        case 'F': return real(number<float>());
        case 'D': return real(number<double>());
        case 'R':
        case 'S': return {.kind = Value::Kind::text, .bytes = take(number<std::uint32_t>())};
        default: break;
        }
        if (std::string_view{"bcilfd"}.find(type) == std::string_view::npos) refuse();
        const auto count = number<std::uint32_t>(), encoding = number<std::uint32_t>();
        if (encoding > 1) refuse();
        return {Value::Kind::binary_array,    type, encoding == 1, is_big_endian_, count, 0,
                take(number<std::uint32_t>())};
    }

    void read_children(Record& parent, std::uint64_t parent_end, int depth) {
        check_depth(depth);
        while (at_ < parent_end) {
            const std::uint64_t end = offset(), value_count = offset();
            offset();
            const std::string_view name = take(number<std::uint8_t>());
            // A record of zeros closes the list.
            if (end == 0) return;
            if (end > bytes_.size()) refuse_as_short();
            Record& record = parent.children.emplace_back(Record{name});
            for (std::uint64_t i = 0; i < value_count && at_ < end; ++i) record.values.push_back(read_value());
            read_children(record, end, depth + 1);
            if (at_ > end || end > parent_end || record.values.size() < value_count) refuse();
            at_ = end;
        }
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    bool is_big_endian_ = false, is_wide_ = false;
};

/// Takes the words of a text file from its front.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    /// The next character after white space and comments, or 0 at the end.
    char peek() {
        while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == ';'))
            rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
        return rest_.empty() ? '\0' : rest_[0];
    }

    bool skip(char mark) {
        const bool is_there = peek() == mark;
        if (is_there) rest_.remove_prefix(1);
        return is_there;
    }

    /// Empty at a mark.
    std::string_view word() {
        peek();
        const auto ends = [](char c) {
            return is_space(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == '"' || c == ';';
        };
        return take(std::ranges::find_if(rest_, ends) - rest_.begin());
    }

    /// It takes the mark too.
    std::string_view until(char mark) {
        const std::size_t end = rest_.find(mark);
        if (end == std::string_view::npos) refuse_as_short();
        return take(end + 1).substr(0, end);
    }

    const char* position() const { return rest_.data(); }

private:
    static bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    std::string_view rest_;
};

class TextParser {
public:
    explicit TextParser(std::string_view text) : text_(text), words_(text) {}

    RecordFile read() {
        // Before the rest, whose syntax an old file need not follow.
        const std::optional<std::int64_t> version = find_version();
        if (!version) fail(ErrorKind::input, "not an FBX file: it has neither the binary header nor an FBXVersion");
        check_version(*version);
        RecordFile file{*version};
        while (words_.peek() != '\0') read_record(file.root, 0);
        return file;
    }

private:
    std::optional<std::int64_t> find_version() const {
        const auto number_after = [&](std::string_view label, std::size_t length) -> std::optional<double> {
            const std::size_t at = text_.find(label);
            if (at == std::string_view::npos) return std::nullopt;
            return to_number(Words{text_.substr(at + label.size())}.word().substr(0, length));
        };
        if (const auto stated = number_after("FBXVersion:", 5)) return narrowed<std::int64_t>(*stated);
        // As in "; FBX 6.1.0 project file".
        if (const auto comment = number_after("; FBX ", 3)) return narrowed<std::int64_t>(std::round(*comment * 1000));
        return std::nullopt;
    }

    [[noreturn]] void refuse(std::string_view expected) {
        if (words_.peek() == '\0') refuse_as_short();
        fail(ErrorKind::input, "line {}: expected {}", 1 + std::count(text_.data(), words_.position(), '\n'), expected);
    }

    /// Nothing where a mark or the next record follows.
    std::optional<Value> read_value() {
        if (words_.skip('"')) return Value{.kind = Value::Kind::text, .bytes = words_.until('"')};
        Words ahead = words_;
        const std::string_view word = ahead.word();
        if (word.empty() || ahead.peek() == ':') return std::nullopt;
        words_ = ahead;
        if (word.starts_with('*')) {
            if (!words_.skip('{')) refuse("\"{\" after the length of an array");
            if (words_.peek() == 'a') words_.until(':');
            return Value{.kind = Value::Kind::text_array, .bytes = words_.until('}')};
        }
        const std::optional<double> real = interchange::to_real(word);
        if (!real) return Value{.kind = Value::Kind::text, .bytes = word};
        Value value{.integer = narrowed<std::int64_t>(*real), .real = *real};
        std::uint64_t digits = 0;
        const std::string_view magnitude = word.substr(word.starts_with('-') ? 1 : 0);
        const auto [end, error] = std::from_chars(magnitude.begin(), magnitude.end(), digits);
        if (error == std::errc{} && end == magnitude.end())
            value.integer = static_cast<std::int64_t>(word.starts_with('-') ? 0 - digits : digits);
        return value;
    }

    void read_record(Record& parent, int depth) {
        check_depth(depth);
        Record& record = parent.children.emplace_back(Record{words_.word()});
        if (!record || !words_.skip(':')) refuse("a name and a colon");
        do {
            if (const std::optional<Value> value = read_value()) record.values.push_back(*value);
        } while (words_.skip(','));
        if (!words_.skip('{')) return;
        while (!words_.skip('}')) read_record(record, depth + 1);
    }

    std::string_view text_;
    Words words_;
};

template <typename Stored, typename Number>
std::vector<Number> decode(const Value& array, interchange::Budget& budget) {
    // Deflate shrinks nothing further than this.
    constexpr std::uint64_t best_ratio = 1032;
    const std::uint64_t size = array.integer * sizeof(Stored);
    if (size > array.bytes.size() * (array.is_deflated ? best_ratio : 1))
        fail(ErrorKind::input, "{} bytes cannot hold its {} numbers", array.bytes.size(), array.integer);
    budget.reserve(array.integer, sizeof(Number));
    std::string unpacked(array.is_deflated ? size : 0, '\0');
    if (!unpacked.empty()) {
        uLongf length = size;
        const int status = ::uncompress(reinterpret_cast<Bytef*>(unpacked.data()), &length,
                                        reinterpret_cast<const Bytef*>(array.bytes.data()), array.bytes.size());
        if (status != Z_OK || length != size) fail(ErrorKind::input, "its compressed numbers are damaged");
    }
    const char* bytes = array.is_deflated ? unpacked.data() : array.bytes.data();
    std::vector<Number> numbers(array.integer);
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] =
            narrowed<Number>(static_cast<double>(load<Stored>(bytes + i * sizeof(Stored), array.is_big_endian)));
    return numbers;
}

template <typename Number>
std::vector<Number> decode_array(const Value& array, interchange::Budget& budget) {
    switch (array.element) {
    case 'b':
    case 'c': return decode<std::uint8_t, Number>(array, budget);
    case 'i': return decode<std::int32_t, Number>(array, budget);
    case 'l': return decode<std::int64_t, Number>(array, budget);
    case 'f': return decode<float, Number>(array, budget);
    case 'd': return decode<double, Number>(array, budget);
    default: break;
    }
    budget.reserve(array.bytes.size(), sizeof(Number) / 2);
    std::vector<Number> numbers;
    for (Words words{array.bytes}; words.peek() != '\0'; words.skip(',')) {
        const std::string_view word = words.word();
        const std::optional<double> number = interchange::to_real(word);
        numbers.push_back(narrowed<Number>(number ? *number : parse_number(word)));
    }
    return numbers;
}

} // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record absent;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found != children.end() ? *found : absent;
}

std::string_view Record::text(std::size_t place) const {
    return place < values.size() && values[place].kind == Value::Kind::text ? values[place].bytes : std::string_view{};
}

double Record::real(std::size_t place, double fallback) const {
    return place < values.size() && values[place].kind == Value::Kind::number ? values[place].real : fallback;
}

std::int64_t Record::integer(std::size_t place, std::int64_t fallback) const {
    return place < values.size() && values[place].kind == Value::Kind::number ? values[place].integer : fallback;
}

RecordFile read_records(std::string_view bytes) {
    if (bytes.empty()) fail(ErrorKind::input, "the file is empty");
    return bytes.starts_with(BinaryParser::magic) ? BinaryParser{bytes}.read() : TextParser{bytes}.read();
}

template <typename Number>
std::vector<Number> read_array(const Record& record, interchange::Budget& budget) {
    if (!record.values.empty() && record.values[0].kind >= Value::Kind::text_array)
        return within(record.name, [&] { return decode_array<Number>(record.values[0], budget); });
    budget.reserve(record.values.size(), sizeof(Number));
    std::vector<Number> numbers;
    numbers.reserve(record.values.size());
    for (const Value& value : record.values) numbers.push_back(narrowed<Number>(value.real));
    return numbers;
}

template std::vector<double> read_array(const Record&, interchange::Budget&);
template std::vector<std::int32_t> read_array(const Record&, interchange::Budget&);

} // namespace angara::engine::fbx
