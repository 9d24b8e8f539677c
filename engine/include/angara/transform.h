// Space is right-handed, with Y up and lengths in metres. Angles are in degrees.
#pragma once

#include <array>

namespace angara {

/// Vertex data and colours. Arrays of these are tightly packed floats.
struct Vec2 {
    float x = 0, y = 0;
    bool operator==(const Vec2&) const = default;
};

struct Vec3 {
    float x = 0, y = 0, z = 0;
    bool operator==(const Vec3&) const = default;
};

struct Vec4 {
    float x = 0, y = 0, z = 0, w = 0;
    bool operator==(const Vec4&) const = default;
};

/// A place or an offset, precise also far from the origin.
struct Point {
    double x = 0, y = 0, z = 0;
    bool operator==(const Point&) const = default;
};

/// Along the axes.
struct Box {
    Point low, high;
};

/// An affine transform; by default, the identity.
struct Transform {
    /// Applied to the column (x, y, z, 1), so each row ends with the translation.
    std::array<std::array<double, 4>, 3> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

    static Transform translation(const Point& offset);
    static Transform scale(double x, double y, double z);
    /// Counter-clockwise, seen from the tip of the axis. Throws an input error for an axis without length.
    static Transform rotation(const Point& axis, double degrees);
    /// Stands at `from` and turns -Z, the front of cameras and lamps, to `target`. Throws an input error where the two
    /// are the same.
    static Transform look_at(const Point& from, const Point& target, const Point& up = {0, 1, 0});

    /// Applies `first`, and then this one.
    Transform operator*(const Transform& first) const;
    bool operator==(const Transform&) const = default;
};

} // namespace angara
