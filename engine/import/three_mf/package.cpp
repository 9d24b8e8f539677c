#include "import/three_mf/package.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "import/source_file.h"
#include "import/text_encoding.h"

namespace angara::engine::three_mf {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::string_view required_text(const pugi::xml_node& element, std::string_view attribute) {
    const std::optional<std::string_view> text = text_of(element, attribute);
    if (!text) fail(ErrorKind::input, "<{}> has no \"{}\"", name_of(element), attribute);
    return *text;
}

} // namespace

Package::Package(std::string bytes) : size_(bytes.size()), zip_(std::move(bytes), ZipReader::Names::any) {
    for (const std::string& name : zip_.names()) entries_.emplace(key_of(name), name);
}

std::string Package::key_of(std::string_view part) {
    std::string key = lower_case(percent_decoded(part));
    std::ranges::replace(key, '\\', '/');
    return std::filesystem::path{"/" + key}.lexically_normal().relative_path().string();
}

std::string Package::read(std::string_view part) {
    const auto entry = entries_.find(key_of(part));
    if (entry == entries_.end()) fail(ErrorKind::input, "the package has no part \"{}\"", part);
    reserve(zip_.size(entry->second));
    return zip_.read(entry->second, max_file_size);
}

pugi::xml_node Package::xml(std::string_view part) {
    const std::string key = key_of(part);
    if (const auto known = documents_.find(key); known != documents_.end())
        return known->second.tree.document_element();
    std::string text = decode_text(read(part));
    // What pugixml takes for an element with the text after it, and for an attribute.
    reserve(128 * std::ranges::count(text, '<') + 40 * std::ranges::count(text, '='));
    Document& document = documents_[key];
    document.text = std::move(text);
    // It expands no entities but XML's own, and opens no other file.
    const pugi::xml_parse_result result = document.tree.load_buffer_inplace(document.text.data(), document.text.size());
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc{};
    if (!result) {
        documents_.erase(key);
        fail(ErrorKind::input, "its part \"{}\" is not XML: {} at byte {}", part, lower_case(result.description()),
             result.offset);
    }
    return document.tree.document_element();
}

std::string Package::root_model() {
    constexpr const char *relationships = "/_rels/.rels", *usual = "/3D/3dmodel.model";
    for (const pugi::xml_node& link : contains(relationships) ? xml(relationships) : pugi::xml_node{}) {
        if (text_of(link, "Type").value_or("").ends_with("/3dmodel")) return std::string{required_text(link, "Target")};
    }
    if (!contains(usual)) fail(ErrorKind::input, "not a 3MF package: it is a ZIP file without a model");
    return usual;
}

void Package::reserve(std::uint64_t bytes) {
    // A mesh's XML packs to about a seventh, and its tree and triangles take six times as much.
    constexpr std::uint64_t allowance = 256 << 20, best_ratio = 512;
    const std::uint64_t limit = allowance + best_ratio * size_;
    if ((reserved_ += bytes) <= limit) return;
    fail(ErrorKind::input, "it unpacks to more than {}, which is the limit for a 3MF file of {}", format_bytes(limit),
         format_bytes(size_));
}

std::string_view name_of(const pugi::xml_node& element) { return without_prefix(element.name()); }

pugi::xml_node child_of(const pugi::xml_node& element, std::string_view name) {
    return element.find_child([&](const pugi::xml_node& child) { return name_of(child) == name; });
}

std::optional<std::string_view> text_of(const pugi::xml_node& element, std::string_view attribute) {
    for (const pugi::xml_attribute& given : element.attributes()) {
        if (without_prefix(given.name()) != attribute) continue;
        if (const std::string_view text = trimmed(given.value()); !text.empty()) return text;
    }
    return std::nullopt;
}

std::uint32_t parse_index(std::string_view word) {
    std::uint32_t index = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, index);
    if (error != std::errc{} || stop != end)
        fail(ErrorKind::input, "\"{}\" is not an index", utf8_name(word.substr(0, 40)));
    return index;
}

std::optional<std::uint32_t> index_of(const pugi::xml_node& element, std::string_view attribute) {
    const std::optional<std::string_view> text = text_of(element, attribute);
    // Some writers give -1 for none.
    return text && *text != "-1" ? std::optional{parse_index(*text)} : std::nullopt;
}

std::uint32_t required_index(const pugi::xml_node& element, std::string_view attribute) {
    return parse_index(required_text(element, attribute));
}

double required_number(const pugi::xml_node& element, std::string_view attribute) {
    return parse_local_number(required_text(element, attribute));
}

std::vector<std::string_view> words_of(const pugi::xml_node& element, std::string_view attribute) {
    // The parser has turned all white space into spaces.
    std::vector<std::string_view> words = split(text_of(element, attribute).value_or(""), ' ');
    std::erase(words, "");
    return words;
}

} // namespace angara::engine::three_mf
