#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <sys/types.h>

namespace angara::engine {

/// Finds names in any letter case. Each folder is listed once, by whatever path it is reached. Thread-safe.
class FolderListings {
public:
    /// The name as the folder has it. The lowest wins, since a listing has no fixed order.
    std::optional<std::string> find(const std::filesystem::path& folder, const std::string& name);

private:
    /// By the name in lower case.
    using Names = std::map<std::string, std::string>;

    std::mutex mutex_;
    std::map<std::pair<dev_t, ino_t>, Names> folders_;
};

} // namespace angara::engine
