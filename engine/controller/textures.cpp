#include "controller/textures.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "image/mip_level.h"
#include "image/udim.h"

namespace angara::engine {
namespace {

static_assert(static_cast<int>(Wrap::repeat) == WRAP_REPEAT && static_cast<int>(Wrap::clamp) == WRAP_CLAMP &&
              static_cast<int>(Wrap::mirror) == WRAP_MIRROR);

template <typename Value>
std::uint32_t field(Value value, int position) {
    return static_cast<std::uint32_t>(value) << position;
}

/// `format` is the picture's smallest.
TexelRecipe recipe_for(const Texture& texture, TexelPart part, const Bitmap& picture, TexelFormat format) {
    if (part == TexelPart::bump) {
        const auto [wrap_u, wrap_v] = wraps_of(texture);
        return {
            TexelForm::slopes, {SAMPLES_UINT16, CHANNELS_GREY_ALPHA}, wrap_u, wrap_v, greatest_width(*texture.bitmap)};
    }
    const bool kernel_can_decode = format.samples == SAMPLES_UINT8 && format.channels != CHANNELS_GREY_ALPHA;
    if (decodes_texels(texture, picture) && !kernel_can_decode && part != TexelPart::a)
        return {TexelForm::decoded, {SAMPLES_UINT16, format.channels}};
    return {.format = format, .is_srgb = is_srgb(texture, picture)};
}

/// What holds these levels. Level 0 stands alone, since exact uses share it.
std::vector<TexelRecipe> recipes_for_levels(TexelRecipe recipe, const Bitmap& picture, int first_level, bool mip_maps,
                                            bool is_cut_out) {
    std::vector<TexelRecipe> recipes;
    if (first_level == 0) {
        recipes.emplace_back(recipe).is_srgb = false;
        if (!mip_maps || last_level({picture.width, picture.height}) == 0) return recipes;
    }
    recipe.level = std::max(first_level, 1);
    recipe.has_smaller = mip_maps;
    recipe.is_cut_out = is_cut_out && recipe.form != TexelForm::slopes;
    recipes.push_back(recipe);
    return recipes;
}

} // namespace

bool ByTexels::operator()(const std::shared_ptr<const Bitmap>& a, const std::shared_ptr<const Bitmap>& b) const {
    const auto shape = [](const Bitmap& of) { return std::tuple{of.width, of.height, of.type, of.samples.size()}; };
    if (shape(*a) != shape(*b)) return shape(*a) < shape(*b);
    return a != b && std::memcmp(a->samples.data(), b->samples.data(), a->samples.size()) < 0;
}

std::uint64_t device_bytes(const std::shared_ptr<const Bitmap>& picture, const TexelWishes& wishes, int first_level,
                           bool mip_maps) {
    std::set<TexelRecipe> recipes;
    for (const auto& [wish, reads_smaller] : wishes.recipes) {
        for (const TexelRecipe& recipe :
             recipes_for_levels(wish, *picture, first_level, mip_maps && reads_smaller, false))
            recipes.insert(recipe);
    }
    std::uint64_t units = 0;
    for (const TexelRecipe& recipe : recipes) units += Arena::units_for(packed_levels({picture, recipe}).back().end);
    return units * Arena::unit;
}

bool TextureTable::Key::operator<(const Key& other) const {
    return recipe != other.recipe ? recipe < other.recipe : ByTexels{}(bitmap, other.bitmap);
}

TextureTable::TextureTable(const TextureTable* previous, const TextureTable& first, TexturePlan plan)
    : previous_(previous), plan_(std::move(plan)) {
    if (plan_.has_budget) return;
    places_ = first.places_;
    index_ = first.index_;
    filled_ = first.filled_;
}

gpu::TextureRecord TextureTable::add(const Texture& texture, const TextureUse& use, Arena& materials) {
    const glm::mat3x2& m = texture.transform;
    const gpu::float4 row_u{m[0].x, m[1].x, m[2].x, use.stretch}, row_v{m[0].y, m[1].y, m[2].y, 0};
    const std::uint32_t uv_set = field(use.uv_set != 0, TEXTURE_UV_SET);
    const std::vector<gpu::TextureLevel> own = add_picture(texture, use, texture.bitmap);
    const auto& tiles = texture.bitmap->tiles;
    if (own.size() == 1 && tiles.empty())
        return {row_u, row_v, own[0].width, own[0].height, own[0].texels, own[0].mode | uv_set};

    const auto entry_for = [&](const std::vector<gpu::TextureLevel>& levels) {
        return gpu::TextureTile{materials.append(levels), static_cast<std::uint32_t>(levels.size())};
    };
    std::vector table(tiles.empty() ? 1 : tiles.rbegin()->first - first_tile + 2, entry_for(own));
    for (const auto& [number, tile] : tiles)
        table.at(number - first_tile + 1) = entry_for(add_picture(texture, use, tile));
    needs_.has_tables = true;
    needs_.has_tables_on_opacity |= use.is_exact;
    return {row_u,
            row_v,
            static_cast<std::uint32_t>(table.size()),
            0,
            materials.append(table),
            field(true, TEXTURE_TABLE) | uv_set};
}

std::vector<gpu::TextureLevel> TextureTable::add_picture(const Texture& texture, const TextureUse& use,
                                                         const std::shared_ptr<const Bitmap>& picture) {
    const TexelRecipe wish = recipe_for(texture, use.part, *picture, format_of(picture));
    const bool is_nearest = texture.filter == TextureFilter::nearest, is_exact = use.is_exact || is_nearest;
    const bool reads_smaller = !is_exact && use.stretch > 0;
    TexelWishes& wishes = wishes_[picture];
    wishes.is_exact |= is_exact;
    wishes.recipes.emplace(wish, reads_smaller);

    const auto [wrap_u, wrap_v] = wraps_of(texture);
    const bool is_grey = wish.format.channels != CHANNELS_RGBA && wish.form != TexelForm::slopes;
    const int decoding = decodes_texels(texture, *picture) ? TEXTURE_SRGB_TEXELS : TEXTURE_SRGB_BLEND;
    const std::uint32_t mode =
        field(wish.format.samples, TEXTURE_SAMPLES) | field(wish.format.channels, TEXTURE_CHANNELS) |
        field(wrap_u, TEXTURE_WRAP_U) | field(wrap_v, TEXTURE_WRAP_V) | field(is_grey, TEXTURE_GREY) |
        field(is_nearest, TEXTURE_NEAREST) | field(wish.is_srgb && use.part != TexelPart::a, decoding);

    const auto dropped = plan_.first_levels.find(picture);
    std::vector<gpu::TextureLevel> levels;
    for (const TexelRecipe& recipe :
         recipes_for_levels(wish, *picture, dropped != plan_.first_levels.end() ? dropped->second : 0,
                            plan_.mip_maps && reads_smaller, plan_.cut_outs.contains(picture))) {
        const Place& place = place_of({{picture, recipe}});
        for (const PackedLevel& level : packed_levels(place.key)) {
            levels.push_back({static_cast<std::uint32_t>(level.size.x), static_cast<std::uint32_t>(level.size.y),
                              place.offset + static_cast<std::uint32_t>(level.start / Arena::unit),
                              mode | field(place.buffer, TEXTURE_BUFFER)});
        }
    }
    return levels;
}

std::vector<TextureTable::Key> TextureTable::keys() const {
    std::vector<Key> all(places_.size());
    std::ranges::transform(places_, all.begin(), &Place::key);
    return all;
}

TexelFormat TextureTable::format_of(const std::shared_ptr<const Bitmap>& picture) {
    const auto [entry, is_new] = formats_.try_emplace(picture);
    if (is_new) {
        const bool is_known = previous_ != nullptr && previous_->formats_.contains(picture);
        entry->second = is_known ? previous_->formats_.at(picture) : smallest_format(*picture);
    }
    return entry->second;
}

const TextureTable::Place& TextureTable::place_of(const Key& key) {
    const auto [entry, is_new] = index_.try_emplace(key, places_.size());
    if (is_new) {
        const auto emptiest =
            static_cast<std::uint32_t>(std::min_element(filled_.begin(), filled_.end()) - filled_.begin());
        Place place{key, emptiest, static_cast<std::uint32_t>(filled_.at(emptiest)),
                    std::make_shared<const StreamedBytes>(packed_texels(key))};
        filled_.at(emptiest) += Arena::units_for(place.texels->size);
        if (filled_.at(emptiest) >= NO_INDEX) fail(ErrorKind::device, "the textures need more than 256 GiB");
        if (previous_ != nullptr) {
            const auto known = previous_->index_.find(key);
            if (known != previous_->index_.end()) place.texels = previous_->places_[known->second].texels;
        }
        places_.push_back(std::move(place));
    }
    return places_[entry->second];
}

std::array<Segments, TEXEL_BUFFERS> TextureTable::finish() {
    previous_ = nullptr;
    for (const auto& [picture, wishes] : wishes_) {
        const int smallest = wishes.is_exact ? 0 : last_level({picture->width, picture->height});
        needs_.least_budget += device_bytes(picture, wishes, smallest, plan_.mip_maps);
        needs_.largest = std::max(needs_.largest, device_bytes(picture, wishes, 0, plan_.mip_maps));
    }
    std::array<Segments, TEXEL_BUFFERS> buffers;
    for (const Place& place : places_) buffers.at(place.buffer).push_back({place.offset, nullptr, place.texels});
    return buffers;
}

} // namespace angara::engine
