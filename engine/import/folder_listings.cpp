#include "import/folder_listings.h"

#include <sys/stat.h>

#include "base/text.h"

namespace angara::engine {

std::optional<std::string> FolderListings::find(const std::filesystem::path& folder, const std::string& name) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0) return std::nullopt;

    const std::lock_guard lock{mutex_};
    const auto [listing, is_new] = folders_.try_emplace({status.st_dev, status.st_ino});
    Names& names = listing->second;
    if (is_new) {
        std::error_code error;
        for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end;
             entry.increment(error)) {
            const std::string own = entry->path().filename();
            std::string& lowest = names[lower_case(own)];
            if (lowest.empty() || own < lowest) lowest = own;
        }
    }
    const auto found = names.find(lower_case(name));
    return found != names.end() ? std::optional{found->second} : std::nullopt;
}

} // namespace angara::engine
