// The archive: a whole scene in one ZIP file. docs/reference/archive.md describes the format.
#pragma once

#include <filesystem>
#include <string>

#include "import/source_file.h"

namespace angara::engine {

/// By its extension.
bool is_archive(const std::filesystem::path& path);

/// The bytes of an archive with the scene, the settings and the look. Throws an input error for an invalid scene.
std::string encode_archive(const ImportedScene& imported, bool compresses = true);

/// The valid scene in the bytes of an archive. `source` gives the options and takes the warnings; no file is read.
ImportedScene decode_archive(std::string bytes, const SourceFile& source);

/// Throws an input error for another extension or for a scene that would not load again, and an output error. `target`
/// is then as it was.
void save_archive(const std::filesystem::path& target, const ImportedScene& imported);

/// Throws now what `save_archive` would for this name.
void check_archive_target(const std::filesystem::path& target);

} // namespace angara::engine
