#include "controller/texture_planner.h"

#include <cmath>
#include <queue>

#include "angara/settings.h"
#include "base/text.h"
#include "controller/view.h"
#include "image/mip_level.h"

namespace angara::engine {
namespace {

/// A picture, with the levels that it has so far.
struct Claim {
    std::shared_ptr<const Bitmap> picture;
    const TexelWishes* wishes = nullptr;
    int level = 0;
    /// In pixels, at level 0.
    float texel_size = 0;
};

/// Adds one level at a time to the picture whose texels look largest, for as long as any fits in the `room`.
void share_out(std::vector<Claim>& claims, std::uint64_t room, bool mip_maps) {
    // Among those that look alike, the coarsest comes first.
    std::priority_queue<std::tuple<float, int, std::size_t>> queue;
    const auto enqueue = [&](std::size_t i) {
        if (claims[i].level > 0) queue.emplace(std::ldexp(claims[i].texel_size, claims[i].level), claims[i].level, i);
    };
    for (std::size_t i = 0; i < claims.size(); ++i) enqueue(i);
    while (!queue.empty()) {
        const std::size_t i = std::get<2>(queue.top());
        queue.pop();
        Claim& claim = claims[i];
        const std::uint64_t available = room + device_bytes(claim.picture, *claim.wishes, claim.level, mip_maps);
        const std::uint64_t needed = device_bytes(claim.picture, *claim.wishes, claim.level - 1, mip_maps);
        if (needed > available) continue;
        room = available - needed;
        --claim.level;
        enqueue(i);
    }
}

} // namespace

void TexturePlanner::set_request(const RenderSettings& settings) {
    mip_maps_ = settings.mip_maps;
    budget_ = settings.texture_budget;
    frame_ = glm::max(glm::ivec2{settings.width, settings.height}, 1);
}

TexturePlan TexturePlanner::plan(const BitmapMap<TexelWishes>& wishes, const Scene& scene, const Placements& placed) {
    TexturePlan plan{mip_maps_, budget_.has_value()};
    if (!has_request()) return plan;
    std::vector<Claim> claims;
    std::uint64_t whole = 0, least = 0;
    for (const auto& [picture, wish] : wishes) {
        if (wish.is_exact && picture->has_alpha()) plan.cut_outs.insert(picture);
        claims.push_back({picture, &wish, wish.is_exact ? 0 : last_level({picture->width, picture->height})});
        whole += device_bytes(picture, wish, 0, mip_maps_);
        least += device_bytes(picture, wish, claims.back().level, mip_maps_);
    }
    if (!budget_ || whole <= *budget_) return plan;
    if (least > *budget_) {
        fail(ErrorKind::input,
             "the textures do not fit in a budget of {}, since those of opacity and emission, and those with the "
             "nearest "
             "filter, keep their size; the least is --texture-budget {}",
             format_bytes(*budget_), least);
    }

    BitmapMap<float> sizes = sizes_.measure(scene, placed.objects, camera_record(scene, placed.view), frame_);
    for (Claim& claim : claims) claim.texel_size = sizes[claim.picture];
    share_out(claims, *budget_ - least, mip_maps_);
    for (const Claim& claim : claims) {
        if (claim.level > 0) plan.first_levels.emplace(claim.picture, claim.level);
    }
    return plan;
}

} // namespace angara::engine
