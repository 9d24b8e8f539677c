#include "import/source_file.h"

#include <algorithm>

#include <fmt/format.h>

#include "image/letter_case.h"

namespace angara::engine {
namespace {

namespace fs = std::filesystem;

/// The entry of `folder` with this name in any letter case. The lowest wins, since a listing has no fixed order.
std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(name.string());
    std::optional<fs::path> found;
    for (fs::directory_iterator entry{folder / ".", error}, end; !error && entry != end; entry.increment(error)) {
        const fs::path candidate = folder / entry->path().filename();
        if (lower_case(candidate.filename().string()) == wanted && (!found || candidate < *found)) found = candidate;
    }
    return found;
}

std::optional<fs::path> find_file(fs::path folder, const fs::path& relative) {
    for (const fs::path& component : relative) {
        const auto entry = find_entry(folder, component);
        if (!entry) return std::nullopt;
        folder = *entry;
    }
    std::error_code error;
    return fs::is_regular_file(folder, error) ? std::optional{folder} : std::nullopt;
}

fs::path without_first_folder(const fs::path& path) {
    fs::path rest;
    for (auto component = std::next(path.begin()); component != path.end(); ++component) rest /= *component;
    return rest;
}

} // namespace

std::optional<fs::path> SourceFile::locate(std::string_view name, const fs::path& folder) const {
    constexpr std::size_t longest_path = 4096;
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
    if (name.empty() || name.size() > longest_path) return std::nullopt;
    std::string text{name};
    std::replace(text.begin(), text.end(), '\\', '/');

    const fs::path base = folder.empty() ? path_.parent_path() : folder;
    for (fs::path tail = text; !tail.empty(); tail = without_first_folder(tail)) {
        if (auto file = find_file(base, tail)) return file;
    }
    for (const char* usual : {"textures", "../textures", "maps", "images"}) {
        if (auto file = find_file(base, usual / fs::path{text}.filename())) return file;
    }
    return std::nullopt;
}

void SourceFile::warn(const std::string& message) {
    if (options_.strict) throw Error(ErrorKind::input, message);
    if (warnings_.insert(message).second) options_.log.warn("{}: {}", path_.string(), message);
}

void SourceFile::report_ignored() {
    if (!ignored_.empty()) warn(fmt::format("not supported, and ignored: {}", fmt::join(ignored_, ", ")));
}

} // namespace angara::engine
