#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace angara::engine {

/// A text file without its byte-order mark, and in UTF-8 if it was UTF-16. Other bytes stay as they are.
std::string decode_text(std::string bytes);

/// A name in UTF-8. One that is not valid UTF-8 is read as Windows-1252, or as Latin-1 if it has one of the five bytes
/// that Windows-1252 leaves unassigned. Objects' IDs are hashes of the result, so this rule must not change.
std::string utf8_name(std::string_view name);

/// With each "%20" and the like as its byte.
std::string percent_decoded(std::string_view uri);

/// The whole word as a number, in any locale. It may be infinite or NaN, in the spelling of glibc or of Windows.
std::optional<double> to_number(std::string_view word);

/// The same, or an input error that quotes the word.
double parse_number(std::string_view word);

/// The same, with a decimal comma too, for formats in which a comma has no other meaning.
double parse_local_number(std::string_view word);

} // namespace angara::engine
