#include "controller/known_geometry.h"

#include <cmath>

#include <tbb/parallel_for.h>

#include "scene/curves.h"
#include "scene/validate.h"

namespace angara::engine {
namespace {

/// For as long as the shutter is open.
Bounds finite_bounds(const std::shared_ptr<const Geometry>& geometry, const dmat4& transform) {
    Bounds box;
    const auto add = [&](const std::vector<vec3>& positions) {
        for (const vec3& position : positions) {
            const vec3 point = transform_point(transform, position);
            if (std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z)) box.grow(point);
        }
    };
    if (geometry->is_round()) {
        add(*outline_of(geometry));
    } else {
        add(geometry->positions);
        for (const VertexKey& key : geometry->keys) add(key.positions);
    }
    return box;
}

} // namespace

void KnownGeometry::admit(const Scene& scene) {
    bounds_.sweep();
    std::unordered_set<const Geometry*> valid;
    for (const Mesh& mesh : scene.meshes) {
        for (const MeshPart& part : mesh.parts) {
            if (bounds_.find(part.geometry.get()) != nullptr) valid.insert(part.geometry.get());
        }
    }
    validate(scene, std::move(valid));

    for (const Mesh& mesh : scene.meshes) {
        for (const MeshPart& part : mesh.parts) {
            if (bounds_.find(part.geometry.get()) == nullptr)
                bounds_.add(part.geometry, finite_bounds(part.geometry, dmat4{1}));
        }
    }
}

Bounds KnownGeometry::bounds(const Mesh& mesh) const {
    Bounds box;
    for (const MeshPart& part : mesh.parts) box.grow(bounds(part));
    return box;
}

Bounds KnownGeometry::world_bounds(const Scene& scene, const std::vector<Placement>& objects) {
    std::vector<std::size_t> changed;
    std::size_t count = 0;
    for (const Placement& object : objects) {
        for (const MeshPart& part : scene.meshes[object.item].parts) {
            const PlacedPart& placed = count < placed_.size() ? placed_[count] : placed_.emplace_back();
            if (placed.geometry != part.geometry || placed.transform != object.transform) {
                changed.push_back(count);
                placed_[count] = {part.geometry, object.transform};
            }
            ++count;
        }
    }
    placed_.resize(count);
    tbb::parallel_for(std::size_t{0}, changed.size(), [&](std::size_t i) {
        PlacedPart& placed = placed_[changed[i]];
        placed.bounds = finite_bounds(placed.geometry, placed.transform);
    });

    object_bounds_.assign(objects.size(), {});
    for (std::size_t o = 0, next = 0; o < objects.size(); ++o) {
        for (std::size_t left = scene.meshes[objects[o].item].parts.size(); left > 0; --left)
            object_bounds_[o].grow(placed_[next++].bounds);
    }
    return world_bounds(scene, objects, {});
}

Bounds KnownGeometry::world_bounds(const Scene& scene, const std::vector<Placement>& objects,
                                   std::span<const std::uint32_t> moved) {
    for (const std::uint32_t o : moved) {
        object_bounds_[o] = {};
        for (const MeshPart& part : scene.meshes[objects[o].item].parts)
            object_bounds_[o].grow(finite_bounds(part.geometry, objects[o].transform));
    }
    Bounds box;
    for (const Bounds& own : object_bounds_) box.grow(own);
    return box;
}

} // namespace angara::engine
