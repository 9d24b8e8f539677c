#pragma once

#include <string>
#include <vector>

#include "film/film.h"
#include "shared/aov.h"

namespace angara::engine {

struct CompiledScene;

/// How an AOV is produced: the lists of shared/aov.h.
enum class AovSource { centre, surface, many_rays, guides, light, host };

/// The sums that every film begins with.
enum BaseSum : std::size_t { red_sum, green_sum, blue_sum, transparency_sum };
/// The sums of a layer that tallies direct light.
enum TallySum : std::size_t { arrived_sum, unshadowed_sum, catcher_coverage_sum };

/// Every name that can be asked for, in the table's order.
std::vector<std::string> aov_names();

/// Throws an input error for a name that is neither an AOV's nor "all".
void check_aov_name(std::string_view name);

/// What of a scene decides the shape of its film.
struct FilmTraits {
    float scale = 1;
    bool has_holdout = false, has_catcher = false;
    std::vector<std::string> light_groups;
    bool has_clear_glass = false;
    /// Set where the film has samples from before the see-through layers, and so does without them.
    bool lacks_see_through = false;
    /// Of sums, beyond the first.
    int finer_levels = 0;
};

FilmTraits film_traits(const CompiledScene& scene);

/// What a frame produces besides its picture, and where in the film that lies.
struct AovPlan {
    AovPlan(const FilmTraits& scene, const RenderSettings& settings);
    AovPlan(const CompiledScene& scene, const RenderSettings& settings) : AovPlan(film_traits(scene), settings) {}

    /// `aov` is one of gpu::AOV_.
    bool wants(std::size_t aov) const { return layout.first[aov] != NO_INDEX; }
    bool wants(AovSource source) const;
    bool has_see_through() const { return layout.see_through != NO_INDEX; }

    gpu::AovLayout layout{};
    /// Whether the frame needs the programs that are built with LIGHT_PASSES.
    bool light_passes = false;
    float scale = 1;
    /// Camera samples behind the AOV "denoise".
    std::uint32_t guide_rays = 0;
    /// Whether the regression denoiser follows.
    bool regression = false;
    /// Whether the image tells a catcher's shadow from the rest of alpha.
    bool shadow_apart = false;
    std::vector<SumChannel> sums;
    /// The first of three sums, after all layers, that hold the colour of the samples that are `is_in_second_half`.
    /// NO_INDEX where nothing needs to know the noise.
    std::uint32_t second_half = NO_INDEX;
    /// Without values.
    std::vector<Channel> planes;
    std::vector<View> views;
};

} // namespace angara::engine
