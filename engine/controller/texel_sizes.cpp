#include "controller/texel_sizes.h"

#include <cmath>
#include <numbers>
#include <utility>

#include <glm/matrix.hpp>

#include "controller/material_textures.h"
#include "controller/materials.h"
#include "image/udim.h"

namespace angara::engine {
namespace {

using Patch = TexelSizes::Patch;
using Patches = TexelSizes::Patches;

/// Along each axis of a mesh's box.
constexpr int cells = 6;
/// What lies outside the frame shows only in reflections, and in the light that it casts.
constexpr double outside_share = 0.125;

void merge(Patch& patch, const Patch& other) {
    patch.box.grow(other.box);
    patch.area += other.area;
    patch.uv_area += other.uv_area;
    patch.tile = other.tile;
}

Patches patches_of(const Geometry& geometry, int uv_set) {
    Patches patches;
    for (const vec3& position : geometry.positions) {
        if (std::isfinite(position.x + position.y + position.z)) patches.box.grow(position);
    }
    const std::vector<vec2>& uvs = geometry.uvs.at(geometry.uvs[1].empty() ? 0 : uv_set);
    if (uvs.empty() || geometry.triangles.empty()) {
        if (!patches.box.empty()) patches.fine = patches.coarse = {{patches.box}};
        return patches;
    }
    const vec3 to_cell = static_cast<float>(cells) / glm::max(patches.box.size(), 1e-30f);
    std::map<std::array<int, 4>, Patch> fine;
    for (const uvec3& corners : geometry.triangles) {
        const std::array points{geometry.positions[corners.x], geometry.positions[corners.y],
                                geometry.positions[corners.z]};
        const vec2 to_b = uvs[corners.y] - uvs[corners.x], to_c = uvs[corners.z] - uvs[corners.x];
        Patch own{.area = glm::length(glm::cross(dvec3{points[1] - points[0]}, dvec3{points[2] - points[0]})),
                  .uv_area = std::abs(to_b.x * to_c.y - to_b.y * to_c.x),
                  .tile = tile_number(uvs[corners.x] + (to_b + to_c) / 3.0f).value_or(0)};
        if (!(own.area > 0) || !std::isfinite(own.area + own.uv_area)) continue;
        for (const vec3& point : points) own.box.grow(point);
        const glm::ivec3 cell{glm::clamp((own.box.centre() - patches.box.low) * to_cell, 0.0f, cells - 1.0f)};
        merge(fine[{own.tile, cell.x, cell.y, cell.z}], own);
    }
    for (const auto& [key, patch] : fine) {
        patches.fine.push_back(patch);
        if (patches.coarse.empty() || patches.coarse.back().tile != patch.tile) patches.coarse.emplace_back();
        merge(patches.coarse.back(), patch);
    }
    return patches;
}

/// A camera, for boxes in the space of one object.
class Viewer {
public:
    Viewer(const gpu::CameraRecord& camera, const glm::ivec2& frame, const dmat4& to_world) : camera_(camera) {
        const bool spans_height = camera.fit == FIT_HEIGHT || (camera.fit == FIT_LONGER_SIDE && frame.y >= frame.x);
        const double panorama_height = camera.projection == PROJECTION_EQUIRECTANGULAR
                                           ? 2 * std::numbers::pi * std::abs(camera.panorama.w)
                                           : 2.0 * camera.panorama.x;
        pixel_ = IS_PANORAMA(&camera) ? panorama_height / frame.y
                                      : double{camera.height} / (spans_height ? frame.y : frame.x);
        const glm::dvec2 middle = glm::dvec2{camera.shift.x, camera.shift.y} * (pixel_ * frame.y);
        low_ = middle - 0.5 * pixel_ * glm::dvec2{frame};
        high_ = middle + 0.5 * pixel_ * glm::dvec2{frame};
        const glm::dmat3 from_world =
            glm::transpose(glm::dmat3{xyz(camera.right), xyz(camera.up), xyz(camera.forward)});
        axes_ = from_world * glm::dmat3{to_world};
        origin_ = from_world * (dvec3{to_world[3]} - dvec3{xyz(camera.position)});
        scale_ = {glm::length(axes_[0]), glm::length(axes_[1]), glm::length(axes_[2])};
        eye_ = glm::inverse(axes_) * -origin_;
    }

    /// In metres. A box around the camera counts as if its walls were near.
    double distance(const Bounds& box) const {
        const dvec3 size = scale_ * dvec3{box.size()};
        const double gap = glm::length(axes_ * (glm::clamp(eye_, dvec3{box.low}, dvec3{box.high}) - eye_));
        return std::max({gap, std::min({size.x, size.y, size.z}) / 4, glm::length(size) * 1e-6});
    }

