#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "controller/texel_packing.h"
#include "controller/texture_needs.h"
#include "scene/texture_lookup.h"

namespace angara::engine {

/// How a material reads a texture.
struct TextureUse {
    /// Whether it needs the very texels, as what decides an opacity or an emission does.
    bool is_exact = true;
    /// The UVs that it follows, and the least factor by which a graph stretches them. That is 0 if it follows none.
    int uv_set = 0;
    float stretch = 0;
    /// Whether a graph has changed them at all.
    bool is_remapped = false;
    /// With `bump`, kernels get the texels of TexelForm::slopes.
    TexelPart part = TexelPart::rgb;
};

/// Orders bitmaps by their own texels.
struct ByTexels {
    bool operator()(const std::shared_ptr<const Bitmap>& a, const std::shared_ptr<const Bitmap>& b) const;
};

template <typename Value>
using BitmapMap = std::map<std::shared_ptr<const Bitmap>, Value, ByTexels>;

/// Which levels of its textures a device gets.
struct TexturePlan {
    bool mip_maps = false, has_budget = false;
    /// The largest level that is kept, where that is not 0.
    BitmapMap<int> first_levels;
    /// Those whose alpha may cut the surface away. Their mip maps leave out the colour of what is not there.
    std::set<std::shared_ptr<const Bitmap>, ByTexels> cut_outs;

    bool operator==(const TexturePlan&) const = default;
};

/// What a scene's textures want of one picture, whatever the plan.
struct TexelWishes {
    bool is_exact = false;
    /// Each with `is_srgb` as its smaller levels would have it, and whether they would be read.
    std::set<std::pair<TexelRecipe, bool>> recipes;
};

/// What a device then needs for the picture, from this level on.
std::uint64_t device_bytes(const std::shared_ptr<const Bitmap>& picture, const TexelWishes& wishes, int first_level,
                           bool mip_maps);

/// Gives each bitmap of a scene one place among the texel buffers, which it shares with those that have the same
/// texels.
class TextureTable {
public:
    struct Key : TexelSource {
        /// By content.
        bool operator<(const Key& other) const;
    };

    /// Bitmaps that `previous` holds keep their segments' identity. It must outlive the calls to `add`.
    explicit TextureTable(const TextureTable* previous = nullptr) : previous_(previous) {}
    /// Unless the plan has a budget, it begins with all that `first` holds, in the same places.
    TextureTable(const TextureTable* previous, const TextureTable& first, TexturePlan plan);

    /// The tables of tiles and mip maps go into `materials`.
    gpu::TextureRecord add(const Texture& texture, const TextureUse& use, Arena& materials);

    /// Gives texels a place before any texture asks for them.
    void reserve(const Key& key) { place_of(key); }
    /// Of everything added.
    std::vector<Key> keys() const;
    const BitmapMap<TexelWishes>& wishes() const { return wishes_; }
    const TexturePlan& plan() const { return plan_; }
    /// Once it is finished.
    const TextureNeeds& needs() const { return needs_; }

    /// The texels of everything added.
    std::array<Segments, TEXEL_BUFFERS> finish();

private:
    struct Place {
        Key key;
        std::uint32_t buffer = 0, offset = 0;
        std::shared_ptr<const StreamedBytes> texels;
    };

    TexelFormat format_of(const std::shared_ptr<const Bitmap>& picture);
    const Place& place_of(const Key& key);
    std::vector<gpu::TextureLevel> add_picture(const Texture& texture, const TextureUse& use,
                                               const std::shared_ptr<const Bitmap>& picture);

    const TextureTable* previous_;
    TexturePlan plan_;
    /// In the order of first use; `index_` is only searched.
    std::vector<Place> places_;
    std::map<Key, std::size_t> index_;
    std::array<std::uint64_t, TEXEL_BUFFERS> filled_{};
    std::map<std::shared_ptr<const Bitmap>, TexelFormat> formats_;
    BitmapMap<TexelWishes> wishes_;
    TextureNeeds needs_;
};

} // namespace angara::engine
