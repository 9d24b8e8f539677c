#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace angara::engine {

/// What tells a batch's frames apart.
struct FrameName {
    /// For "{name}" and "{variant}". Whatever they hold, each stays within one part of a path.
    std::string scene, variant;
    /// For a run of "#", which gives its least number of digits. Without it, "#" is an ordinary character.
    std::optional<int> number;
};

/// Where the file's own name has a "#", its folders keep theirs.
std::filesystem::path fill_pattern(const std::filesystem::path& pattern, const FrameName& name);

/// For `glob`. It matches all that the pattern can be filled to, and some more.
std::string as_wildcards(const std::filesystem::path& pattern);

} // namespace angara::engine
