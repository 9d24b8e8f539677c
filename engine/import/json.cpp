#include "import/json.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace angara::engine {
namespace {

/// Levenshtein's.
std::size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Every value holds its path, so a path must stay short whatever the keys are.
std::string shortened(std::string path) {
    constexpr std::size_t longest = 200;
    return path.size() > longest ? "..." + path.substr(path.size() - longest) : std::move(path);
}

/// Builds the document as nlohmann::json::parse does, to a limited depth. A parser callback could set the limit too,
/// but takes quadratic time on a list of objects.
class DepthLimitedBuilder : public nlohmann::detail::json_sax_dom_parser<nlohmann::json> {
public:
    using json_sax_dom_parser::json_sax_dom_parser;

    bool start_object(std::size_t size) { return descend(1) && json_sax_dom_parser::start_object(size); }
    bool start_array(std::size_t size) { return descend(1) && json_sax_dom_parser::start_array(size); }
    bool end_object() { return descend(-1) && json_sax_dom_parser::end_object(); }
    bool end_array() { return descend(-1) && json_sax_dom_parser::end_array(); }

private:
    bool descend(int levels) {
        constexpr int max_depth = 200;
        depth_ += levels;
        if (depth_ > max_depth) fail(ErrorKind::input, "the JSON is nested more than {} deep", max_depth);
        return true;
    }

    int depth_ = 0;
};

} // namespace

bool Json::is_null() const { return value_ && value_->is_null(); }
bool Json::is_number() const { return value_ && value_->is_number(); }
bool Json::is_text() const { return value_ && value_->is_string(); }
bool Json::is_array() const { return value_ && value_->is_array(); }
bool Json::is_object() const { return value_ && value_->is_object(); }

std::string Json::dump() const { return value_ ? value_->dump(-1, ' ', true) : ""; }

void Json::refuse(std::string_view reason) const {
    fail(ErrorKind::input, "{}{}{}", path_, path_.empty() ? "" : ": ", reason);
}

void Json::expect(bool matches, std::string_view what) const {
    if (matches) return;
    if (!value_) refuse(fmt::format("is missing; give {}", what));
    constexpr int longest_quote = 40;
    const std::string found = dump();
    refuse(fmt::format("expected {}, not {:.{}}{}", what, found, longest_quote,
                       found.size() > longest_quote ? "..." : ""));
}

Json Json::operator[](std::string_view key) const {
    Json member;
    member.key_ = key;
    member.path_ = shortened(path_.empty() ? member.key_ : path_ + "." + member.key_);
    if (!value_) return member;
    expect(is_object(), "an object");
    if (const auto found = value_->find(key); found != value_->end()) member.value_ = &*found;
    return member;
}

std::size_t Json::size() const {
    if (!value_) return 0;
    expect(is_array(), "a list");
    return value_->size();
}

Json Json::element(std::size_t index) const {
    Json child;
    child.path_ = fmt::format("{}[{}]", path_, index);
    if (index >= size()) refuse(fmt::format("index {} is past its {} entries", index, size()));
    child.value_ = &(*value_)[index];
    return child;
}

Json Json::referred_to_by(const Json& reference) const {
    const auto index = static_cast<std::size_t>(reference.integer(0, std::numeric_limits<int>::max()));
    if (index >= size()) reference.refuse(fmt::format("index {} is past the {} {}", index, size(), key_));
    return element(index);
}

Json Json::named_by(const Json& reference) const {
    const std::string name = reference.text();
    if (Json member = (*this)[name]) return member;
    const std::vector<Json> all = members();
    std::vector<std::string_view> names(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) names[i] = all[i].key_;
    reference.refuse(fmt::format("there is no \"{}\" in {}; {}", name, path_, suggest(name, names)));
}

std::vector<Json> Json::elements() const {
    std::vector<Json> children(size());
    for (std::size_t i = 0; i < children.size(); ++i) children[i] = element(i);
    return children;
}

std::vector<Json> Json::members() const {
    std::vector<Json> children;
    if (!value_) return children;
    expect(is_object(), "an object");
    for (auto member = value_->begin(); member != value_->end(); ++member) children.push_back((*this)[member.key()]);
    return children;
}

double Json::real() const {
    expect(is_number(), "a number");
    const auto value = value_->get<double>();
    expect(std::abs(value) <= std::numeric_limits<float>::max(), "a number below 3.4e38");
    return value;
}

