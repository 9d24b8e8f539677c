#include "arrangement/input_files.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "import/file_access.h"
#include "import/formats.h"
#include "import/text_encoding.h"

namespace angara::engine::arrangement {
namespace {

namespace fs = std::filesystem;

class Walk {
public:
    Walk(const fs::path& confine, const std::vector<std::string>& extensions)
        : access_(confine), extensions_(extensions) {}

    /// Returns false for anything but a folder.
    bool enter(const fs::path& path) {
        std::error_code error;
        const std::optional<fs::path> folder = access_.admit(path);
        if (!folder || !fs::is_directory(*folder, error)) return false;
        // Links may lead in a circle.
        if (!visited_.insert(fs::canonical(*folder, error)).second) return true;
        std::set<fs::path> names;
        for (fs::directory_iterator entry{*folder, error}; !error && entry != end(entry); entry.increment(error))
            names.insert(entry->path().filename());
        if (error) fail(ErrorKind::input, "{}: cannot list it: {}", path.string(), error.message());
        // A data set that was written into a folder of models holds copies of them.
        if (names.contains("views") && names.contains("images")) names.erase("bop");
        for (const fs::path& name : names) {
            if (name.native().starts_with('.') || enter(path / name)) continue;
            if (std::ranges::count(extensions_, lower_case(name.extension().string())) > 0)
                files.push_back(path / name);
        }
        return true;
    }

    std::vector<fs::path> files;

private:
    FileAccess access_;
    const std::vector<std::string>& extensions_;
    std::set<fs::path> visited_;
};

std::vector<fs::path> find_files(const fs::path& path, const fs::path& confine,
                                 const std::vector<std::string>& extensions) {
    Walk walk{confine, extensions};
    // Reading a file says what is wrong with it.
    if (!walk.enter(path)) return {path};
    if (walk.files.empty())
        fail(ErrorKind::input, "{}: the folder has no {} file", path.string(), fmt::join(extensions, ", "));
    return std::move(walk.files);
}

/// Where the last "_color" or the like begins in a file's name in lower case, if it is a whole word.
std::optional<std::size_t> find_word(const std::string& name, std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
        const std::size_t start = name.rfind(word);
        if (start == std::string::npos) continue;
        if (const char next = name[start + word.size()]; next == '_' || next == '.') return start;
    }
    return std::nullopt;
}

} // namespace

std::vector<ModelFile> find_models(const fs::path& path, const fs::path& confine) {
    std::vector<std::string> extensions = scene_extensions();
    // Whole scenes, and the sources that models were exported from.
    std::erase_if(extensions, [](const std::string& extension) {
        return is_scene_file("model" + extension) || extension == ".blend";
    });
    // USD files often are copies of the other models, and unpacked ones the layers of a model.
    std::vector<fs::path> files = find_files(path, confine, extensions);
    const auto rank = [](const fs::path& file) {
        const std::string extension = lower_case(file.extension().string());
        if (extension == ".usdz") return 1;
        return extension.starts_with(".usd") ? 2 : 0;
    };
    const int best = rank(std::ranges::min(files, {}, rank));
    std::erase_if(files, [&](const fs::path& file) { return rank(file) > best; });

    std::vector<ModelFile> models;
    for (const fs::path& file : files) {
        const fs::path within = file.lexically_relative(path);
        models.push_back({file, utf8_name((within.has_parent_path() ? *within.begin() : file.stem()).string())});
    }
    return models;
}

std::vector<TextureFiles> find_textures(const fs::path& path, const fs::path& confine) {
    const std::vector<fs::path> images =
        find_files(path, confine, {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff"});
    const auto name_of = [](const fs::path& image) { return lower_case(image.filename().string()); };
    // By their folder, and what their names begin with.
    std::map<std::pair<fs::path, std::string>, TextureFiles> sets;
    std::set<fs::path> colors;
    for (const fs::path& image : images) {
        const std::string name = name_of(image);
        if (const auto word = find_word(name, {"_color", "_basecolor", "_albedo", "_diffuse", "_diff"})) {
            if (sets.try_emplace({image.parent_path(), name.substr(0, *word)}, TextureFiles{image}).second)
                colors.insert(image);
        }
    }
    std::vector<TextureFiles> textures;
    for (const fs::path& image : images) {
        if (colors.contains(image)) continue;
        const std::string name = name_of(image);
        const auto roughness = find_word(name, {"_roughness", "_rough"});
        const auto normal = find_word(name, {"_normalgl", "_nor_gl", "_normal"});
        const auto other = find_word(name, {"_normaldx", "_nor_dx", "_displacement", "_disp", "_height", "_bump", "_ao",
                                            "_ambientocclusion", "_arm", "_metalness", "_metallic", "_metal", "_spec",
                                            "_opacity", "_emission"});
        const std::size_t word = roughness.value_or(normal.value_or(other.value_or(name.size())));
        const auto set = sets.find({image.parent_path(), name.substr(0, word)});
        if (set == sets.end()) {
            textures.push_back({image});
        } else if (roughness || normal) {
            (roughness ? set->second.roughness : set->second.normal) = image;
        }
    }
    for (const auto& [start, set] : sets) textures.push_back(set);
    std::ranges::sort(textures, {}, &TextureFiles::color);
    return textures;
}

std::vector<fs::path> find_skies(const fs::path& path, const fs::path& confine) {
    return find_files(path, confine, {".hdr", ".exr"});
}

} // namespace angara::engine::arrangement
