#include "base/file_claims.h"

#include <sys/stat.h>

#include "base/error.h"
#include "base/file_probe.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_input(const fs::path& path) {
    fail(ErrorKind::input,
         "{} is named twice and would be overwritten; no output may overwrite an input, so choose another name",
         path.string());
}

} // namespace

void FileClaims::add_input(const fs::path& path) {
    if (path.empty()) return;
    const fs::path place = resolved_path(path);
    if (outputs_.contains(digest(place.native()))) refuse_input(path);
    inputs_.insert(digest(place.native()));
    if (struct stat file{}; ::stat(place.c_str(), &file) == 0) input_inodes_[{file.st_dev, file.st_ino}] = place;
}

void FileClaims::add_output(const fs::path& path) {
    if (is_stream(path)) return;
    const fs::path place = resolved_path(path);
    check_place(path, place);
    outputs_.insert(digest(place.native()));
}

void FileClaims::check_output(const fs::path& path) const {
    if (!is_stream(path)) check_place(path, resolved_path(path));
}

void FileClaims::check_place(const fs::path& path, const fs::path& place) const {
    const Digest name = digest(place.native());
    if (inputs_.contains(name)) refuse_input(path);
    if (outputs_.contains(name)) {
        fail(ErrorKind::input, "{} is named twice and would be overwritten; give each output a name of its own",
             path.string());
    }
    struct stat file {};
    if (::stat(place.c_str(), &file) != 0) return;
    // An input may have been deleted since, and its number given to this file.
    const auto input = input_inodes_.find({file.st_dev, file.st_ino});
    if (std::error_code error; input != input_inodes_.end() && fs::equivalent(input->second, place, error))
        refuse_input(path);
}

} // namespace angara::engine