float Json::number(std::optional<float> fallback) const {
    return !value_ && fallback ? *fallback : static_cast<float>(real());
}

std::int64_t Json::integer(std::int64_t low, std::int64_t high, std::optional<std::int64_t> fallback) const {
    if (!value_ && fallback) return *fallback;
    const double value = is_number() ? value_->get<double>() : std::nan("");
    if (value != std::floor(value) || value < static_cast<double>(low) || value > static_cast<double>(high)) {
        expect(false, fmt::format("a whole number from {} to {}", low, high));
    }
    return static_cast<std::int64_t>(value);
}

bool Json::boolean(std::optional<bool> fallback) const {
    if (!value_ && fallback) return *fallback;
    expect(value_ && value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

std::string Json::text(std::optional<std::string_view> fallback) const {
    if (!value_ && fallback) return std::string{*fallback};
    expect(is_text(), "a string");
    return value_->get<std::string>();
}

std::vector<double> Json::reals(std::size_t count) const {
    if (!is_array() || size() != count) expect(false, fmt::format("a list of {} numbers", count));
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = element(i).real();
    return values;
}

std::size_t Json::choice(const std::vector<std::string_view>& names) const {
    if (!value_) expect(false, fmt::format("one of {}", fmt::join(names, ", ")));
    const std::string name = text();
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) refuse(fmt::format("\"{}\" is unknown; {}", name, suggest(name, names)));
    return found - names.begin();
}

void Json::allow_keys(const std::vector<std::string_view>& keys) const {
    if (!value_) return;
    expect(is_object(), "an object");
    for (auto member = value_->begin(); member != value_->end(); ++member) {
        if (std::find(keys.begin(), keys.end(), member.key()) != keys.end()) continue;
        (*this)[member.key()].refuse("unknown key; " + suggest(member.key(), keys));
    }
}

namespace {

/// Whether one could be a slip for the other, or a shortening.
bool is_near(std::string_view typed, std::string_view name, std::size_t distance) {
    const std::string a = lower_case(std::string{typed}), b = lower_case(std::string{name});
    const bool is_part =
        std::min(a.size(), b.size()) >= 3 && (a.find(b) != std::string::npos || b.find(a) != std::string::npos);
    return is_part || distance <= std::max<std::size_t>(2, std::max(a.size(), b.size()) / 3);
}

std::string choices_of(const std::vector<std::string_view>& names) {
    constexpr std::size_t most = 40;
    const auto end = names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), most));
    return fmt::format("valid: {}{}", fmt::join(names.begin(), end, ", "),
                       end == names.end() ? "" : fmt::format(", and {} more", names.end() - end));
}

} // namespace

std::string suggest(std::string_view name, const std::vector<std::string_view>& names) {
    if (names.empty()) return "there are none to choose from";
    const auto distance = [&](std::string_view other) {
        constexpr std::size_t compared = 100;
        return edit_distance(lower_case(std::string{name.substr(0, compared)}),
                             lower_case(std::string{other.substr(0, compared)}));
    };
    constexpr std::size_t most_compared = 10000;
    std::vector<std::size_t> distances(std::min(names.size(), most_compared));
    for (std::size_t i = 0; i < distances.size(); ++i) distances[i] = distance(names[i]);
    const auto nearest = names.begin() + (std::min_element(distances.begin(), distances.end()) - distances.begin());
    if (!is_near(name, *nearest, *std::min_element(distances.begin(), distances.end()))) return choices_of(names);
    constexpr std::size_t most_listed = 12;
    const bool list = names.size() > 1 && names.size() <= most_listed;
    return fmt::format("did you mean \"{}\"?{}", *nearest,
                       list ? fmt::format(" (valid: {})", fmt::join(names, ", ")) : "");
}

nlohmann::json parse_json(std::string_view text) {
    try {
        nlohmann::json root;
        DepthLimitedBuilder builder{root};
        nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
        return root;
    } catch (const nlohmann::json::exception& error) {
        // The message starts with the library's code, and may end by quoting megabytes.
        const std::string_view message = error.what();
        const bool is_misencoded = message.find("ill-formed UTF-8") != std::string_view::npos;
        fail(ErrorKind::input, "not valid JSON: {}{}", message.substr(message.find(']') + 2, 200),
             is_misencoded ? "; save the file as UTF-8" : "");
    }
}

} // namespace angara::engine
