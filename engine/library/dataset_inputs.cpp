// The folders and lists that name a data set's inputs.

#include <algorithm>

#include "angara/dataset.h"
#include "arrangement/input_files.h"
#include "base/text.h"
#include "dataset/lighting.h"
#include "import/file_access.h"
#include "import/text_encoding.h"
#include "library/access.h"

namespace angara {
namespace {

namespace fs = std::filesystem;

/// As spreadsheets and "Copy as path" write names.
std::string_view unquoted(std::string_view text) {
    const bool is_quoted = text.size() > 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// Trimmed and unquoted, without the empty ones and the comments.
std::vector<std::string> lines_of(const fs::path& path, const fs::path& confine) {
    constexpr std::uint64_t largest_list = 1 << 30;
    std::string text = engine::decode_text(engine::FileAccess{confine}.read(path, largest_list));
    std::ranges::replace(text, '\r', '\n');
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view words = trimmed(line);
        if (std::ranges::any_of(words, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }))
            detail::refuse("{}: it is not a text with one name on each line", path.string());
        if (!words.empty() && !words.starts_with('#')) lines.emplace_back(unquoted(words));
    }
    if (lines.empty()) detail::refuse("{}: the list is empty", path.string());
    return lines;
}

} // namespace

std::vector<fs::path> find_models(const fs::path& path, const LoadOptions& options) {
    return detail::guarded([&] {
        std::vector<fs::path> files;
        if (lower_case(path.extension().string()) == ".txt") {
            for (const std::string& line : lines_of(path, options.confine)) files.push_back(path.parent_path() / line);
        } else {
            for (const auto& found : engine::arrangement::find_models(path, options.confine))
                files.push_back(found.path);
        }
        return files;
    });
}

std::vector<std::string> read_categories(const fs::path& path) {
    return detail::guarded([&] {
        std::vector<std::string> names = lines_of(path, {});
        for (std::string& name : names) name = engine::utf8_name(name);
        return names;
    });
}

std::vector<fs::path> find_sky_maps(const fs::path& path, const LoadOptions& options) {
    return detail::guarded([&] { return engine::sky_maps_at(path, options.confine); });
}

} // namespace angara
