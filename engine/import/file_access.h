#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace angara::engine {

/// In bytes, for any file of a scene.
inline constexpr std::uint64_t max_file_size = std::uint64_t{16} << 30;

/// The importers' one way to the file system. Confined to a folder, it never looks at anything outside, so not even its
/// errors tell what exists there.
class FileAccess {
public:
    /// An empty `confine` allows every file. Throws an input error where it is not a folder.
    explicit FileAccess(const std::filesystem::path& confine);

    /// A path to the same place that is safe to look at, or none where the way there leaves the folder.
    std::optional<std::filesystem::path> admit(const std::filesystem::path& path) const;

    /// The whole of a regular file. Throws an input error that names the file and the cause.
    std::string read(const std::filesystem::path& path, std::uint64_t max_size = max_file_size) const;

private:
    /// The folder as its user wrote it, and without links. Both are absolute.
    std::filesystem::path given_root_, root_;
};

} // namespace angara::engine