    bool is_far(const Bounds& box) const { return distance(box) > 2 * glm::length(scale_ * dvec3{box.size()}); }

    /// How many pixels a length of 1 in the box spans.
    double magnification(const Bounds& box) const {
        const double width = pixel_ * (camera_.projection == PROJECTION_ORTHOGRAPHIC ? 1 : distance(box));
        return std::max({scale_.x, scale_.y, scale_.z}) / width * (is_outside(box) ? outside_share : 1);
    }

private:
    bool is_outside(const Bounds& box) const {
        if (IS_PANORAMA(&camera_)) return false;
        unsigned beyond_all = ~0U;
        for (int i = 0; i < 8; ++i) {
            const dvec3 p = origin_ + axes_ * dvec3{glm::mix(box.low, box.high, glm::bvec3(i & 1, i & 2, i & 4))};
            const double depth = camera_.projection == PROJECTION_ORTHOGRAPHIC ? 1 : p.z;
            unsigned beyond = 0;
            for (const bool side :
                 {p.z < 0, p.x<low_.x * depth, p.x> high_.x * depth, p.y<low_.y * depth, p.y> high_.y * depth})
                beyond = 2 * beyond + (side ? 1 : 0);
            beyond_all &= beyond;
        }
        return beyond_all != 0;
    }

    const gpu::CameraRecord& camera_;
    /// A pixel's width and the frame's corners; for perspective, at a depth of 1.
    double pixel_;
    glm::dvec2 low_, high_;
    /// From the object's space to the camera's.
    glm::dmat3 axes_;
    dvec3 origin_, scale_;
    /// In the object's space.
    dvec3 eye_;
};

/// How many pixels a unit of the texture's own coordinates spans. One that follows no UVs is taken to span the mesh.
double span_of(const Texture& texture, const TextureUse& use, const Patch& patch, const Bounds& whole) {
    if (patch.area == 0 || use.stretch == 0) return glm::length(dvec3{whole.size()});
    const double uv_area = patch.uv_area * std::abs(glm::determinant(glm::mat2{texture.transform}));
    return std::sqrt(patch.area / std::max(uv_area, 1e-30)) / use.stretch;
}

} // namespace

BitmapMap<float> TexelSizes::measure(const Scene& scene, const std::vector<Placement>& objects,
                                     const gpu::CameraRecord& camera, const glm::ivec2& frame) {
    auto earlier = std::exchange(patches_, {});
    const auto patches_for = [&](const MeshPart& part, int uv_set) -> const Patches& {
        const std::pair key{part.geometry, uv_set};
        if (!patches_.contains(key))
            patches_[key] = earlier.contains(key) ? std::move(earlier[key]) : patches_of(*part.geometry, uv_set);
        return patches_[key];
    };

    // By the bitmap, and the tile where that is known.
    std::map<std::pair<std::shared_ptr<const Bitmap>, int>, double> spans;
    std::map<std::uint32_t, std::vector<std::pair<Texture, TextureUse>>> uses;
    for (const Placement& object : objects) {
        const Viewer viewer{camera, frame, object.transform};
        for (const MeshPart& part : scene.meshes[object.item].parts) {
            const auto [entry, is_new] = uses.try_emplace(material_index(scene, part));
            if (is_new) entry->second = textures_with_uses(material_at(scene, entry->first));
            for (const auto& [texture, use] : entry->second) {
                const Patches& patches = patches_for(part, use.uv_set);
                const bool knows_tile = !texture.bitmap->tiles.empty() && use.stretch > 0 && !use.is_remapped &&
                                        texture.transform == glm::mat3x2{1};
                for (const Patch& patch : viewer.is_far(patches.box) ? patches.coarse : patches.fine) {
                    double& span = spans[{texture.bitmap, knows_tile && patch.area > 0 ? patch.tile : -1}];
                    span = std::fmax(span, viewer.magnification(patch.box) * span_of(texture, use, patch, patches.box));
                }
            }
        }
    }

    BitmapMap<float> sizes;
    for (const auto& entry : spans) {
        const auto& [bitmap, tile] = entry.first;
        const auto include = [&](const std::shared_ptr<const Bitmap>& picture) {
            const double size = entry.second / std::sqrt(1.0 * picture->width * picture->height);
            sizes[picture] = std::max(sizes[picture], static_cast<float>(std::min(size, 1e20)));
        };
        if (bitmap->tiles.empty()) include(bitmap);
        for (const auto& [number, picture] : bitmap->tiles) {
            if (tile < 0 || tile == number) include(picture);
        }
    }
    return sizes;
}

} // namespace angara::engine
