#include "image/bitmap_use.h"

#include "image/udim.h"

namespace angara::engine {

std::shared_ptr<const Bitmap> for_use(const std::shared_ptr<const Bitmap>& bitmap, BitmapUse use) {
    if (!bitmap || use == BitmapUse::color) return bitmap;
    if (const auto& other = use == BitmapUse::data ? bitmap->as_data : bitmap->as_light) return other;
    auto tiles = bitmap->tiles;
    for (auto& [number, tile] : tiles) tile = for_use(tile, use);
    return tiles == bitmap->tiles ? bitmap : tile_set(bitmap->name, std::move(tiles));
}

} // namespace angara::engine
