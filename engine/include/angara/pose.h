// What animations drive, and a moment of them.
#pragma once

#include <string>

namespace angara {

enum class Interpolation { step, linear, cubic };

enum class Animated {
    /// Of an object: 3 numbers, a quaternion (x, y, z, w), and 3 numbers.
    translation,
    rotation,
    scale,
    /// One number for each morph target of an object.
    weights,
    /// Of an object's camera, in degrees.
    fov,
    /// Of an object's lamp: its colour times its intensity, as 1 or 3 numbers.
    emission,
    /// A material input's value, or its texture's factor, as 1 or 3 numbers.
    input,
    /// One number for an object: at 0 it is left out, with those below it.
    visibility,
    /// Of a material input's texture, as in KHR_texture_transform: 2 numbers, an angle in degrees, and 2 numbers.
    uv_offset,
    uv_rotation,
    uv_scale,
};

struct AnimationDescription {
    std::string name;
    /// In seconds.
    double duration = 0;
    /// Whether it plays where none is named.
    bool is_default = false;
};

/// A moment of a scene's animation.
struct Pose {
    /// In seconds.
    double time = 0;
    /// Where empty, every animation plays that drives nothing which an earlier one does.
    std::string animation;
    /// The shutter is open for this fraction of a frame, around `time`; 0 means no motion blur.
    double shutter = 0;
    /// What a frame is, for `shutter` and the AOV "motion".
    double fps = 24;
};

} // namespace angara
