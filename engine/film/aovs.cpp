#include "film/aovs.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "controller/compiled_scene.h"
#include "film/cryptomatte.h"
#include "film/denoise_channels.h"
#include "film/range.h"
#include "image/see_through.h"
#include "shared/film.h"
#include "shared/planes.h"

namespace angara::engine {
namespace {

struct Aov {
    std::string_view name, channels;
    ViewKind view;
    AovSource source;
};

#define ANGARA_CENTRE(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::centre},
#define ANGARA_SURFACE(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::surface},
#define ANGARA_MANY_RAYS(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::many_rays},
#define ANGARA_GUIDES(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::guides},
#define ANGARA_LIGHT(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::light},
#define ANGARA_HOST(identifier, name, channels, view) Aov{name, channels, ViewKind::view, AovSource::host},
/// In the order of ALL_AOVS.
constexpr std::array aovs{CENTRE_AOVS(ANGARA_CENTRE) SURFACE_AOVS(ANGARA_SURFACE) MANY_RAY_AOVS(ANGARA_MANY_RAYS)
                              GUIDE_AOVS(ANGARA_GUIDES) LIGHT_AOVS(ANGARA_LIGHT) HOST_AOVS(ANGARA_HOST)};
static_assert(aovs.size() == gpu::AOV_COUNT);

View view_of(std::string name, std::string_view channels, ViewKind kind) {
    View view{std::move(name), kind};
    for (const std::string_view channel : split(channels, ' '))
        view.channels.push_back((channel.starts_with('.') ? view.name : "") + std::string{channel});
    return view;
}

std::vector<View> matte_views() {
    std::vector<View> views;
    for (const std::string_view type : matte_types) {
        View& view = views.emplace_back(View{std::string{type}, ViewKind::mattes});
        for (int plane = 0; plane < 2 * MATTE_RANKS; ++plane)
            view.channels.push_back(fmt::format("{}{:02}.{}", type, plane / 4, "RGBA"[plane % 4]));
    }
    return views;
}

/// A layer's name goes into files' names too, and a dot would begin a layer within it.
std::string layer_name(std::string group) {
    constexpr std::size_t longest = 64;
    const auto is_unsafe = [](char c) {
        return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-');
    };
    std::ranges::replace_if(group, is_unsafe, '_');
    return "light_" + (group.empty() ? "default" : group.substr(0, longest));
}

std::vector<View> light_group_views(const FilmTraits& scene) {
    std::vector<View> views;
    for (const std::string& group : scene.light_groups) {
        std::string name = layer_name(group);
        for (int n = 2; std::ranges::find(views, name, &View::name) != views.end(); ++n)
            name = fmt::format("{}_{}", layer_name(group), n);
        views.push_back(view_of(name, ".R .G .B", ViewKind::light));
    }
    return views;
}

std::vector<View> views_of(std::size_t index, const FilmTraits& scene) {
    if (index == gpu::AOV_cryptomatte) return matte_views();
    if (index == gpu::AOV_light_groups) return light_group_views(scene);
    if (index == gpu::AOV_denoise) return {{"denoise", ViewKind::share, guide_channel_names()}};
    const Aov& aov = aovs.at(index);
    return {view_of(std::string{aov.name}, aov.channels, aov.view)};
}

void add_tally(AovPlan& plan, const std::string& name) {
    plan.sums.insert(
        plan.sums.end(),
        {{name + ".arrived", plan.scale}, {name + ".unshadowed", plan.scale}, {name + ".coverage", FILM_ALPHA_SCALE}});
    ++plan.layout.layers;
}

/// In the order of SEE_THROUGH_LIGHT and the others.
void add_see_through(AovPlan& plan) {
    plan.layout.see_through = plan.layout.layers;
    for (const char* name : see_through_light_channels) plan.sums.push_back({name, plan.scale});
    for (const char* name : see_through_share_channels) plan.sums.push_back({name, FILM_ALPHA_SCALE});
    plan.layout.layers += 2;
    add_tally(plan, "glass.catcher");
}

void add_view(AovPlan& plan, std::size_t aov, const View& view) {
    const AovSource source = aovs.at(aov).source;
    if (aov == gpu::AOV_visibility) {
        add_tally(plan, view.name);
    } else if (source == AovSource::light) {
        for (const std::string& channel : view.channels) plan.sums.push_back({channel, plan.scale});
        ++plan.layout.layers;
    } else if (source != AovSource::host) {
        for (const std::string& channel : view.channels)
            plan.planes.push_back({channel, {}, view.kind == ViewKind::reflectance});
    }
    // The guides make no picture.
    if (source != AovSource::guides) plan.views.push_back(view);
}

void add_finer_levels(std::vector<SumChannel>& sums, int levels) {
    const std::size_t level_size = sums.size();
    for (std::size_t c = 0; c < levels * level_size; ++c) {
        SumChannel finer = sums[c];
        ++finer.level;
        sums.push_back(std::move(finer));
    }
}

/// Whether "all" stands for it. This list never grows, or a stored checkpoint of "all" could not be resumed.
bool is_among_all(std::size_t aov) {
    static const std::vector<std::string_view> names =
        split("depth distance object-id mesh-id material-id group-id motion normal view-normal geometric-normal "
              "tangent bitangent position albedo uv roughness opacity wireframe ao cryptomatte emission background "
              "direct indirect diffuse specular transmission light-groups visibility sample-count",
              ' ');
    return std::ranges::count(names, aovs.at(aov).name) > 0;
}

/// Their noise should be well below the picture's. A render that may end early must not spend its time on them.
std::uint32_t guide_rays_for(const RenderSettings& settings) {
    const std::uint32_t most = settings.time_limit ? 32 : settings.noise_threshold ? 64 : 256;
    return std::clamp(std::bit_ceil(2U * settings.samples), 16U, most);
}

} // namespace

std::vector<std::string> aov_names() {
    std::vector<std::string> names(aovs.size());
    std::ranges::transform(aovs, names.begin(), &Aov::name);
    return names;
}

void check_aov_name(std::string_view name) {
    if (name == "all" || name == "shadow" || std::ranges::find(aovs, name, &Aov::name) != aovs.end()) return;
    fail(ErrorKind::input, "unknown AOV \"{}\"; use all, or some of {}", name, fmt::join(aov_names(), ", "));
}

FilmTraits film_traits(const CompiledScene& scene) {
    return {.scale = film_scale(scene),
            .has_holdout = scene.has_holdout,
            .has_catcher = scene.has_catcher,
            .light_groups = scene.light_groups,
            .has_clear_glass = scene.has_clear_glass,
            .finer_levels = finer_levels(scene)};
}

AovPlan::AovPlan(const FilmTraits& scene, const RenderSettings& settings)
    : scale(scene.scale), sums{{"R", scale}, {"G", scale}, {"B", scale}, {"transparency", FILM_ALPHA_SCALE, 1}} {
    const auto asked = [&](std::string_view name) {
        return std::ranges::find(settings.aovs, name) != settings.aovs.end();
    };
    for (std::size_t aov = 0; aov < aovs.size(); ++aov) {
        layout.first[aov] = NO_INDEX;
        const bool implied =
            aov == gpu::AOV_denoise ? settings.denoiser.has_value() : asked("all") && is_among_all(aov);
        if (!implied && !asked(aovs.at(aov).name)) continue;
        const auto end = [&] {
            return aovs.at(aov).source == AovSource::light ? layout.layers : static_cast<std::uint32_t>(planes.size());
        };
        layout.first[aov] = end();
        for (View& view : views_of(aov, scene)) {
            view.miss = settings.depth_miss;
            add_view(*this, aov, view);
        }
        layout.count[aov] = end() - layout.first[aov];
    }
    layout.catcher = scene.has_catcher ? layout.layers : NO_INDEX;
    if (scene.has_catcher) add_tally(*this, "catcher");
    layout.see_through = NO_INDEX;
    if (settings.transparent && scene.has_clear_glass && !scene.lacks_see_through) add_see_through(*this);
    shadow_apart = scene.has_catcher && (asked("shadow") || wants(gpu::AOV_denoise));
    regression = settings.denoiser == Denoiser::regression;
    if (wants(gpu::AOV_denoise)) guide_rays = guide_rays_for(settings);
    if (settings.noise_threshold || wants(gpu::AOV_denoise)) {
        second_half = static_cast<std::uint32_t>(sums.size());
        sums.insert(sums.end(), {{"second-half.R", scale}, {"second-half.G", scale}, {"second-half.B", scale}});
    }
    add_finer_levels(sums, scene.finer_levels);
    bool has_lobes = false;
    for (std::size_t aov = gpu::AOV_diffuse; aov <= gpu::AOV_transmission_direct; ++aov) has_lobes |= wants(aov);
    layout.lobe_shares = has_lobes ? layout.layers : NO_INDEX;
    layout.path_words = layout.layers + (has_lobes ? LOBE_SHARE_WORDS : 0);
    light_passes = layout.layers > 0 || scene.has_holdout;
}

bool AovPlan::wants(AovSource source) const {
    for (std::size_t aov = 0; aov < aovs.size(); ++aov) {
        if (aovs.at(aov).source == source && wants(aov)) return true;
    }
    return false;
}

} // namespace angara::engine
