#pragma once

#include <map>
#include <span>

#include "import/bitmap_loader.h"
#include "import/fbx/document.h"

namespace angara::engine::fbx {

class Textures {
public:
    Textures(const Document& document, SourceFile& source, BitmapLoader& bitmaps);

    /// What feeds the property of a material, on a mesh with these UV sets. Its bitmap is null if the file is missing.
    std::optional<Texture> read(const Object& material, std::string_view property, bool is_color,
                                std::span<const std::string_view> uv_sets);

private:
    const Object* find_picture(const Object& material, std::string_view property);
    std::shared_ptr<const Bitmap> load(const Object& texture);

    const Document& document_;
    SourceFile& source_;
    BitmapLoader& bitmaps_;
    /// The embedded files, by their names. Of the clips that show one file, only one holds it.
    std::map<std::string_view, const Record*> contents_;
    std::map<const Record*, std::shared_ptr<const Bitmap>> decoded_;
};

} // namespace angara::engine::fbx
