#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace angara::viewer {

/// Notices by their size and time when files change, appear or go. Unlike inotify, that works on network folders too.
class FileWatch {
public:
    /// Watches these files too, as they are now. Those that it knows keep their state.
    void add(const std::vector<std::filesystem::path>& files);
    /// Stops watching all others.
    void keep_only(const std::vector<std::filesystem::path>& files);
    /// Takes the files' present state as known.
    void accept();

    /// Whether a file has changed since it was last known, and none since the last call, so that its writer is done.
    bool has_changed();

private:
    using Stamps = std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    Stamps present() const;

    Stamps known_, last_seen_;
};

} // namespace angara::viewer
