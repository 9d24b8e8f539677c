#include "scene/studio.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include <glm/trigonometric.hpp>

#include "scene/staging.h"
#include "scene/surface_point.h"

namespace angara::engine {
namespace {

using glm::dvec2;

class SoftBox {
public:
    /// Its azimuth is counted from the camera's, and its size is that at a distance of 1. It fades out between
    /// the two shares of that size in `edge`.
    SoftBox(const Bearing& place, const dvec2& half_size, double radiance, const dvec2& edge = {0.75, 1.1})
        : axes_(level_axes(direction_of({three_quarters.azimuth + place.azimuth, place.elevation}))),
          half_size_(half_size), edge_(edge), radiance_(radiance) {}

    double towards(const dvec3& direction) const {
        const dvec3 local = direction * axes_;
        if (local.z <= 0) return 0;
        const dvec2 shade = 1.0 - glm::smoothstep(edge_.x, edge_.y, glm::abs(dvec2{local}) / (local.z * half_size_));
        return radiance_ * shade.x * shade.y;
    }

private:
    glm::dmat3 axes_;
    dvec2 half_size_, edge_;
    double radiance_;
};

double general_radiance(const Bearing& bearing) {
    // Key, fill and rim. All are above the horizon, where the framing camera, which looks down, does not see them.
    static const std::array boxes{SoftBox{{-45, 42}, {0.42, 0.32}, 4.4}, SoftBox{{65, 20}, {0.25, 0.35}, 1.6},
                                  SoftBox{{165, 52}, {0.5, 0.16}, 2.8}};
    const dvec3 direction = direction_of(bearing);
    double radiance = glm::mix(0.12, 0.3, glm::smoothstep(-0.9, 0.3, direction.y));
    for (const SoftBox& box : boxes) radiance += box.towards(direction);
    return radiance;
}

/// A surface that faces the camera gets an irradiance of about 1.06 pi from any height, and mirrors the
/// tent's front or its floor, and no soft box. The product tone mappings rely on both.
double product_radiance(const Bearing& bearing) {
    // Round glass throws a picture of the box behind it onto the ground, so that one has no sharp edge.
    static const std::array boxes{SoftBox{{-42, 28}, {0.32, 0.45}, 2.2}, SoftBox{{38, 20}, {0.1, 0.5}, 1.3},
                                  SoftBox{{180, 66}, {0.8, 0.3}, 2.4, {0, 1.4}}};
    constexpr double front = 0.8, back = 0.3, floor = 0.85, flag = 0.1;
    const auto past = [](double angle, double from, double to) { return glm::smoothstep(from, to, angle); };
    const double aside = std::abs(std::remainder(bearing.azimuth - three_quarters.azimuth, 360));
    const double height = bearing.elevation;

    // A dim back keeps the shadow before the product short.
    double radiance = glm::mix(front, back, past(aside, 75, 105) * (1 - past(height, 55, 80)));
    radiance = glm::mix(floor, radiance, past(height, -8, 4));
    // The flags draw the outline of white, metal and glass against a white page.
    radiance = glm::mix(radiance, flag,
                        past(aside, 78, 92) * (1 - past(aside, 125, 150)) * (1 - past(std::abs(height), 35, 55)));
    for (const SoftBox& box : boxes) radiance += box.towards(direction_of(bearing));
    return radiance;
}

const char* map_name(Studio studio) { return studio == Studio::product ? "product studio sky" : "studio sky"; }

/// Nothing for metal and glass, which show their surroundings.
std::optional<Tonemap> tonemap_for(const SurfacePoint& point) {
    if (point.part->material->unlit) return Tonemap::product_matte;
    if (point.value(Input::metallic, 0) > 0.5f || point.value(Input::transmission, 0) > 0.5f) return std::nullopt;
    // Facing the camera, as a share of what a smooth surface with an IOR of 1.5 mirrors.
    const float gloss = point.value(Input::specular, 1) * point.value(Input::specular_color, 1) *
                            glm::mix(1.0f, 0.36f, glm::smoothstep(0.45f, 1.05f, point.value(Input::roughness, 0.5f))) +
                        point.value(Input::clearcoat, 0);
    return gloss < 0.18f ? Tonemap::product_matte : gloss < 0.68f ? Tonemap::product_rough : Tonemap::product;
}

} // namespace

Sky studio_sky(Studio studio) {
    constexpr int width = 256, height = 128;
    std::vector<float> texels;
    texels.reserve(std::size_t{3} * width * height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            // The map's centre is +X, and +Z lies a quarter to its right.
            const Bearing bearing{270 - 360 * (x + 0.5) / width, 90 - 180 * (y + 0.5) / height};
            const double radiance = studio == Studio::product ? product_radiance(bearing) : general_radiance(bearing);
            texels.insert(texels.end(), 3, static_cast<float>(radiance));
        }
    }
    const auto map = std::make_shared<Bitmap>(Bitmap{map_name(studio), width, height, 3, SampleType::float32});
    map->samples.resize(texels.size() * sizeof(float));
    std::memcpy(map->samples.data(), texels.data(), map->samples.size());
    return {.map = handle_of(map)};
}

std::optional<Studio> studio_of(const std::optional<Sky>& sky) {
    for (const Studio studio : {Studio::general, Studio::product}) {
        if (sky && sky->map && map_of(*sky)->name == map_name(studio)) return studio;
    }
    return std::nullopt;
}

Tonemap product_tonemap(const Scene& scene) {
    constexpr std::size_t most_parts = 1024, most_triangles = 1024;
    const std::vector<PlacedPart> parts = placed_parts(scene);
    std::map<Tonemap, double> areas{{Tonemap::product, 0}};
    for (std::size_t index = 0; index < parts.size(); index += 1 + parts.size() / most_parts) {
        const std::size_t triangles = parts[index].geometry->triangles.size(), step = 1 + triangles / most_triangles;
        for (std::uint32_t triangle = 0; triangle < triangles; triangle += step) {
            const double area = glm::length(area_vector(parts[index].corners(triangle))) * static_cast<double>(step);
            const std::optional<Tonemap> tonemap = tonemap_for({&parts[index], triangle, vec2{1.0f / 3}});
            if (tonemap && std::isfinite(area)) areas[*tonemap] += area;
        }
    }
    return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
}

void turn_sky_with_view(Scene& scene) {
    const dmat4 view = world_transform(scene, scene.view.value());
    // A camera that looks straight down has the bottom of its picture towards it.
    const dvec3 back = glm::normalize(dvec3{view[2]}), up = glm::normalize(dvec3{view[1]});
    const dvec3 towards = std::abs(back.y) < 0.999 ? back : -back.y * up;
    const double turn = std::atan2(towards.x, towards.z) - glm::radians(three_quarters.azimuth);
    if (std::abs(turn) > 1e-6) turn_sky(scene.sky.value(), static_cast<float>(turn));
}

} // namespace angara::engine
