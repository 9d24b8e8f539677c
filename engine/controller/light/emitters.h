// The device's form of each kind of light, and its bounds for the tree.
#pragma once

#include "controller/light/cluster.h"
#include "controller/light/lights.h"

namespace angara::engine {

/// `direction` is unit and points towards it. `angle` is its diameter. Its weight is its grey irradiance.
gpu::SunLight make_sun(const vec3& direction, const vec3& irradiance, float angle, std::uint32_t hidden_from,
                       std::uint32_t group);

/// The RAY_ kinds that do not see it.
std::uint32_t hidden_from(const Light& light);

/// For any light but a sun, and still without its profile and texture. Empty if it has lost its area or its direction.
std::optional<gpu::Lamp> make_lamp(const PlacedLight& placed);

/// Where a light shines. Zero if its transform leaves it no direction.
vec3 light_axis(const dmat4& transform);

/// Within a range whose sums and quotients stay finite and positive; 0 for no light, and for NaN.
float tree_intensity(const vec3& emission, double area);

/// The intensity is 0 for one that gives no light.
Cluster bound_lamp(const Light& light, const gpu::Lamp& lamp);
Cluster bound_triangle(const EmissiveTriangle& triangle);

/// Bounds that hold all along the light's track.
Cluster bound_sweep(const PlacedLight& placed, const gpu::Lamp& lamp);
Cluster bound_sweep(const EmissiveTriangle& triangle);

} // namespace angara::engine
