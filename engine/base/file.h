#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace angara::engine {

/// The whole of a regular file. Throws an input error that names the file and the cause.
std::string read_file(const std::filesystem::path& path);

/// The same for a file that is open already; `path` is for the error.
std::string read_file(const Descriptor& file, const std::filesystem::path& path);

/// Writes a temporary file beside `path` and renames it, so that `path` is either whole or as it was before.
/// Throws an output error that names the file and the cause.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// The same for files that the program names and owns: whatever is at `path`, a link too, is replaced, and the file has
/// exactly these permissions from the start.
void replace_file(const std::filesystem::path& path, std::string_view bytes, std::filesystem::perms permissions);

/// Throws the error that `write_file_atomically` would for a missing folder, a folder in the file's place or a lack of
/// permission. Leaves nothing behind.
void check_writable(const std::filesystem::path& path);

} // namespace angara::engine
