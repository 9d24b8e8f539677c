// Simple shapes with normals and UVs, centred on the origin unless noted. The closed ones are watertight.
#pragma once

#include <vector>

#include "scene/mesh.h"

namespace angara::engine {

/// A corner of a lathe's profile.
struct ProfileCorner {
    /// The distance from the Y axis, and the height.
    vec2 point;
    /// How far along each edge the corner is rounded off, up to the edge's middle. 0 leaves it sharp.
    float rounding = 0;
};

/// Turns a profile about the Y axis in `segments` steps. The front is on the right of the profile as it runs, so a
/// solid starts at the bottom of the axis, goes up its outside, and ends on the axis.
Geometry make_lathe(const std::vector<ProfileCorner>& profile, int segments);

Geometry make_sphere(float radius, int segments);
/// Along Y, with both caps.
Geometry make_cylinder(float bottom_radius, float top_radius, float height, float rounding, int segments);
/// Around Y.
Geometry make_torus(float radius, float tube_radius, int segments);
/// `rounding` is the radius of its edges.
Geometry make_box(const vec3& size, float rounding);

/// These two face +Y, with the top of a texture towards -Z.
Geometry make_plane(const vec2& size);
Geometry make_disc(float radius, int segments);

/// A plane as a square grid of vertices with these opacities, in rows along X that follow each other along Z. There are
/// at least 4, and their number is a square.
Geometry make_faded_plane(const vec2& size, const std::vector<float>& opacities);

/// A photographer's sweep: a floor, centred on the origin, that curves up into a wall at its -Z end.
Geometry make_backdrop(const vec3& size, float rounding);

} // namespace angara::engine
