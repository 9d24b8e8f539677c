// Which files a path stands for: itself, or those of a kind in a folder and below it, sorted by path. Hidden files and
// folders are passed over. Each function throws an input error for a folder without any.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace angara::engine::arrangement {

struct ModelFile {
    std::filesystem::path path;
    /// As `ModelSource::category` says.
    std::string category;
};

/// Scene files count only where they are named, since folders of models hold much other JSON.
std::vector<ModelFile> find_models(const std::filesystem::path& path, const std::filesystem::path& confine);

/// The last two are empty where there is no such map.
struct TextureFiles {
    std::filesystem::path color, roughness, normal;
};

/// Maps that are named as ambientCG and Poly Haven do it, such as Wood_Color.jpg and Wood_Roughness.jpg, make one
/// texture. Its maps for displacement and the like are left out.
std::vector<TextureFiles> find_textures(const std::filesystem::path& path, const std::filesystem::path& confine);

std::vector<std::filesystem::path> find_skies(const std::filesystem::path& path, const std::filesystem::path& confine);

} // namespace angara::engine::arrangement
