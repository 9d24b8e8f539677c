// One framing for many frames. An envelope is a scene of a few points, to be the subject of `aim_camera`.
#pragma once

#include "scene/scene.h"

namespace angara::engine {

/// The boxes around the model over the whole of an animation, as `pose_scene` chooses it.
Scene animation_envelope(const Scene& scene, const std::optional<std::string>& animation);

/// What the model sweeps as it turns about the upright axis through `pivot`.
Scene turning_envelope(const Scene& scene, const dvec3& pivot);

/// Shows the model as if it had turned by `angle` radians about that axis, counter-clockwise from above. It is the
/// view, the lamps and the sky that turn, the other way, so no BVH changes.
void turn_table(Scene& scene, const dvec3& pivot, double angle);

/// The nodes that have one of these names or paths. Throws an input error for a name that none has.
std::vector<std::uint32_t> find_nodes(const Scene& scene, const std::vector<std::string>& names);

/// The scene with the meshes of these nodes and their descendants alone.
Scene only_nodes(Scene scene, const std::vector<std::uint32_t>& nodes);

/// Turns these nodes themselves, with their descendants, and leaves the rest where it is.
void turn_nodes(Scene& scene, const std::vector<std::uint32_t>& nodes, const dvec3& pivot, double angle);

} // namespace angara::engine
