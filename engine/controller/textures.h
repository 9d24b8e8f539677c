#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "controller/texel_packing.h"
#include "shared/texels.h"

namespace angara::engine {

/// Linear RGBA at `uv`, as kernels/material/texture.cl computes it.
vec4 sample_texture(const Texture& texture, vec2 uv);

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
    /// Begins with all that `first` holds, in the same places.
    TextureTable(const TextureTable* previous, const TextureTable& first)
        : previous_(previous), places_(first.places_), index_(first.index_), filled_(first.filled_) {}

    gpu::TextureRecord add(const Texture& texture);

    /// The slopes of a height map, as a texture whose red and green are 0.5 + half the rise for each texel, to the
    /// right and upwards.
    gpu::TextureRecord add_slopes(const Texture& heights);

    /// Gives texels a place before any texture asks for them.
    void reserve(const Key& key) { place_of(key); }
    /// Of everything added.
    std::vector<Key> keys() const;

    /// The texels of everything added.
    std::array<Segments, TEXEL_BUFFERS> finish();

private:
    struct Place {
        Key key;
        std::uint32_t format = 0, buffer = 0, offset = 0;
        std::shared_ptr<const StreamedBytes> texels;
    };

    const Place& place_of(const Key& key);
    gpu::TextureRecord record(const Texture& texture, const Key& key);

    const TextureTable* previous_;
    /// In the order of first use; `index_` is only searched.
    std::vector<Place> places_;
    std::map<Key, std::size_t> index_;
    std::array<std::uint64_t, TEXEL_BUFFERS> filled_{};
};

} // namespace angara::engine
