#pragma once

#include "controller/inputmap/steps.h"

namespace angara::engine {

/// GraphPoint of kernels/inputmap/point.cl.
struct GraphPoint {
    vec3 position{0}, object_position{0};
    /// Tangent, bitangent and normal.
    glm::mat3 basis{1};
    /// The change for a metre along the tangent, and along the bitangent.
    std::array<vec3, 2> object_gradient{};
    /// For each UV set.
    std::array<vec2, 2> uv{};
    std::array<std::array<vec2, 2>, 2> uv_gradient{};
};

/// Computes on the host what the generated source does on a device. Keep one for many points, on one thread.
class GraphEvaluator {
public:
    vec3 operator()(const Steps& steps, const GraphPoint& point);

private:
    std::vector<vec3> values_;
};

} // namespace angara::engine
