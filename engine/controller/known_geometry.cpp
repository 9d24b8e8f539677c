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
    Bounds box;
    std::size_t count = 0;
    for (const Placement& object : objects) {
        for (const MeshPart& part : scene.meshes[object.item].parts) {
            PlacedPart& placed = count < placed_.size() ? placed_[count] : placed_.emplace_back();
            ++count;
            if (placed.geometry != part.geometry || placed.transform != object.transform)
                placed = {part.geometry, object.transform, finite_bounds(*part.geometry, object.transform)};
            box.grow(placed.bounds);
        }
    }
    placed_.resize(count);
    return box;
}

} // namespace angara::engine
