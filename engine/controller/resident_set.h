// What many different scenes have in common, such as random arrangements of the same models.
#pragma once

#include <map>
#include <memory>

#include "controller/light/sky.h"
#include "controller/meshes.h"
#include "controller/textures.h"

namespace angara::engine {

struct Scene;

/// BVHs, textures and skies that are compiled once. The first two lie at the start of every compiled scene's buffers,
/// used or not, so a device uploads them once. It never changes, and changes no pixel.
struct ResidentSet {
    CompiledMeshes meshes;
    TextureTable textures;
    /// By their maps.
    std::map<std::shared_ptr<const Bitmap>, std::shared_ptr<const CompiledSky>> skies;
};

/// Finds what occurs in more than one of a sample of scenes.
class ResidentSurvey {
public:
    /// It keeps track of about `budget` bytes, as they would be on a device, and ignores the rest.
    explicit ResidentSurvey(std::uint64_t budget) : room_(budget) {}

    /// Only meshes that are instanced count, as those of a node with `moves` are. The scene must be valid.
    void add(const Scene& scene);
    bool is_full() const { return is_full_; }

    std::shared_ptr<const ResidentSet> compile() const;

private:
    /// Counts one scene's items. `bytes_of` gives the size of one that is new.
    template <typename Item, typename Order, typename BytesOf>
    void count(std::map<Item, int, Order>& counts, std::vector<Item> items, const BytesOf& bytes_of);

    struct PartsOrder {
        bool operator()(const std::vector<GroupPart>& a, const std::vector<GroupPart>& b) const;
    };

    std::uint64_t room_;
    bool is_full_ = false;
    /// With the number of scenes that have each.
    std::map<std::vector<GroupPart>, int, PartsOrder> groups_;
    std::map<TextureTable::Key, int> textures_;
    std::map<std::shared_ptr<const Bitmap>, int> skies_;
};

} // namespace angara::engine
