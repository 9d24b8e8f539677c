#pragma once

#include <array>
#include <optional>

#include "angara/camera.h"
#include "viewer/logic/vectors.h"

namespace angara::viewer {

struct Ray {
    dvec3 origin, direction;

    dvec3 at(double distance) const { return origin + distance * direction; }
};

/// How far along `line` it comes nearest to `ray`; nothing where the two are close to parallel. Directions are units.
std::optional<double> nearest_along(const Ray& line, const Ray& ray);

/// A box that may be turned.
using Corners = std::array<dvec3, 8>;
/// Bit k of a corner's index says whether it is high on axis k.
Corners corners_of(const Box& box, const dmat4& transform);

/// A camera as a user steers it. A place in the frame runs from (0, 0) at the top left to (1, 1).
struct Viewpoint {
    /// From the transform of a camera's object.
    Viewpoint(const dmat4& to_world, const Camera& lens, double width_over_height, const dvec3& pivot_before_eye);

    dvec3 eye;
    /// Right, up and back.
    glm::dmat3 axes;
    /// As `Camera::resolved` gives it.
    Camera camera;
    double aspect;
    /// What it orbits and zooms towards, from the eye in its own axes.
    dvec3 pivot;

    dmat4 pose() const;
    /// Its axes, were it level: their up is the world's.
    glm::dmat3 level_axes() const;
    dvec3 to_local(const dvec3& point) const { return (point - eye) * axes; }
    /// The metres that the frame's height covers at this point.
    double span_at(const dvec3& local) const;

    /// Through the centre of the lens.
    Ray ray(const dvec2& place) const;
    /// The distances along such a ray between which the camera sees.
    dvec2 clipped_span(const Ray& through_lens) const;
    /// Nothing for a point behind the camera.
    std::optional<dvec2> project(const dvec3& point) const;

    /// Both take radians of a drag to the right and down, turn about the world's Y, and stop at its poles.
    void orbit(const dvec2& angles);
    void look_around(const dvec2& angles);
    /// The pivot follows a drag of so many frame heights to the right and down.
    void pan(const dvec2& drag);
    /// Makes things at the pivot this many times larger.
    void zoom(double factor);
    /// Along its own axes, in distances to the pivot.
    void fly(const dvec3& step);
    /// Fills the frame with a box, without turning, and orbits its centre from then on.
    void frame(const Corners& box);
};

} // namespace angara::viewer
