// Olano and Greer 1997, "Triangle Scan Conversion using 2D Homogeneous Coordinates". It needs no clipping at the
// camera, and two triangles get the same numbers for the edge between them, so no pixel falls through.

#include "dataset/silhouette.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "controller/inputmap/mesh_graph.h"
#include "controller/materials.h"
#include "scene/curves.h"
#include "scene/hull.h"

namespace angara::engine {
namespace {

using glm::dvec2;

/// To (x z, y z, z), where z is the depth and the centre of a pixel has whole x and y.
dmat4 projection_of(const Pinhole& camera) {
    const Intrinsics& lens = camera.intrinsics;
    return dmat4{glm::dmat3{{lens.fx, 0, 0}, {0, lens.fy, 0}, {lens.cx - 0.5, lens.cy - 0.5, 1}}} *
           world_to_opencv(camera);
}

/// The pixel centres from `low` to `high` that are within `limits`.
Window pixels_between(const dvec2& low, const dvec2& high, const Window& limits) {
    const dvec2 first{limits.x, limits.y}, end = first + dvec2{limits.width, limits.height};
    const dvec2 from = glm::max(glm::ceil(low), first), to = glm::min(glm::floor(high) + 1.0, end);
    if (!(from.x < to.x && from.y < to.y)) return {};
    return {static_cast<int>(from.x), static_cast<int>(from.y), static_cast<int>(to.x - from.x),
            static_cast<int>(to.y - from.y)};
}

/// Around the images of some points, and of all triangles between them.
struct ImageBounds {
    dvec2 low{HUGE_VAL}, high{-HUGE_VAL};
    bool has_front = false, has_back = false;

    void grow(const dvec3& point) {
        if (point.z <= 0) has_back = true;
        if (!(point.z > 0)) return;
        has_front = true;
        const dvec2 pixel = dvec2{point} / point.z;
        low = glm::min(low, pixel);
        high = glm::max(high, pixel);
    }

    void grow(const ImageBounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
        has_front = has_front || other.has_front;
        has_back = has_back || other.has_back;
    }

    Window pixels(const Window& limits) const {
        // What crosses the camera's plane has no bounded image.
        return has_front && has_back ? limits : pixels_between(low, high, limits);
    }
};

/// `coverage` of kernels/material/binding.cl, for one part.
class CutOut {
public:
    explicit CutOut(const PlacedPart& part)
        : geometry_(part.round != nullptr ? *part.round : *part.geometry),
          source_(part.material->source(Input::opacity)),
          least_(part.material->alpha_mode == AlphaMode::mask ? part.material->alpha_cutoff : 0.5f) {
        if (!source_.graph) return;
        program_ = compile_graph(std::array{GraphOutput{source_.graph.get(), InputKind::scalar, part.material->name}});
        graph_.emplace(program_, geometry_, part.to_world, values_of_geometry(geometry_));
    }

    bool is_solid(const uvec3& corners, const vec3& weights) {
        const auto mixed = [&](const auto& values) {
            return weights.x * values[corners.x] + weights.y * values[corners.y] + weights.z * values[corners.z];
        };
        const std::vector<vec2>& uvs =
            geometry_.uvs.at(source_.texture && source_.texture->uv_set != 0 && !geometry_.uvs[1].empty() ? 1 : 0);
        const float opacity = graph_ ? (*graph_)(corners, {weights.y, weights.z}, RAY_CAMERA).x
                                     : opacity_at(uvs.empty() ? vec2{0} : mixed(uvs));
        return opacity * (geometry_.colors.empty() ? 1 : mixed(geometry_.colors).a) >= least_;
    }

private:
    float opacity_at(const vec2& uv) const {
        if (!source_.texture) return source_.factor.x;
        const vec4 texel = sample_texture(*source_.texture, uv);
        const int channel = std::clamp(static_cast<int>(source_.part) - static_cast<int>(TexelPart::r), 0, 3);
        return source_.offset.x + source_.factor.x * texel[channel];
    }

