// JSON with comments, as text. Only `refuse_repeated_keys` and `with_member` need it to be valid.
#pragma once

#include <string>
#include <string_view>

namespace angara::engine {

/// Forgives what people type: drops a comma before a closing bracket, and doubles a backslash that starts no escape.
std::string relaxed_json(std::string_view text);

/// Throws an input error where an object has a key twice; a parser keeps the last without a word.
void refuse_repeated_keys(std::string_view text);

/// Replaces the value of a key of the outermost object, or adds the member at its end. All else stays, comments too.
std::string with_member(std::string_view text, std::string_view key, std::string_view value);

} // namespace angara::engine
