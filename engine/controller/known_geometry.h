// What takes a pass over all vertices to learn, and holds for as long as a geometry lives.
#pragma once

#include <span>

#include "base/while_alive.h"
#include "controller/objects.h"
#include "scene/scene.h"

namespace angara::engine {

/// The geometries of the scenes that were valid.
class KnownGeometry {
public:
    /// Validates the scene, but for the geometries that are known, and learns the others.
    void admit(const Scene& scene);

    /// Around the finite vertices of a mesh of that scene, in its own space.
    Bounds bounds(const Mesh& mesh) const;
    const Bounds& bounds(const MeshPart& part) const { return bounds_.at(part.geometry.get()); }

    /// As `scene_bounds`. It visits only the vertices of objects that differ from those of the last call.
    Bounds world_bounds(const Scene& scene, const std::vector<Placement>& objects);
    /// The same, where only these objects have moved since the last call.
    Bounds world_bounds(const Scene& scene, const std::vector<Placement>& objects,
                        std::span<const std::uint32_t> moved);

private:
    struct PlacedPart {
        std::shared_ptr<const Geometry> geometry;
        dmat4 transform{1};
        Bounds bounds;
    };

    WhileAlive<Bounds> bounds_;
    std::vector<PlacedPart> placed_;
    std::vector<Bounds> object_bounds_;
};

} // namespace angara::engine
