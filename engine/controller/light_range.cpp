#include "controller/light_range.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numbers>

#include "controller/light/emitters.h"
#include "image/udim.h"
#include "scene/lamp_emission.h"

namespace angara::engine {
namespace {

/// Light from a point has no radiance; this is that of its highlight on a polished surface, for each unit of
/// irradiance.
constexpr float highlight_gain = 4096;
/// Samples of a lit surface are noisy anyway, so they need fewer digits than those of a light that is seen directly.
constexpr double lit_surface_gain = 16;

void include_dim(LightRange& range, double radiance) {
    if (radiance > 0 && radiance < range.dimmest) range.dimmest = static_cast<float>(radiance);
}

/// For a white surface with this irradiance.
void include_lit(LightRange& range, double irradiance) {
    include_dim(range, lit_surface_gain * irradiance / std::numbers::pi);
}

/// The value below which a tenth of the texels lie that are not black, from a grid of them.
float dim_texel(const Bitmap& bitmap) {
    constexpr std::int64_t side = 32;
    std::vector<float> values;
    for (std::int64_t i = 0; i < side * side; ++i) {
        const float value = max_component(vec3{bitmap.texel(static_cast<int>(i % side * bitmap.width / side),
                                                            static_cast<int>(i / side * bitmap.height / side))});
        if (value > 0) values.push_back(value);
    }
    if (values.empty()) return 0;
    const auto tenth = values.begin() + std::ssize(values) / 10;
    std::ranges::nth_element(values, tenth);
    return *tenth;
}

float peak_texel(const Bitmap& bitmap) {
    float peak = 0;
    for (std::size_t at = 0; at < bitmap.samples.size(); at += sizeof(float)) {
        float value = 0;
        std::memcpy(&value, &bitmap.samples[at], sizeof value);
        peak = std::max(peak, value);
    }
    return peak;
}

/// Looks into each bitmap once, however many surfaces show it.
class GlowMeter {
public:
    void include(LightRange& range, const vec3& factor, const vec3& offset, const std::optional<Texture>& texture) {
        Texels texels{1, 1};
        if (texture && texture->bitmap) texels = texels_of(*texture->bitmap);
        const vec3 base = texture ? offset : vec3{0};
        range.peak = std::max(range.peak, max_component(base + glm::max(factor, 0.0f) * texels.peak));
        include_dim(range, max_component(base + factor * texels.dim));
    }

private:
    struct Texels {
        float dim = 0, peak = 0;
    };

    Texels texels_of(const Bitmap& bitmap) {
        const auto [entry, is_new] = known_.try_emplace(&bitmap);
        Texels& all = entry->second;
        if (!is_new) return all;
        for (const Bitmap* picture : pictures_of(bitmap)) {
            // Integer texels reach 1 at most, and not far below it.
            const Texels own =
                picture->type == SampleType::float32 ? Texels{dim_texel(*picture), peak_texel(*picture)} : Texels{1, 1};
            if (own.dim > 0 && (all.dim == 0 || own.dim < all.dim)) all.dim = own.dim;
            all.peak = std::max(all.peak, own.peak);
        }
        return all;
    }

