#pragma once

namespace angara {

/// How a strand follows its points. It always begins at the first and ends at the last.
enum class CurveBasis {
    /// Through every point, as Blender's hair does.
    catmull_rom,
    linear,
    /// Uniform and cubic, and pinned as in USD. It passes near the inner points.
    b_spline,
};

} // namespace angara
