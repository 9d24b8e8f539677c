// Reading one input of an arrangement. Each function throws an input error that names the file and the cause.
#pragma once

#include "arrangement/input_files.h"
#include "import/import.h"

namespace angara::engine::arrangement {

/// A value, and what it was read from.
template <typename Value>
struct Reading {
    Value value;
    /// About the memory that it takes.
    std::uint64_t bytes = 0;
    /// As in `ImportedScene`.
    std::vector<std::filesystem::path> files;
    std::set<std::string> contents;
};

struct TextureSet {
    /// The last two may be null.
    std::shared_ptr<const Bitmap> color, roughness, normal;
};

struct SkyMap {
    std::shared_ptr<const Bitmap> bitmap;
    /// On a surface that faces up.
    double irradiance = 0;
};

SkyMap measured_sky(std::shared_ptr<const Bitmap> bitmap);

/// Posed, and stripped to its meshes.
Reading<Scene> read_model_file(const std::filesystem::path& file, const ImportOptions& options);
/// Without a `max_texture_size`, they are scaled down to 1024 texels.
Reading<TextureSet> read_texture_files(const TextureFiles& files, const ImportOptions& options);
Reading<SkyMap> read_sky_file(const std::filesystem::path& file, const ImportOptions& options);

} // namespace angara::engine::arrangement
