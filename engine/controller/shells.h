// Finds the solids whose surface is made of several mesh parts, in one object or in several.
#pragma once

#include <compare>
#include <vector>

#include "controller/known_geometry.h"
#include "controller/rim.h"

namespace angara::engine {

/// One part of one placed object.
struct ObjectPart {
    std::uint32_t object = 0, part = 0;
    auto operator<=>(const ObjectPart&) const = default;
};

inline const MeshPart& mesh_part(const Scene& scene, const std::vector<Placement>& objects, const ObjectPart& which) {
    return scene.meshes[objects[which.object].item].parts[which.part];
}

/// Parts that are joined along their open edges, and bound one solid together.
struct Shell {
    std::vector<ObjectPart> parts;
    /// The material whose interior and index fill it: of those that have an interior, the one with the most area.
    std::uint32_t material = 0;
    /// In world space.
    Bounds bounds;
};

/// Remembers the rims of the geometries that it has seen.
class ShellFinder {
public:
    /// `known` has admitted the scene.
    std::vector<Shell> find(const Scene& scene, const std::vector<Placement>& objects, const KnownGeometry& known);

    /// Whether the last search met a solid that is open within its mesh, so that moving an object may close it.
    bool found_open_solid() const { return found_open_solid_; }

private:
    bool found_open_solid_ = false;
    WhileAlive<Rim> rims_;
};

} // namespace angara::engine
