#include "image/udim.h"

#include <algorithm>

#include "base/text.h"
#include "shared/texels.h"

namespace angara::engine {
namespace {

constexpr std::string_view token = "<udim>";

std::size_t find_token(std::string_view name) {
    return lower_case(std::string{name}).find(token, name.find_last_of("/\\") + 1);
}

/// From the column and the row, which counts upwards.
std::optional<int> number_of(const vec2& cell) {
    constexpr int rows = (last_tile - first_tile + 1) / UDIM_COLUMNS;
    if (!(cell.x >= 0 && cell.x < UDIM_COLUMNS && cell.y >= 0 && cell.y < rows)) return std::nullopt;
    return first_tile + static_cast<int>(cell.x) + UDIM_COLUMNS * static_cast<int>(cell.y);
}

} // namespace

bool names_tiles(std::string_view name) { return find_token(name) != std::string::npos; }

std::string tile_name(std::string_view name, std::string_view number) {
    return std::string{name}.replace(find_token(name), token.size(), number);
}

std::shared_ptr<const Bitmap> tile_set(std::string name, std::map<int, std::shared_ptr<const Bitmap>> tiles) {
    const std::vector magenta{std::byte{255}, std::byte{0}, std::byte{255}};
    return std::make_shared<const Bitmap>(
        Bitmap{std::move(name), 1, 1, 3, SampleType::uint8, magenta, std::move(tiles)});
}

std::optional<int> tile_number(const vec2& uv) { return number_of(glm::floor(vec2{uv.x, 1 - uv.y})); }

const Bitmap& tile_at(const Bitmap& bitmap, vec2& uv) {
    if (bitmap.tiles.empty()) return bitmap;
    // Displacement reads vertices, which often lie on an edge.
    const vec2 upright{uv.x, 1 - uv.y}, own = glm::floor(upright), before = glm::ceil(upright) - 1.0f;
    for (const vec2& cell : {own, vec2{before.x, own.y}, vec2{own.x, before.y}, before}) {
        const auto tile = bitmap.tiles.find(number_of(cell).value_or(0));
        if (tile == bitmap.tiles.end()) continue;
        uv += vec2{-cell.x, cell.y};
        return *tile->second;
    }
    return bitmap;
}

std::vector<const Bitmap*> pictures_of(const Bitmap& bitmap) {
    if (bitmap.tiles.empty()) return {&bitmap};
    std::vector<const Bitmap*> tiles;
    tiles.reserve(bitmap.tiles.size());
    for (const auto& [number, tile] : bitmap.tiles) tiles.push_back(tile.get());
    return tiles;
}

int greatest_width(const Bitmap& bitmap) { return std::ranges::max(pictures_of(bitmap), {}, &Bitmap::width)->width; }

} // namespace angara::engine
