#pragma once

#include <memory>
#include <optional>
#include <span>

#include "scene/surface_point.h"

struct RTCSceneTy;

namespace angara::engine {

/// Finds what rays hit, on the host. It is quick to build, and exact to about 1e-5 of the scene's size.
class RayCaster {
public:
    /// `bounds` holds the parts, which must outlive it. Throws `std::bad_alloc`.
    RayCaster(std::span<const PlacedPart> parts, const Bounds& bounds);

    /// The nearest surface along a unit direction that `stops` accepts, if it is nearer than `reach`. A surface at the
    /// origin does not count.
    std::optional<SurfacePoint> cast(const dvec3& origin, const dvec3& direction, double reach,
                                     bool (*stops)(const SurfacePoint&)) const;

private:
    std::span<const PlacedPart> parts_;
    /// The tree holds the scene about its centre and in units of its diagonal, where floats are precise.
    dvec3 centre_;
    double size_;
    std::shared_ptr<RTCSceneTy> tree_;
};

} // namespace angara::engine
