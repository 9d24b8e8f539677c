#pragma once

#include <memory>
#include <string>

#include "import/source_file.h"

namespace angara::engine {

/// Decodes a file's textures on other threads while its geometry is read. Equal bytes give one bitmap, within
/// `ImportOptions::max_texture_size`. Other files that name the same texture get it too, unless it was scaled
/// down. A bitmap must not be looked into before `finish`.
class BitmapLoader {
public:
    explicit BitmapLoader(SourceFile& source);
    ~BitmapLoader();
    BitmapLoader(const BitmapLoader&) = delete;
    BitmapLoader& operator=(const BitmapLoader&) = delete;

    std::shared_ptr<const Bitmap> from_bytes(const std::string& name, std::string bytes);

    /// Null, with a warning, where `locate_in_any_encoding` finds no such file. A name with `<UDIM>` gives a set of
    /// tiles.
    std::shared_ptr<const Bitmap> from_file(const std::string& name, const std::filesystem::path& folder = {});

    /// Waits for every bitmap, and gives each texture the form that suits it (scene/bitmap_choice.h). One that could
    /// not be decoded gets a warning and becomes one white texel, and the scene's inputs that read it are left as
    /// `set_texture` leaves them for a missing one. A decal of it is removed.
    void finish(Scene& scene);

private:
    struct State;
    std::shared_ptr<const Bitmap> from_path(const std::string& name, const std::filesystem::path& path);

    SourceFile& source_;
    std::unique_ptr<State> state_;
};

/// As `SourceFile::locate`, also for a name in Windows-1252 whose file is now named in UTF-8.
std::optional<std::filesystem::path> locate_in_any_encoding(const SourceFile& source, std::string_view name,
                                                            const std::filesystem::path& folder = {});

/// Feeds `input` from `source`. Where its texture has no bitmap, white stands in; but a direction stays at its default,
/// and nothing glows that a texture was to mask.
void set_texture(Material& material, Input input, InputSource source);

/// Decodes a tangent-space normal map, whose slopes are multiplied by `strength`.
InputSource normal_map_source(Texture texture, float strength);

/// As KHR_texture_transform has it: scales, turns counter-clockwise by `angle` radians, and then shifts.
glm::mat3x2 uv_transform(const vec2& scale, float angle, const vec2& offset);

} // namespace angara::engine
