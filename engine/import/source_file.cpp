#include "import/source_file.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "base/hash.h"
#include "base/printable.h"
#include "base/text.h"
#include "image/udim.h"
#include "import/archive/zip.h"
#include "import/folder_listings.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// The entry of `folder` with this name in any letter case.
std::optional<fs::path> find_entry(const FileAccess& access, FolderListings& listings, const fs::path& folder,
                                   const fs::path& name) {
    std::error_code error;
    // A place that may not be looked at can still lie on the way to one that may.
    const std::optional<fs::path> exact = access.admit(folder / name), listed = access.admit(folder / ".");
    if (!exact || !listed || fs::exists(*exact, error)) return folder / name;
    const std::optional<std::string> found = listings.find(*listed, name);
    return found ? std::optional{folder / *found} : std::nullopt;
}

std::optional<fs::path> find_file(const FileAccess& access, FolderListings& listings, fs::path folder,
                                  const fs::path& relative) {
    for (const fs::path& component : relative) {
        const auto entry = find_entry(access, listings, folder, component);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    std::error_code error;
    const std::optional<fs::path> file = access.admit(folder);
    return file && fs::is_regular_file(*file, error) ? std::optional{folder} : std::nullopt;
}

/// The lowest tile, where the path's last part has `<UDIM>`.
std::optional<fs::path> find_file_or_tile(const FileAccess& access, FolderListings& listings, fs::path folder,
                                          const fs::path& relative) {
    const std::string pattern = relative.filename();
    if (!names_tiles(pattern)) return find_file(access, listings, folder, relative);
    for (const fs::path& component : relative.parent_path()) {
        const auto entry = find_entry(access, listings, folder, component);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    const std::optional<fs::path> listed = access.admit(folder / ".");
    for (int number = first_tile; listed && number <= last_tile; ++number) {
        const std::string name = tile_name(pattern, number);
        if (!listings.find(*listed, name)) continue;
        if (auto file = find_file(access, listings, folder, name)) return file;
    }
    return std::nullopt;
}

fs::path without_first_folder(const fs::path& path) {
    fs::path rest;
    for (auto component = std::next(path.begin()); component != path.end(); ++component) rest /= *component;
    return rest;
}

/// For "room.angara/images/0/sky.bitmap", the archive and its entry. A saved edit of an archive's sky names its map so.
/// Lamps' IES profiles lie among the images.
std::optional<std::pair<std::string, std::string>> split_archived_image(const std::string& path) {
    constexpr std::string_view extension = ".angara";
    const std::size_t start = lower_case(path).rfind(".angara/images/");
    if (start == std::string::npos || !(path.ends_with(".bitmap") || path.ends_with(".ies"))) return std::nullopt;
    return std::pair{path.substr(0, start + extension.size()), path.substr(start + extension.size() + 1)};
}

} // namespace

struct SourceFile::Shared {
    explicit Shared(const fs::path& confine) : access(confine) {}

    const FileAccess access;
    FolderListings listings;
    std::mutex mutex;
    std::set<fs::path> files, located;
    std::set<std::pair<fs::path, Digest>> contents;
    /// The paths that `identity` was asked for, each with its answer.
    std::map<fs::path, fs::path> identities;
    std::set<std::string> warnings, ignored, notes;
};

SourceFile::SourceFile(fs::path path, ImportOptions options)
    : path_(std::move(path)), options_(std::move(options)), shared_(std::make_shared<Shared>(options_.confine)) {}

SourceFile SourceFile::nested(fs::path path, ImportOptions options) const {
    SourceFile other = *this;
    other.path_ = std::move(path);
    other.options_ = std::move(options);
    return other;
}

SourceFile SourceFile::inside(std::shared_ptr<const ZipReader> zip) const {
    SourceFile entries = *this;
    entries.zip_ = std::move(zip);
    entries.zip_prefix_ = path_.string() + "/";
    return entries;
}

fs::path SourceFile::identity() const {
    std::error_code error;
    const fs::path canonical = fs::canonical(shared_->access.admit(path_).value_or(""), error);
    if (error) return path_;
    const std::lock_guard lock{shared_->mutex};
    return shared_->identities[path_] = canonical;
}

std::optional<fs::path> SourceFile::locate(std::string_view name, const fs::path& folder) const {
    if (zip_) {
        if (!zip_->contains(name)) fail(ErrorKind::input, "the archive has no \"{}\"", name);
        return zip_prefix_ + std::string{name};
    }
    constexpr std::size_t longest_path = 4096;
    constexpr int most_folders = 64;
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    if (name.empty() || name.size() > longest_path || name.find('\0') != std::string_view::npos) return std::nullopt;
    std::string text{name};
    std::replace(text.begin(), text.end(), '\\', '/');
    if (std::count(text.begin(), text.end(), '/') > most_folders) return std::nullopt;

    if (const auto image = split_archived_image(text)) {
        const std::optional<fs::path> archive = locate(image->first, folder);
        return archive ? std::optional{*archive / image->second} : std::nullopt;
    }

    const FileAccess& access = shared_->access;
    const fs::path base = folder.empty() ? path_.parent_path() : folder;
    const auto noted = [&](const fs::path& file) {
        const std::lock_guard lock{shared_->mutex};
        shared_->located.insert(file);
        return file;
    };
    for (fs::path tail = text; !tail.empty(); tail = without_first_folder(tail)) {
        if (auto file = find_file_or_tile(access, shared_->listings, base, tail)) return noted(*file);
    }
    for (const char* usual : {"textures", "../textures", "maps", "images"}) {
        if (auto file = find_file_or_tile(access, shared_->listings, base, usual / fs::path{text}.filename()))
            return noted(*file);
    }
    if (!access.admit(base / text)) {
        warn(fmt::format("\"{}\" leads outside {}, to which reading is confined", name, options_.confine.string()));
    }
    return std::nullopt;
}

std::map<int, fs::path> SourceFile::locate_tiles(std::string_view name, const fs::path& folder) const {
    std::map<int, fs::path> tiles;
    if (zip_) {
        for (int number = first_tile; number <= last_tile; ++number) {
            if (const std::string entry = tile_name(name, number); zip_->contains(entry))
                tiles[number] = zip_prefix_ + entry;
        }
        if (tiles.empty()) fail(ErrorKind::input, "the archive has no \"{}\"", name);
        return tiles;
    }
    const std::optional<fs::path> lowest = locate(name, folder);
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    const std::string_view pattern = name.substr(name.find_last_of("/\\") + 1);
    for (int number = first_tile; lowest && number <= last_tile; ++number) {
        const auto file =
            find_file(shared_->access, shared_->listings, lowest->parent_path(), tile_name(pattern, number));
        if (!file) continue;
        const std::lock_guard lock{shared_->mutex};
        shared_->located.insert(tiles[number] = *file);
    }
    return tiles;
}

std::string SourceFile::read(const fs::path& file, std::uint64_t max_size) const {
    if (zip_) return zip_->read(file.native().substr(zip_prefix_.size()), max_size);
    if (const auto image = split_archived_image(file.string()))
        return within(image->first, [&] { return ZipReader{read(image->first)}.read(image->second, max_size); });
    std::string bytes = shared_->access.read(file, max_size);
    const Digest content = digest(bytes);
    const std::lock_guard lock{shared_->mutex};
    shared_->files.insert(file);
    shared_->contents.emplace(file, content);
    return bytes;
}

void SourceFile::warn(const std::string& message) const {
    constexpr std::size_t most_warnings = 1000;
    if (options_.strict) throw Error(ErrorKind::input, printable(message));
    const std::string line = printable_line(fmt::format("{}: {}", path_.string(), message));
    const std::lock_guard lock{shared_->mutex};
    if (shared_->warnings.size() == most_warnings || !shared_->warnings.insert(line).second) return;
    options_.log.write(LogLevel::warning, line);
    if (shared_->warnings.size() == most_warnings) options_.log.warn("further warnings about the scene are left out");
}

void SourceFile::note_reading(const std::string& what) const {
    const std::lock_guard lock{shared_->mutex};
    shared_->notes.insert(what);
}

void SourceFile::note_correction(int revision, std::string_view reason) const {
    note_reading(fmt::format("{}{} {}", correction_mark.substr(reading_mark.size()), revision, reason));
}

void SourceFile::ignore(std::string feature) {
    const std::lock_guard lock{shared_->mutex};
    shared_->ignored.insert(std::move(feature));
}

void SourceFile::report_ignored() const {
    if (const auto features = ignored(); !features.empty())
        warn(fmt::format("not supported, and ignored: {}", fmt::join(features, ", ")));
}

std::vector<fs::path> SourceFile::files() const {
    const std::lock_guard lock{shared_->mutex};
    return {shared_->files.begin(), shared_->files.end()};
}

std::vector<fs::path> SourceFile::located_files() const {
    const std::lock_guard lock{shared_->mutex};
    return {shared_->located.begin(), shared_->located.end()};
}

std::set<std::string> SourceFile::contents() const {
    const auto whole = [](const fs::path& path) {
        std::error_code error;
        return fs::absolute(path, error).lexically_normal();
    };
    const fs::path folder = whole(path_).parent_path();
    std::set<std::string> lines;
    const std::lock_guard lock{shared_->mutex};
    const auto line_of = [&](const fs::path& file, const Digest& content) {
        return (whole(file).lexically_relative(folder) / content.hex()).string();
    };
    std::map<fs::path, Digest> by_identity;
    for (const auto& [file, content] : shared_->contents) {
        lines.insert(line_of(file, content));
        if (const auto known = shared_->identities.find(file); known != shared_->identities.end())
            by_identity[known->second] = content;
    }
    // A file with several names is read under only one of them.
    for (const auto& [file, identity] : shared_->identities) {
        const auto content = by_identity.find(identity);
        if (content != by_identity.end() && !lines.contains(line_of(file, content->second)))
            lines.insert(fmt::format("{}link {}", reading_mark, line_of(file, content->second)));
    }
    for (const std::string& note : shared_->notes) lines.insert(std::string{reading_mark} + note);
    return lines;
}

std::vector<std::string> SourceFile::ignored() const {
    const std::lock_guard lock{shared_->mutex};
    return {shared_->ignored.begin(), shared_->ignored.end()};
}

} // namespace angara::engine
