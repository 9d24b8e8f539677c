#include "controller/known_geometry.h"

#include <cmath>

#include "scene/validate.h"

namespace angara::engine {
namespace {

Bounds finite_bounds(const Geometry& geometry, const dmat4& transform) {
    Bounds box;
    for (const vec3& position : geometry.positions) {
        const vec3 point = transform_point(transform, position);
        if (std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z)) box.grow(point);
    }
    return box;
}

} // namespace

void KnownGeometry::admit(const Scene& scene) {
    std::unordered_set<const Geometry*> valid;
    for (const auto& entry : bounds_) valid.insert(entry.first.get());
    validate(scene, std::move(valid));

    decltype(bounds_) kept;
    for (const Mesh& mesh : scene.meshes) {
        for (const MeshPart& part : mesh.parts) {
            const auto [entry, is_new] = kept.try_emplace(part.geometry);
            if (!is_new) continue;
            const auto known = bounds_.find(part.geometry);
            entry->second = known != bounds_.end() ? known->second : finite_bounds(*part.geometry, dmat4{1});
        }
    }
    bounds_ = std::move(kept);
}

Bounds KnownGeometry::bounds(const Mesh& mesh) const {
    Bounds box;
    for (const MeshPart& part : mesh.parts) box.grow(bounds(part));
    return box;
}

Bounds KnownGeometry::world_bounds(const Scene& scene, const std::vector<Placement>& objects) {
    object_bounds_.clear();
    std::size_t count = 0;
    for (const Placement& object : objects) {
        Bounds& box = object_bounds_.emplace_back();
        for (const MeshPart& part : scene.meshes[object.item].parts) {
            PlacedPart& placed = count < placed_.size() ? placed_[count] : placed_.emplace_back();
            ++count;
            if (placed.geometry != part.geometry || placed.transform != object.transform)
                placed = {part.geometry, object.transform, finite_bounds(*part.geometry, object.transform)};
            box.grow(placed.bounds);
        }
    }
    placed_.resize(count);
    return world_bounds(scene, objects, {});
}

Bounds KnownGeometry::world_bounds(const Scene& scene, const std::vector<Placement>& objects,
                                   std::span<const std::uint32_t> moved) {
    for (const std::uint32_t o : moved) {
        object_bounds_[o] = {};
        for (const MeshPart& part : scene.meshes[objects[o].item].parts)
            object_bounds_[o].grow(finite_bounds(*part.geometry, objects[o].transform));
    }
    Bounds box;
    for (const Bounds& own : object_bounds_) box.grow(own);
    return box;
}

} // namespace angara::engine
