#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/error.h"
#include "import/file_access.h"
#include "import/import.h"

namespace angara::engine {

class ZipReader;

/// No path from the scene's folder begins with it.
inline constexpr std::string_view reading_mark = "/reading ";
/// After it, a note has a picture revision, a space and a reason.
inline constexpr std::string_view correction_mark = "/reading correction ";

/// The file that is being imported: it finds and reads the files that this one names, and takes the warnings about it.
/// Importers touch the file system through it alone. Errors leave the file's name out, since `import_scene` puts it in
/// front of them. Thread-safe.
class SourceFile {
public:
    SourceFile(std::filesystem::path path, ImportOptions options);

    /// For a model or scene file that this one names. They share their confinement, `files` and `ignored`.
    SourceFile nested(std::filesystem::path path, ImportOptions options) const;

    /// For what this file, an archive, holds: `locate` and `read` then know its entries and no other file.
    SourceFile inside(std::shared_ptr<const ZipReader> zip) const;

    const std::filesystem::path& path() const { return path_; }
    /// The same for all paths that lead to this file.
    std::filesystem::path identity() const;
    const ImportOptions& options() const { return options_; }

    /// The regular file that `name` means, despite Windows separators, letter case or its author's own folders.
    /// Looks from `folder`, or else from this file's, and never outside `ImportOptions::confine`.
    std::optional<std::filesystem::path> locate(std::string_view name, const std::filesystem::path& folder = {}) const;

    /// The same for a name with `<UDIM>`: the tiles, by their numbers, in the first folder that has any.
    std::map<int, std::filesystem::path> locate_tiles(std::string_view name,
                                                      const std::filesystem::path& folder = {}) const;

    /// The bytes of this file, or of another. Throws an input error for one that is not regular, too large or outside
    /// `ImportOptions::confine`.
    std::string read() const { return read(path_); }
    std::string read(const std::filesystem::path& file, std::uint64_t max_size = max_file_size) const;

    /// Logs each distinct message once, or throws it under `strict`.
    void warn(const std::string& message) const;

    /// Notes what the files' bytes do not tell and what may differ between machines, such as an image that this one
    /// could not decode. `what` names no folder outside the scene's, and stays the same in later releases.
    void note_reading(const std::string& what) const;

    /// Notes that releases before this picture revision read the file as another picture, so that their samples are not
    /// added to. `reason` is a clause, as in session/corrections.cpp, and stays the same in later releases.
    void note_correction(int revision, std::string_view reason) const;

    /// Notes a feature of the file that is left out, for the one warning of `report_ignored`.
    void ignore(std::string feature);
    void report_ignored() const;

    /// What was read and what was left out, sorted and each once.
    std::vector<std::filesystem::path> files() const;
    std::vector<std::string> ignored() const;
    /// What `locate` has found, read or not.
    std::vector<std::filesystem::path> located_files() const;
    /// As in `ImportedScene`. The notes on reading are among them, each after `reading_mark`.
    std::set<std::string> contents() const;

private:
    struct Shared;
    std::filesystem::path path_;
    ImportOptions options_;
    std::shared_ptr<Shared> shared_;
    /// Within an archive: its entries, and what stands before an entry's name in a path.
    std::shared_ptr<const ZipReader> zip_;
    std::string zip_prefix_;
};

/// Calls `action`, and puts `place` in front of any error that it throws.
template <typename Action>
auto within(std::string_view place, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        fail(error.kind(), "{}: {}", place, error.what());
    }
}

} // namespace angara::engine