    std::map<const Bitmap*, Texels> known_;
};

/// What the camera sees of a lamp's light is rarely much nearer to it than the camera is, unless the lamp is on the
/// camera.
float lit_distance(const vec3& lamp, const vec3& eye, const Bounds& bounds) {
    const float size = glm::length(bounds.size());
    return std::max(std::clamp(glm::distance(lamp, eye), 0.02f * size, size),
                    glm::distance(lamp, glm::clamp(lamp, bounds.low, bounds.high)));
}

void include_sun(LightRange& range, const Light& light) {
    const gpu::SunLight sun = make_sun({0, 1, 0}, peak_emission(light), to_radians(light.angle), 0, 0);
    range.brightest = std::max(range.brightest, highlight_gain * max_component(peak_emission(light)));
    range.peak = std::max(range.peak, max_component(xyz(sun.emission)));
    include_lit(range, max_component(peak_emission(light)));
}

void include_lamp(LightRange& range, const PlacedLight& placed, const vec3& eye, const Bounds& bounds,
                  GlowMeter& meter) {
    const float emission = max_component(peak_emission(placed.light));
    const bool is_point = placed.light.type == LightType::point || placed.light.type == LightType::spot;
    if (!is_point) range.brightest = std::max(range.brightest, emission);
    const std::optional<gpu::Lamp> lamp = make_lamp(placed);
    if (lamp && lamp->shape != LAMP_POINT) {
        range.peak = std::max(range.peak, max_component(xyz(lamp->emission)));
        include_dim(range, max_component(xyz(lamp->emission)));
    }
    float dim_share = 1;
    if (lamp && used_texture(placed.light) != nullptr) {
        LightRange texels;
        meter.include(texels, vec3{1}, vec3{0}, Texture{texture_of(placed.light)});
        range.peak = std::max(range.peak, max_component(xyz(lamp->emission)) * texels.peak);
        dim_share = texels.dimmest;
        include_dim(range, emission * dim_share);
    }
    if (bounds.empty()) return;
    const float distance = lit_distance(vec3{placed.transform[3]}, eye, bounds);
    if (is_point) range.brightest = std::max(range.brightest, highlight_gain / (distance * distance) * emission);
    if (lamp) include_lit(range, dim_share * bound_lamp(placed.light, *lamp).intensity / (distance * distance));
}

} // namespace

EmitterSummary summarise_emitters(std::span<const EmissiveSurface> surfaces,
                                  std::span<const EmissiveTriangle> triangles) {
    EmitterSummary summary;
    GlowMeter meter;
    for (const EmissiveSurface& surface : surfaces) {
        if (!surface.is_sampled()) {
            const float peak = unsampled_peak(surface);
            summary.seen.brightest = std::max(summary.seen.brightest, peak);
            include_dim(summary.seen, peak);
            if (!surface.graph.source) meter.include(summary.seen, surface.factor, surface.offset, surface.texture);
            continue;
        }
        const auto own = triangles.subspan(surface.first_emitter, surface.geometry->triangles.size());
        if (surface.graph.source) {
            float peak = 0;
            for (const EmissiveTriangle& triangle : own) peak = std::max(peak, triangle.peak);
            summary.seen.brightest = std::max(summary.seen.brightest, peak);
            include_dim(summary.seen, peak);
        } else {
            meter.include(summary.seen, surface.factor, surface.offset, surface.texture);
        }
        EmitterSummary::Source& source = summary.sources.emplace_back(EmitterSummary::Source{vec3{0}, 0});
        for (const EmissiveTriangle& triangle : own) {
            const float radiance = max_component(triangle.radiance);
            if (!(radiance > 0)) continue;
            const auto& [a, b, c] = triangle.vertices;
            summary.seen.brightest = std::max(summary.seen.brightest, radiance);
            source = {a, source.intensity + 0.5 * radiance * glm::length(glm::cross(dvec3{b - a}, dvec3{c - a}))};
        }
    }
    return summary;
}

LightRange light_range(const Scene& scene, const CompiledSky& sky, const EmitterSummary& emitters,
                       std::span<const PlacedLight> lamps, const vec3& eye, const Bounds& bounds) {
    LightRange range = emitters.seen;
    for (const auto& [position, intensity] : emitters.sources)
        include_lit(range, intensity / glm::dot(position - eye, position - eye));

    range.brightest = std::max(range.brightest, sky.brightest);
    include_dim(range, max_component(sky.mean));
    // One hot texel can make the mean.
    if (scene.sky && scene.sky->map && map_of(*scene.sky)->type == SampleType::float32)
        include_dim(range, max_component(to_engine(scene.sky->color)) * dim_texel(*map_of(*scene.sky)));

    GlowMeter meter;
    for (const Material& material : scene.materials) {
        if (!material.unlit) continue;
        const InputSource color = material.source(Input::base_color);
        range.brightest = std::max(range.brightest, max_component(color.factor));
        meter.include(range, color.factor, color.offset, color.texture);
    }
    for (const PlacedLight& placed : lamps) {
        if (placed.light.type == LightType::sun) {
            include_sun(range, placed.light);
        } else {
            include_lamp(range, placed, eye, bounds, meter);
        }
    }
    return range;
}

} // namespace angara::engine
