#pragma once

#include <optional>
#include <string_view>

#include "angara/staging.h"
#include "scene/hull.h"

namespace angara::engine {

/// Degrees: from +Z towards +X, and above the horizon.
struct Bearing {
    double azimuth, elevation;
};

/// From where a model without a camera is seen.
inline constexpr Bearing three_quarters{35, 20};

dvec3 direction_of(const Bearing& bearing);

/// Right, up and back for a level camera. Looking straight down, -Z is at the top of the picture.
glm::dmat3 level_axes(const dvec3& backwards);

/// Makes the first camera of this name, or on a node of this name or path, the view. Throws an input error that lists
/// the names.
void choose_camera(Scene& scene, std::string_view name);

/// Whether the model is framed also where the scene has a view.
inline bool frames_anew(const Framing& aim) { return aim.elevation || aim.azimuth || aim.margin; }

/// An angle of a `Framing` or of `SkyOptions`, as it is rendered and as stored digests have it.
inline float staged_radians(double degrees) { return to_radians(std::fmod(degrees, 360)); }

/// Leaves the scene with a view: its own, changed by `aim`, or else one that shows the whole model from three quarters
/// and fills an image of this width over height. Existing nodes and cameras stay as they are. Throws an input error for
/// an impossible aim. The meshes of `subject` stand for the model.
void aim_camera(Scene& scene, const Framing& aim, double aspect, const Subject& subject);
inline void aim_camera(Scene& scene, const Framing& aim, double aspect) { aim_camera(scene, aim, aspect, scene); }

} // namespace angara::engine