    const Geometry& geometry_;
    const InputSource source_;
    const float least_;
    GraphProgram program_;
    std::optional<MeshGraph> graph_;
};

/// Its rows are the three edges: each, times (x, y, 1), is in proportion to the weight of the opposite corner, and none
/// is negative within the triangle.
using Edges = std::array<dvec3, 3>;

Window row_within(const Edges& edges, int y, const Window& limits) {
    dvec2 low{-HUGE_VAL, y}, high{HUGE_VAL, y};
    for (const dvec3& edge : edges) {
        const double rest = edge.y * y + edge.z;
        if (edge.x > 0) low.x = std::max(low.x, -rest / edge.x);
        if (edge.x < 0) high.x = std::min(high.x, -rest / edge.x);
        if (edge.x == 0 && rest < 0) return {};
    }
    return pixels_between(low, high, limits);
}

void draw_triangle(const std::vector<dvec3>& points, const uvec3& corners, CutOut* cut_out, BoxMask& mask) {
    const dvec3 &a = points[corners.x], &b = points[corners.y], &c = points[corners.z];
    ImageBounds bounds;
    for (const dvec3* point : {&a, &b, &c}) bounds.grow(*point);
    const Window box = bounds.pixels(mask.box);
    if (box.width == 0) return;

    Edges edges{glm::cross(b, c), glm::cross(c, a), glm::cross(a, b)};
    const double volume = glm::dot(a, edges[0]);
    if (volume == 0 || !std::isfinite(volume)) return;
    for (dvec3& edge : edges) edge = volume < 0 ? -edge : edge;
    for (int y = box.y; y < box.y + box.height; ++y) {
        const Window row = row_within(edges, y, box);
        for (int x = row.x; x < row.x + row.width; ++x) {
            std::uint8_t& pixel = mask.pixel(x, y);
            if (cut_out == nullptr) pixel = 1;
            if (pixel != 0) continue;
            const dvec3 at{x, y, 1}, shares{glm::dot(edges[0], at), glm::dot(edges[1], at), glm::dot(edges[2], at)};
            pixel = cut_out->is_solid(corners, vec3{shares / (shares.x + shares.y + shares.z)}) ? 1 : 0;
        }
    }
}

/// Calls `visit` with each piece of a part's curves or points, its capsule, and the bounds of its image.
template <typename Visit>
void for_each_capsule(const PlacedPart& part, const dmat4& projection, const Visit& visit) {
    const dmat4 to_image = projection * part.to_world;
    for (const CurvePiece& piece : cut_into_pieces(*part.round)) {
        const Capsule capsule = capsule_of(*part.round, part.round->positions, piece);
        if (!capsule.is_proper()) continue;
        ImageBounds bounds;
        for (const vec3& corner : corners_of(capsule.box())) bounds.grow(dvec3{to_image * glm::dvec4{corner, 1}});
        visit(piece, capsule, bounds);
    }
}

void draw_round(const PlacedPart& part, const dmat4& projection, CutOut* cut_out, BoxMask& mask) {
    const dmat4 to_mesh = glm::inverse(projection * part.to_world);
    for_each_capsule(part, projection, [&](const CurvePiece& piece, const Capsule& capsule, const ImageBounds& bounds) {
        const Window box = bounds.pixels(mask.box);
        if (box.width == 0 || (cut_out != nullptr && !cut_out->is_solid(uvec3{piece.position}, {1, 0, 0}))) return;
        for (int y = box.y; y < box.y + box.height; ++y) {
            for (int x = box.x; x < box.x + box.width; ++x) {
                if (mask.pixel(x, y) == 0 &&
                    enter_capsule(capsule, to_mesh[3], to_mesh * glm::dvec4{x, y, 1, 0}) < HUGE_VAL)
                    mask.pixel(x, y) = 1;
            }
        }
    });
}

void project(const PlacedPart& part, const dmat4& projection, std::vector<dvec3>& points) {
    const dmat4 to_image = projection * part.to_world;
    points.resize(part.geometry->positions.size());
    std::ranges::transform(part.geometry->positions, points.begin(), [&](const vec3& position) {
        return dvec3{to_image * glm::dvec4{position, 1}};
    });
}

} // namespace

BoxMask find_silhouette(std::span<const PlacedPart> parts, const Pinhole& camera, const BoxMask& visible) {
    const int width = camera.intrinsics.width, height = camera.intrinsics.height;
    const dmat4 projection = projection_of(camera);
    std::vector<dvec3> points;
    ImageBounds bounds;
    for (const PlacedPart& part : parts) {
        if (part.round != nullptr) {
            for_each_capsule(part, projection,
                             [&](const auto&, const auto&, const ImageBounds& own) { bounds.grow(own); });
            continue;
        }
        project(part, projection, points);
        for (const dvec3& point : points) bounds.grow(point);
    }
    if (const Window& box = visible.box; box.width > 0) {
        bounds.grow(dvec3{box.x, box.y, 1});
        bounds.grow(dvec3{box.x + box.width - 1, box.y + box.height - 1, 1});
    }
    if (bounds.pixels({0, 0, width, height}).width == 0) return BoxMask{};

    BoxMask mask{bounds.pixels({-width, -height, 3 * width, 3 * height})};
    visible.for_each_pixel([&](int x, int y) { mask.pixel(x, y) = 1; });
    for (const PlacedPart& part : parts) {
        if (has_no_surface(*part.material)) continue;
        std::optional<CutOut> cut_out;
        if (part.material->alpha_mode != AlphaMode::opaque) cut_out.emplace(part);
        if (part.round != nullptr) {
            draw_round(part, projection, cut_out ? &*cut_out : nullptr, mask);
            continue;
        }
        if (parts.size() > 1) project(part, projection, points);
        for (const uvec3& corners : part.geometry->triangles)
            draw_triangle(points, corners, cut_out ? &*cut_out : nullptr, mask);
    }
    return mask;
}

} // namespace angara::engine
