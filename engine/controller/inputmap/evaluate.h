// Runs graphs on the host, with the code that devices run.
#pragma once

#include <functional>

#include "controller/inputmap/program.h"
#include "shared/nodes/node.h"
#include "shared/ray_kind.h"

namespace angara::engine {

using nodes::GraphPoint;

/// What a graph reads besides its point.
struct GraphSurroundings {
    nodes::GraphCamera camera{vec3{0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {1, 1, 0, 0}, false};
    nodes::GraphObject object{vec3{1}, vec3{0}, vec3{0}, 0};
    /// By its name, at the point. Without it, all are missing.
    std::function<vec4(const std::string&)> attribute;
};

/// At the origin of an object that is not transformed, on a surface that faces +Z and is seen from there.
GraphPoint plain_point();

/// The program's last output.
vec3 evaluate_graph(const GraphProgram& program, GraphPoint point, const GraphSurroundings& surroundings = {});

} // namespace angara::engine
