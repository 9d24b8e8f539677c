#pragma once

#include <optional>
#include <string>
#include <vector>

namespace angara {

/// Both ends are included.
struct FrameRange {
    int first = 0, last = 0, step = 1;

    /// No frame's number, no step and no turntable is larger.
    static constexpr int limit = 10'000'000;

    int count() const { return (last - first) / step + 1; }
};

/// Which frames to make of a scene. By default, one still.
struct SequenceOptions {
    /// Plays the animation; frame N is at N / `fps` seconds.
    std::optional<FrameRange> frames;
    double fps = 24;
    /// Without one, every animation plays that drives nothing which an earlier one does.
    std::optional<std::string> animation;
    /// Without `frames`, all of `animation` rather than its frame 0. A video, or a "#" in the first output, implies it.
    bool whole_animation = false;
    /// The fraction of a frame for which the shutter is open; 0 means no motion blur.
    double shutter = 0;
    /// The views of a full turn, of which `frames` may choose some. Only a named animation plays with it.
    std::optional<int> turntable;
    /// The names or paths of the objects that turn, while all else stays. Without any, the whole model turns.
    std::vector<std::string> turned;
    /// The name of a set of materials, or "all".
    std::optional<std::string> variant;
    /// A USD stage plays at its own rate, unless this is set or `fps` is not 24.
    bool forces_fps = false;

    bool has_frames() const { return frames || animation || turntable; }
};

} // namespace angara
