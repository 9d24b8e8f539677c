#include "viewer/logic/file_watch.h"

#include <set>
#include <utility>

namespace angara::viewer {
namespace {

namespace fs = std::filesystem;

/// A missing file has a stamp too.
std::pair<fs::file_time_type, std::uintmax_t> stamp_of(const fs::path& file) {
    std::error_code ignored;
    return {fs::last_write_time(file, ignored), fs::file_size(file, ignored)};
}

} // namespace

void FileWatch::add(const std::vector<fs::path>& files) {
    for (const fs::path& file : files) known_.try_emplace(file, stamp_of(file));
}

void FileWatch::keep_only(const std::vector<fs::path>& files) {
    const std::set<fs::path> wanted{files.begin(), files.end()};
    std::erase_if(known_, [&](const auto& entry) { return !wanted.contains(entry.first); });
}

void FileWatch::accept() { known_ = present(); }

bool FileWatch::has_changed() {
    const Stamps now = present();
    return std::exchange(last_seen_, now) == now && now != known_;
}

FileWatch::Stamps FileWatch::present() const {
    Stamps stamps = known_;
    for (auto& [file, stamp] : stamps) stamp = stamp_of(file);
    return stamps;
}

} // namespace angara::viewer
