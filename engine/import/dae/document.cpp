#include "import/dae/document.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "import/interchange/number.h"

namespace angara::engine::dae {
namespace {

template <typename Visit>
void for_each_word(const Element& element, interchange::Budget& budget, const Visit& visit) {
    const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    // A comment cuts the text in pieces.
    for (const Element& piece : element.children()) {
        const std::string_view text = piece.value();
        budget.reserve(1 + text.size(), 4);
        for (const char* at = text.begin(); (at = std::find_if_not(at, text.end(), is_space)) != text.end();) {
            const char* start = std::exchange(at, std::find_if(at, text.end(), is_space));
            visit(std::string_view{start, at});
        }
    }
}

double to_double(std::string_view word) {
    if (word.ends_with(',')) word.remove_suffix(1);
    const std::optional<double> number = interchange::to_real(word);
    return number ? *number : parse_local_number(word);
}

/// The places in a row that are read: those of the parameters with a name, or else all.
std::vector<std::size_t> used_columns(const Element& accessor, std::size_t stride) {
    std::vector<std::size_t> columns;
    std::size_t place = 0;
    for (const Element& parameter : accessor.children("param")) {
        if (parameter.attribute("name") && place < stride) columns.push_back(place);
        ++place;
    }
    // One parameter may be a whole matrix.
    if (place == stride && !columns.empty()) return columns;
    columns.resize(stride);
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
}

} // namespace

std::string name_of(const Element& element) {
    const std::string_view name = attribute_of(element, "name");
    return utf8_name(name.empty() ? attribute_of(element, "id") : name);
}

void for_each_below(const Element& top, const std::function<void(const Element&)>& visit) {
    top.find_node([&](const Element& element) {
        if (element.type() == pugi::node_element) visit(element);
        return false;
    });
}

Document::Document(SourceFile& source) : source_(source), text_(decode_text(source.read())), budget_(text_.size()) {
    if (text_.empty()) fail(ErrorKind::input, "the file is empty");
    const bool is_whole = text_.rfind("</COLLADA") != std::string::npos;
    const pugi::xml_parse_result result = tree_.load_buffer_inplace(
        text_.data(), text_.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc{};
    if (tag_of(root()) != "COLLADA") fail(ErrorKind::input, "not a DAE file: it does not start with <COLLADA>");
    if (!result && !is_whole) fail(ErrorKind::input, "the file is cut short: it does not end with </COLLADA>");
    if (!result) fail(ErrorKind::input, "its XML is damaged near byte {}: {}", result.offset, result.description());
    for_each_below(root(), [&](const Element& element) {
        const std::string_view id = attribute_of(element, "id");
        if (id.empty()) return;
        by_id_.try_emplace({id, "", {}}, element);
        by_id_.try_emplace({id, tag_of(element), {}}, element);
        by_id_.try_emplace({id, tag_of(element), element.parent()}, element);
    });
}

Element Document::find(std::string_view tag, std::string_view id, const Element& scope) const {
    if (id.starts_with('#')) id.remove_prefix(1);
    const std::string decoded = percent_decoded(id);
    for (const std::string_view spelling : {id, std::string_view{decoded}}) {
        for (const Element& parent : {scope, Element{}}) {
            if (const auto found = by_id_.find({spelling, tag, parent}); found != by_id_.end()) return found->second;
        }
    }
    return {};
}

Element Document::follow(const Element& from, const char* attribute, std::string_view tag) const {
    const std::string_view url = attribute_of(from, attribute);
    const Element found = find(tag, url);
    if (found) return found;
    if (!url.starts_with('#') && url.find('#') != std::string_view::npos) {
        source_.ignore("what it takes from other DAE files");
    } else {
        source_.warn(fmt::format("<{}> refers to \"{:.200}\", which is not in the file", tag_of(from), utf8_name(url)));
    }
    return {};
}

std::vector<double> Document::reals(const Element& element) const {
    std::vector<double> numbers;
    within(tag_of(element), [&] {
        for_each_word(element, budget_, [&](std::string_view word) { numbers.push_back(to_double(word)); });
    });
    return numbers;
}

double Document::real(const Element& element, double fallback) const {
    const std::vector<double> numbers = reals(element);
    return numbers.empty() ? fallback : numbers[0];
}

std::vector<std::uint32_t> Document::indices(const Element& element) const {
    std::vector<std::uint32_t> numbers;
    for_each_word(element, budget_, [&](std::string_view word) {
        std::int64_t number = 0;
        const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
        if (error != std::errc{} || end != word.end())
            fail(ErrorKind::input, "<{}>: \"{}\" is not an index", tag_of(element), utf8_name(word.substr(0, 40)));
        // Exporters write -1 for none.
        numbers.push_back(number < 0 || number > UINT32_MAX ? UINT32_MAX : static_cast<std::uint32_t>(number));
    });
    return numbers;
}

Table Document::read_table(const Element& given) const {
    const Element array = given.find_child([](const Element& child) { return tag_of(child).ends_with("_array"); });
    const Element accessor = given.child("technique_common").child("accessor");
    const Element stored = array ? array : find("", attribute_of(accessor, "source"));
    Table table;
    if (tag_of(stored) != "float_array" && tag_of(stored) != "int_array") {
        for_each_word(stored, budget_, [&](std::string_view word) { table.names.push_back(word); });
        return table;
    }
    const std::vector<double> numbers = reals(stored);
    const std::size_t stride = std::max(accessor.attribute("stride").as_uint(1), 1U);
    const std::size_t offset = accessor.attribute("offset").as_uint();
    if (offset + stride > numbers.size()) return table;
    const std::vector<std::size_t> columns = used_columns(accessor, stride);
    // The array's length is more often right than the count that the accessor states.
    table = {columns.size(), (numbers.size() - offset) / stride};
    if (!array) table.rows = std::min<std::size_t>(table.rows, accessor.attribute("count").as_uint(UINT32_MAX));
    table.numbers.reserve(table.rows * table.width);
    for (std::size_t row = 0; row < table.rows; ++row) {
        for (const std::size_t column : columns) table.numbers.push_back(numbers[offset + row * stride + column]);
    }
    return table;
}

const Table& Document::table(const Element& input, const Element& scope) const {
    const std::string_view url = attribute_of(input, "source");
    const Element given = find("source", url, scope);
    if (!given) fail(ErrorKind::input, "the source \"{:.200}\" is not in the file", utf8_name(url));
    const auto known = tables_.find(given);
    return known != tables_.end() ? known->second : tables_[given] = read_table(given);
}

const Table& Document::table(const Element& owner, const char* semantic, const Element& scope) const {
    static const Table none;
    const Element input = owner.find_child_by_attribute("input", "semantic", semantic);
    return input ? table(input, scope) : none;
}

} // namespace angara::engine::dae
