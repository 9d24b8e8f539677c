#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace angara::engine {

using PieceWriter = std::function<void(std::string_view piece)>;

/// As `write_file_atomically`, for a file that is too large to hold: `produce` gives it piece by piece.
void write_file_in_pieces(const std::filesystem::path& path, const std::function<void(const PieceWriter&)>& produce);

} // namespace angara::engine
