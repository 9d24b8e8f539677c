#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "angara/scene.h"

namespace angara {

namespace detail {
struct PickerState;
}

/// Where a ray meets a surface.
struct SurfaceHit {
    ObjectId object{};
    /// Into the object's `Scene::instances`, or 0 without any; and into its `Scene::mesh_parts`.
    std::size_t instance = 0, part = 0;
    Point point;
};

/// Finds surfaces and boxes in a scene as it is rendered, without a device. It keeps the box around each mesh of one
/// scene, and is quick for that scene after any edit. It never changes, and copies share the boxes.
class Picker {
public:
    /// Reads every vertex.
    explicit Picker(const Scene& scene);

    /// The nearest surface on a ray. The ray passes objects that the camera does not see, and where its opacity cuts
    /// the surface out, or makes it more than half transparent. There is no tree: each triangle of a mesh whose box it
    /// meets is tested, on all cores.
    std::optional<SurfaceHit> pick(const Scene& scene, const Point& origin, const Point& direction) const;

    /// A box around the meshes of an object and of those below it, in the object's own space; without an object, around
    /// all. Nothing where there is no mesh. It holds the meshes' boxes, and so may be wider than they are.
    std::optional<Box> bounds(const Scene& scene, std::optional<ObjectId> id = {}) const;
    /// Around the object's own mesh, before its transform and instances.
    std::optional<Box> mesh_bounds(const Scene& scene, ObjectId id) const;

private:
    friend struct detail::Access;
    std::shared_ptr<const detail::PickerState> state_;
};

} // namespace angara
