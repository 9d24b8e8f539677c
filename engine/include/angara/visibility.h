#pragma once

namespace angara {

/// As in Cycles. A ray that does not see an object passes through it, and gets none of its light.
struct RayVisibility {
    bool camera = true;
    bool shadow = true;       ///< Without it, an object casts no shadow.
    bool diffuse = true;      ///< Rays that a diffuse surface reflects.
    bool glossy = true;       ///< Rays that any other surface reflects, mirrors included.
    bool transmission = true; ///< Rays that a surface lets through, by refraction or diffusely.

    bool operator==(const RayVisibility&) const = default;
};

} // namespace angara
