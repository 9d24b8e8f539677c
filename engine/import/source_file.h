#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/error.h"
#include "import/import.h"

namespace angara::engine {

/// The file that is being imported: it finds the files that this one names, and takes the warnings about it. Errors
/// leave the file's name out, since `import_scene` puts it in front of them.
class SourceFile {
public:
    SourceFile(std::filesystem::path path, ImportOptions options)
        : path_(std::move(path)), options_(std::move(options)) {}

    const std::filesystem::path& path() const { return path_; }
    const ImportOptions& options() const { return options_; }

    /// The regular file that `name` means, despite Windows separators, letter case or its author's own folders.
    /// Looks from `folder`, or else from this file's.
    std::optional<std::filesystem::path> locate(std::string_view name, const std::filesystem::path& folder = {}) const;

    /// Logs each distinct message once, or throws it under `strict`.
    void warn(const std::string& message);

    /// Notes a feature of the file that is left out, for the one warning of `report_ignored`.
    void ignore(std::string feature) { ignored_.insert(std::move(feature)); }
    void report_ignored();

private:
    std::filesystem::path path_;
    ImportOptions options_;
    std::set<std::string> warnings_, ignored_;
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
