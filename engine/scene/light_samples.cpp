#include "scene/light_samples.h"

#include "image/udim.h"
#include "scene/lamp_emission.h"
#include <algorithm>
#include <map>
#include <numbers>

namespace angara::engine {
namespace {

using std::numbers::pi;
using Kind = LightSample::Kind;

/// 0 for what is negative or not finite.
double as_weight(double value) { return value > 0 && value < HUGE_VAL ? value : 0; }

bool is_black(const Bitmap& bitmap) {
    for (int y = 0; y < bitmap.height; ++y) {
        for (int x = 0; x < bitmap.width; ++x) {
            if (max_component(vec3{bitmap.texel(x, y)}) > 0) return false;
        }
    }
    return true;
}

LightSample sample_of(const Light& lamp, const dmat4& to_world) {
    LightSample sample{.position = to_world[3],
                       .axis = -glm::normalize(dvec3{to_world[2]}),
                       .intensity = max_component(peak_emission(lamp))};
    const dvec3 face = glm::cross(dvec3{to_world[0]}, dvec3{to_world[1]});
    const double disc = pi * radius_of(lamp) * radius_of(lamp);
    switch (lamp.type) {
    case LightType::point: sample.axis = {0, 0, -1}; break;
    case LightType::sun: sample.kind = Kind::sun; break;
    case LightType::spot:
        sample.outer = std::cos(to_radians(lamp.outer_angle));
        sample.inner = std::max<double>(std::cos(to_radians(lamp.inner_angle)), sample.outer + 1e-6);
        break;
    case LightType::rectangle:
    case LightType::disc:
        sample.kind = Kind::panel;
        sample.area = glm::length(face) * (lamp.type == LightType::disc ? disc : 1.0 * lamp.size.x * lamp.size.y);
        sample.intensity *= sample.area;
        break;
    case LightType::sphere:
        sample.area = disc * std::pow(std::abs(glm::determinant(to_world)), 2.0 / 3);
        sample.intensity *= sample.area;
        break;
    }
    return sample;
}

/// Keeps at most `count`, by their intensity, and gives those the light of the rest.
std::vector<LightSample> thinned(const std::vector<LightSample>& samples, int count) {
    if (std::ssize(samples) <= count) return samples;
    std::vector<double> weights(samples.size());
    std::ranges::transform(samples, weights.begin(), [](const LightSample& one) { return as_weight(one.intensity); });
    std::vector<std::pair<std::size_t, int>> chosen;
    const double step =
        choose_evenly(weights, count, [&](std::size_t index, int times) { chosen.emplace_back(index, times); });
    std::vector<LightSample> kept;
    for (const auto& [index, times] : chosen) {
        LightSample& sample = kept.emplace_back(samples[index]);
        sample.area *= times * step / sample.intensity;
        sample.intensity = times * step;
    }
    return kept;
}

/// The n-th of points that cover a triangle evenly: Roberts' R2 sequence, folded.
vec2 point_in_triangle(int n) {
    const vec2 square{glm::fract(0.5 + glm::dvec2{0.7548776662466927, 0.5698402909980532} * static_cast<double>(n))};
    return square.x + square.y > 1 ? 1.0f - square : square;
}

/// Spread by area and by the emission's factor. They are many, since a texture may glow in one small spot.
std::vector<LightSample> sample_surfaces(std::span<const PlacedPart> parts) {
    constexpr int count = 1 << 15;
    std::map<const Material*, double> strengths;
    std::vector<SurfacePoint> triangles;
    std::vector<double> weights;
    for (const PlacedPart& part : parts) {
        const auto [strength, is_new] = strengths.try_emplace(part.material, 0);
        if (is_new && emits(*part.material)) {
            const InputSource emission = part.material->source(Input::emission);
            strength->second =
                emission.graph ? 1 : max_component(glm::abs(emission.factor) + glm::abs(emission.offset));
        }
        for (std::uint32_t i = 0; strength->second > 0 && i < part.geometry->triangles.size(); ++i) {
            triangles.push_back({&part, i});
            weights.push_back(as_weight(strength->second * glm::length(area_vector(part.corners(i)))));
        }
    }

    std::vector<LightSample> samples;
    const double step = choose_evenly(weights, count, [&](std::size_t index, int times) {
        SurfacePoint point = triangles[index];
        const Material& material = *point.part->material;
        const double area = 1 / strengths[&material];
        const dvec3 normal = point.normal();
        for (int i = 0; i < times; ++i) {
            point.weights = point_in_triangle(static_cast<int>(samples.size()));
            samples.push_back({material.double_sided ? Kind::two_sided_panel : Kind::panel, point.position(), normal,
                               area * emission_at(point), area});
        }
    });
    for (LightSample& sample : samples) {
        sample.area *= step;
        sample.intensity *= step;
    }
    return samples;
}

} // namespace

dvec3 LightSample::direction_from(const dvec3& receiver) const {
    return kind == Kind::sun ? -axis : glm::normalize(position - receiver);
}

double LightSample::distance_from(const dvec3& receiver) const {
    return kind == Kind::sun ? HUGE_VAL : glm::distance(position, receiver);
}

double LightSample::irradiance(const dvec3& receiver, const dvec3& normal) const {
    const dvec3 direction = direction_from(receiver);
    const double facing = as_weight(glm::dot(direction, normal)), cosine = -glm::dot(direction, axis);
    if (kind == Kind::sun) return as_weight(intensity * facing);
    const double within_cone = std::clamp((cosine - outer) / (inner - outer), 0.0, 1.0);
    const double share = kind == Kind::point   ? within_cone * within_cone
                         : kind == Kind::panel ? cosine
                                               : std::abs(cosine);
    const dvec3 between = position - receiver;
    // The form factor of a disc of that area.
    return as_weight(intensity * share * facing / (glm::dot(between, between) + area / pi));
}

bool emits(const Material& material) {
    const InputSource emission = material.source(Input::emission);
    if (emission.graph || (emission.texture && max_component(emission.offset) > 0)) return true;
    if (max_component(emission.factor) <= 0) return false;
    // Exporters often give every material a factor of 1 and a black texture.
    return !emission.texture || emission.part == TexelPart::a ||
           !std::ranges::all_of(pictures_of(*emission.texture->bitmap),
                                [](const Bitmap* picture) { return is_black(*picture); });
}

std::vector<LightSample> sample_lights(const Scene& scene, std::span<const PlacedPart> parts) {
    constexpr int most_of_a_kind = 256;
    std::vector<LightSample> lamps, suns;
    const std::vector<dmat4> to_world = world_transforms(scene);
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (!node.light) continue;
        const Light& lamp = scene.lights[*node.light];
        std::vector<LightSample>& list = lamp.type == LightType::sun ? suns : lamps;
        if (node.instances.empty()) list.push_back(sample_of(lamp, to_world[index]));
        for (const dmat4& instance : node.instances) list.push_back(sample_of(lamp, to_world[index] * instance));
    }
    std::vector<LightSample> all;
    for (const std::vector<LightSample>& list : {lamps, suns, sample_surfaces(parts)}) {
        const std::vector<LightSample> kept = thinned(list, most_of_a_kind);
        all.insert(all.end(), kept.begin(), kept.end());
    }
    return all;
}

} // namespace angara::engine
