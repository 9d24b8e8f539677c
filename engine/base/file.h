#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace angara::engine {

/// The whole of a regular file. Throws an input error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// Writes a temporary file beside `path` and renames it, so that `path` is either whole or as it was before.
/// Throws an output error that names the file and the cause.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// Throws the error that `write_file_atomically` would for a missing folder, a folder in the file's place or a lack of
/// permission. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

} // namespace angara::engine
