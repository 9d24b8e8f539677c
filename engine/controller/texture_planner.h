// Decides which levels of its textures a frame gets. Only the scene, the settings and the whole frame's camera count.
#pragma once

#include <optional>

#include "controller/texel_sizes.h"

namespace angara {
struct RenderSettings;
}

namespace angara::engine {

class TexturePlanner {
public:
    void set_request(const RenderSettings& settings);
    /// If not, every plan is the default one.
    bool has_request() const { return mip_maps_ || budget_; }

    /// Throws an input error for a budget that cannot be kept.
    TexturePlan plan(const BitmapMap<TexelWishes>& wishes, const Scene& scene, const Placements& placed);

private:
    bool mip_maps_ = false;
    std::optional<std::uint64_t> budget_;
    glm::ivec2 frame_{1};
    TexelSizes sizes_;
};

} // namespace angara::engine
