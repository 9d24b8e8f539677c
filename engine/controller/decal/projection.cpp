#include "controller/decal/projection.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <glm/ext/matrix_transform.hpp>
#include <tbb/parallel_for.h>

#include "scene/conversions.h"
#include "scene/orientation.h"
#include "scene/ray_caster.h"

namespace angara::engine {
namespace {

/// The texels on a side of the map of depths. A print reaches up to one of them behind the edge of what hides it.
constexpr int map_size = 512;
/// A surface that is steeper than this to the image gets no print: see `least_facing` in print_graph.cpp.
constexpr double steepest = 20;

/// The frame in which the image lies about the origin, with Y up, and the rays run along -Z.
struct Projector {
    dmat4 from_object{1};
    glm::dvec2 size{1};
};

Projector projector_of(const PlacedDecal& placed, const Bitmap& image) {
    const Decal& decal = placed.decal;
    const dvec3 position = to_engine(decal.position);
    const dmat4 frame = glm::rotate(facing(position, to_engine(decal.look_at) - position, to_engine(decal.up)),
                                    glm::radians(decal.rotation), dvec3{0, 0, 1});
    return {glm::inverse(placed.to_object * frame),
            {decal.width, decal.height.value_or(decal.width * image.height / image.width)}};
}

/// The targets that reach into the beam, in the projector's frame.
struct Candidates {
    std::vector<PlacedPart> parts;
    /// For each part, its place among the targets.
    std::vector<std::size_t> targets;
    Bounds bounds;
};

Candidates candidates_of(const Projector& projector, std::span<const DecalTarget> targets) {
    Candidates found;
    const vec2 corner{projector.size / 2.0};
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const dmat4 transform = projector.from_object * targets[i].to_object;
        Bounds box;
        for (const vec3& position : targets[i].geometry->positions) {
            const vec3 point = transform_point(transform, position);
            if (glm::length(point) < 1e18f) box.grow(point);
        }
        if (!(max_component(box.size()) > 0) || box.low.x > corner.x || box.low.y > corner.y ||
            box.high.x < -corner.x || box.high.y < -corner.y)
            continue;
        found.parts.push_back({targets[i].geometry.get(), nullptr, transform});
        found.targets.push_back(i);
        found.bounds.grow(box);
    }
    return found;
}

/// The stretch of the rays in which they may meet something, in distances from the image.
struct DepthRange {
    double near = 0, far = 0;
    /// Covers the rounding of the rays here, and of the positions on the device.
    double margin = 0;
};

DepthRange range_of(const Decal& decal, const Projector& projector, const Bounds& bounds) {
    const double margin = 1e-4 * glm::length(bounds.size());
    // A decal that is placed right on a surface prints on it.
    const double start = -0.01 * std::min(projector.size.x, projector.size.y);
    return {std::max(start, double{-bounds.high.z}) - margin,
            std::min(decal.depth.value_or(HUGE_VAL), double{-bounds.low.z}) + margin, margin};
}

/// What the ray through one corner of the map's texels meets first.
struct Landing {
    const PlacedPart* part = nullptr;
    /// Past the range's near end: how deep that surface can lie within a texel of the corner.
    double depth = 0;
};

/// Row by row from the top.
std::vector<Landing> cast_rays(const Projector& projector, const Candidates& candidates, const DepthRange& range) {
    constexpr int side = map_size + 1;
    const RayCaster caster{candidates.parts, candidates.bounds};
    const glm::dvec2 texel = projector.size / double{map_size};
    std::vector<Landing> landings(std::size_t{side} * side);
    tbb::parallel_for(0, side * side, [&](int i) {
        const glm::ivec2 from_centre{i % side - map_size / 2, map_size / 2 - i / side};
        const dvec3 origin{glm::dvec2{from_centre} * texel, -range.near};
        const std::optional<SurfacePoint> hit =
            caster.cast(origin, {0, 0, -1}, range.far - range.near, [](const SurfacePoint&) { return true; });
        if (!hit) return;
        const dvec3 normal = glm::abs(hit->normal());
        const double fall = glm::dot(glm::dvec2{normal}, texel) / std::max(normal.z, 1 / steepest);
        // The next triangle may be steeper.
        landings[i] = {hit->part, origin.z - hit->position().z + fall + glm::length(texel) / 2 + range.margin};
    });
    return landings;
}

Texture limits_of(const std::vector<Landing>& landings, const DepthRange& range) {
    constexpr std::uint16_t one = 0xffff;
    std::vector<std::uint16_t> samples(std::size_t{3} * map_size * map_size, one);
    for (int i = 0; i < map_size * map_size; ++i) {
        double deepest = 0;
        for (const int corner : {0, 1, map_size + 1, map_size + 2})
            deepest = std::max(deepest, landings[i + i / map_size + corner].depth);
        // Where no ray has landed, there can only be something thinner than a texel, which hides little.
        if (deepest > 0 && deepest < range.far - range.near)
            samples[std::size_t{3} * i + 2] = std::ceil(one * (deepest / (range.far - range.near)));
    }
    const std::span<const std::byte> bytes = std::as_bytes(std::span{samples});
    Bitmap map{"a decal's depths", map_size, map_size, 3, SampleType::uint16, {bytes.begin(), bytes.end()}};
    return {.bitmap = std::make_shared<const Bitmap>(std::move(map)),
            .wrap_u = Wrap::clamp,
            .wrap_v = Wrap::clamp,
            .filter = TextureFilter::nearest};
}

} // namespace

