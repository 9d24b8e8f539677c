// A file's place, and what can be found out about it without reading or writing all of it.
#pragma once

#include <filesystem>
#include <string>

namespace angara::engine {

/// Absolute and without links, so that all spellings of one place agree, whether or not a file is there.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// Whether it is a pipe or a device such as /dev/null, which is written to and never replaced.
bool is_stream(const std::filesystem::path& path);

/// Up to `size` bytes from the start of a regular file. Empty where there are none to read, for whatever reason.
std::string read_start(const std::filesystem::path& path, std::size_t size);

/// As `check_writable`, for a file whose folders will be made when it is written.
void check_creatable(const std::filesystem::path& path);

/// With those above it. Throws an output error.
void make_folder(const std::filesystem::path& folder);

} // namespace angara::engine
