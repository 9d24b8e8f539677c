#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "import/bitmap_loader.h"
#include "import/three_mf/package.h"

namespace angara::engine::three_mf {

/// Red, green, blue and alpha from 0 to 1, as stored. Nothing for any text but "#RRGGBB" and "#RRGGBBAA".
std::optional<vec4> parse_color(std::string_view text);

/// The looks of a package's triangles. A look becomes one of the scene's materials when it is first used.
class Palette {
public:
    struct Look {
        std::string name;
        /// As from `parse_color`.
        vec4 color{1};
        /// Its <texture2d>, or null.
        pugi::xml_node texture;
        /// Whether the texture covers the colour by its alpha. Otherwise it multiplies it.
        bool is_laid_over = false;
    };

    Palette(Package& package, SourceFile& source, Scene& scene)
        : package_(package), source_(source), scene_(scene), bitmaps_(source) {}

    /// Equal looks get one index.
    std::uint32_t add(const Look& look);
    const Look& look(std::uint32_t index) const { return entries_.at(index).look; }
    /// Into the scene's materials.
    std::uint32_t material(std::uint32_t look);
    /// Waits for the textures.
    void finish() { bitmaps_.finish(scene_); }

private:
    struct Entry {
        Look look;
        std::optional<std::uint32_t> material;
    };

    Material make_material(const Look& look);
    Texture read_texture(const pugi::xml_node& element);

    Package& package_;
    SourceFile& source_;
    Scene& scene_;
    BitmapLoader bitmaps_;
    std::vector<Entry> entries_;
    std::map<std::tuple<std::string, std::array<float, 4>, pugi::xml_node, bool>, std::uint32_t> indices_;
    /// By `Package::key_of`.
    std::map<std::string, std::shared_ptr<const Bitmap>> images_;
};

} // namespace angara::engine::three_mf
