#pragma once

#include "viewer/logic/document.h"

namespace angara::viewer {

/// What a drag on the selection's handles does. `aim` waits for a click on a surface instead.
enum class Tool { move, turn, size, aim };

/// An object as it was when a drag began. Each call gives the change for the whole drag so far.
class Manipulation {
public:
    Manipulation(const Document& document, ObjectId object);

    /// Vectors and points are in the world.
    Change moved(const dvec3& offset) const;
    Change turned(const dvec3& centre, const dvec3& axis, double radians) const;
    /// Along one of its own axes, or all. A mesh is scaled about the middle of its underside. A lamp gets another size
    /// or cone, and a camera another field of view.
    Change sized(double factor, std::optional<int> axis = {}) const;
    /// Turns its -Z, the front of a lamp or camera, to a point that is not its own position.
    Change aimed(const dvec3& target) const;

private:
    Change transformed(const dmat4& in_world) const;

    ObjectId object_;
    dmat4 parent_, own_;
    std::optional<Box> box_;
    std::optional<Light> lamp_;
    std::optional<Camera> camera_;
    /// The radius that a lamp without one grows from.
    float least_radius_;
};

/// How many of its axes, from X on, an object can be sized along.
int sizable_axes(const Scene& scene, ObjectId object);

/// Whether the selection is a lamp or a camera.
bool can_aim(const Document& document);
/// Aims it at the surface at this place of the frame. Returns whether there is one.
bool aim_selection(Document& document, const dvec2& place);

} // namespace angara::viewer
