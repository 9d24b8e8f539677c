#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace angara::engine::obj {

struct Statement {
    /// The first word, in lower case.
    std::string key;
    /// Trimmed.
    std::string_view rest;
    std::size_t line = 0;
};

/// Calls `visit` for each statement of an OBJ or MTL file. Copes with any line ending, comments and continued lines.
/// Errors get the line's number.
void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& visit);

/// Removes the first word and the blanks after it. Empty at the end.
std::string_view take_word(std::string_view& text);

} // namespace angara::engine::obj
