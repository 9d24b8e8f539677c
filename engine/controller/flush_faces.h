// Finds, on the host, the faces that lie flush with a given one.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "controller/meshes.h"
#include "controller/shells.h"

namespace angara::engine {

/// A triangle in world space, counter-clockwise from the front.
struct Face {
    ObjectPart owner;
    std::array<dvec3, 3> corners;
    /// Unit, unless it has no area.
    dvec3 normal;
    /// At least those that kernels find for it; see `flush_tolerance`.
    double clearance = 0, modelling_error = 0, rounding = 0;

    bool has_area() const { return glm::dot(normal, normal) > 0.5; }
};

/// The widest gap at which two parallel faces are flush.
double flush_tolerance(const Face& a, const Face& b);

/// Whether the faces are parallel, and flush over some area.
bool are_flush(const Face& a, const Face& b);

/// It refers to its arguments.
class FlushFaces {
public:
    FlushFaces(const Scene& scene, const std::vector<Placement>& objects, const std::vector<std::uint32_t>& group_of,
               const CompiledMeshes& meshes);

    Face face(const ObjectPart& owner, std::size_t triangle) const;

    using Test = std::function<bool(const Face&)>;

    /// Whether some other face is flush with this one.
    bool any_flush(const Face& face) const;

    /// Whether faces for which `test` holds lie back to back with all of this one, judged at four points.
    bool is_covered(const Face& face, const Test& test) const;

    /// Whether faces lie back to back with the whole part, judged by some triangles from all over it.
    /// Once an instance is backed by its own mesh, later instances of the part are taken to be so too.
    bool is_backed(const ObjectPart& owner);

    /// By mesh and part: the first object that is backed by its own mesh.
    const std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>& self_backed() const { return self_backed_; }

    /// Follows the new transforms of these instances. Returns false once so many have moved that a new one is quicker.
    bool follow(std::span<const std::uint32_t> moved);

    /// Adds the objects outside the world's group whose boxes overlap this one.
    void add_instances_near(const Bounds& box, std::set<std::uint32_t>& objects) const;

private:
    Bounds box_of(std::uint32_t object) const;
    bool any_instance(const Bounds& box, const std::function<bool(std::uint32_t)>& test) const;
    bool any_near(const Bounds& box, const Test& test) const;
    bool any_in_group(std::uint32_t object, const Bounds& box, const Test& test) const;
    const CompiledGroup::Part& compiled(const ObjectPart& owner) const;

    const Scene& scene_;
    const std::vector<Placement>& objects_;
    const std::vector<std::uint32_t>& group_of_;
    const CompiledMeshes& meshes_;
    /// For each part of the world's group; and for each object, where its parts begin in its group.
    std::vector<ObjectPart> world_parts_;
    std::vector<std::uint32_t> first_part_;
    /// Over the objects that are not in the world's group.
    Bvh instances_;
    /// By object, the boxes of those that have moved since it was built.
    std::map<std::uint32_t, Bounds> moved_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> self_backed_;
};

} // namespace angara::engine
