#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/json.h"

namespace angara::engine::scene_file {

inline constexpr int format_version = 1;

using Names = std::vector<std::string_view>;

/// The keys of each kind of object and the values of each kind of choice, under their names in the schema's `$defs`.
/// A test compares the two.
const std::map<std::string, Names>& vocabulary();

/// Refuses a key that an object of this kind does not have.
inline void check_keys(const Json& object, const std::string& kind) { object.allow_keys(vocabulary().at(kind)); }

/// The values of a choice are listed in the order of its enumeration.
template <typename Enum>
Enum choose(const Json& text, const std::string& kind, std::optional<Enum> fallback = {}) {
    return !text && fallback ? *fallback : static_cast<Enum>(text.choice(vocabulary().at(kind)));
}

template <typename Enum>
std::string_view name_of(Enum value, const std::string& kind) {
    return vocabulary().at(kind).at(static_cast<std::size_t>(value));
}

/// For an object whose `key` says which variety of `kind` it is: checks its keys, and returns that variety.
template <typename Enum>
Enum choose_variety(const Json& object, std::string_view key, const std::string& kind) {
    const auto variety = choose<Enum>(object[key], kind + "_type");
    check_keys(object, kind + "." + object[key].text());
    return variety;
}

} // namespace angara::engine::scene_file
