#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace angara::engine::obj {

/// Calls `visit` for each line of an OBJ or MTL file, blank ones included, with its first word and the trimmed rest.
/// Copes with a byte-order mark, any line ending, comments and continued lines. Errors get the line's number.
void for_each_line(std::string_view text,
                   const std::function<void(std::string_view key, std::string_view rest)>& visit);

std::vector<std::string_view> split_words(std::string_view text);

} // namespace angara::engine::obj
