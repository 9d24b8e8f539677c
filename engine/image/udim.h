// UDIM tiles: one bitmap for each unit square of the UVs, in rows of ten that rise from the first square.
#pragma once

#include <optional>
#include <string_view>

#include "image/bitmap.h"

namespace angara::engine {

inline constexpr int first_tile = 1001, last_tile = 2000;

/// Whether the name's last part has `<UDIM>` in it, in any letter case.
bool names_tiles(std::string_view name);

/// Puts `number` in place of that.
std::string tile_name(std::string_view name, std::string_view number);
inline std::string tile_name(std::string_view name, int number) { return tile_name(name, std::to_string(number)); }

/// Where it has no tile it is magenta, as in Cycles. It does not look into the tiles.
std::shared_ptr<const Bitmap> tile_set(std::string name, std::map<int, std::shared_ptr<const Bitmap>> tiles);

/// The tile of these UVs, whose v falls as a bitmap's rows do.
std::optional<int> tile_number(const vec2& uv);

/// The bitmap that shows at `uv`, and moves `uv` into it. The outer edge of a tile still belongs to it.
const Bitmap& tile_at(const Bitmap& bitmap, vec2& uv);

/// The tiles of a set, or else the bitmap itself.
std::vector<const Bitmap*> pictures_of(const Bitmap& bitmap);

/// The width of the widest of those.
int greatest_width(const Bitmap& bitmap);

} // namespace angara::engine