std::strong_ordering DecalTarget::operator<=>(const DecalTarget& other) const {
    if (geometry != other.geometry) return geometry <=> other.geometry;
    const auto bytes = [](const dmat4& matrix) { return std::as_bytes(std::span{&matrix, 1}).data(); };
    return std::memcmp(bytes(to_object), bytes(other.to_object), sizeof to_object) <=> 0;
}

std::vector<std::shared_ptr<const Print>> project_decal(const PlacedDecal& placed,
                                                        const std::shared_ptr<const Bitmap>& image,
                                                        std::span<const DecalTarget> targets) {
    std::vector<std::shared_ptr<const Print>> prints(targets.size());
    const Projector projector = projector_of(placed, *image);
    const Candidates candidates = candidates_of(projector, targets);
    if (candidates.parts.empty()) return prints;
    const DepthRange range = range_of(placed.decal, projector, candidates.bounds);
    if (!(range.near < range.far)) return prints;

    const std::vector<Landing> landings = cast_rays(projector, candidates, range);
    const Texture limits = limits_of(landings, range);
    const Texture picture{
        .bitmap = image, .srgb = true, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .decode_first = true};
    const dvec3 extent{projector.size.x, -projector.size.y, range.near - range.far};
    const dmat4 to_image =
        glm::translate(glm::scale(dmat4{1}, 1.0 / extent), dvec3{extent.x / 2, extent.y / 2, range.near});
    for (const Landing& landing : landings) {
        if (landing.part == nullptr) continue;
        std::shared_ptr<const Print>& print = prints[candidates.targets[landing.part - candidates.parts.data()]];
        if (print) continue;
        // Unlike a column of the inverse, this is finite also where the target's scale is zero on an axis.
        const dmat4 rows = glm::transpose(landing.part->to_world);
        const dvec3 along = glm::cross(dvec3{rows[0]}, dvec3{rows[1]});
        const dvec3 back = glm::dot(along, dvec3{rows[2]}) < 0 ? -along : along;
        print = std::make_shared<const Print>(
            Print{placed.decal, picture, limits, to_image * landing.part->to_world, glm::normalize(back)});
    }
    return prints;
}

std::shared_ptr<const Bitmap> with_bled_colors(const std::shared_ptr<const Bitmap>& image) {
    if (!image->has_alpha()) return image;
    Bitmap bled = *image;
    const std::size_t stride = bled.channels * sample_size(bled.type), color_size = stride - sample_size(bled.type);
    const auto offset = [&](int x, int y) { return (static_cast<std::size_t>(y) * bled.width + x) * stride; };
    tbb::parallel_for(0, bled.height, [&](int y) {
        for (int x = 0; x < bled.width; ++x) {
            if (image->texel(x, y).a > 0) continue;
            float most = 0;
            for (int i = 0; i < 9; ++i) {
                const int u = std::clamp(x + i % 3 - 1, 0, bled.width - 1);
                const int v = std::clamp(y + i / 3 - 1, 0, bled.height - 1);
                const float alpha = image->texel(u, v).a;
                if (alpha > most) std::memcpy(&bled.samples[offset(x, y)], &image->samples[offset(u, v)], color_size);
                most = std::max(most, alpha);
            }
        }
    });
    return std::make_shared<const Bitmap>(std::move(bled));
}

} // namespace angara::engine
