#pragma once

#include <optional>
#include <string_view>

#include "scene/scene.h"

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

/// Makes the first camera of this name, or on a node of this name, the view. Throws an input error that lists the
/// names.
void choose_camera(Scene& scene, std::string_view name);

/// Changes to a view. Each may be given alone.
struct Aim {
    /// Without `look_at`, the camera turns to the centre of the model.
    std::optional<dvec3> look_from;
    /// Without `look_from`, the camera turns where it stands.
    std::optional<dvec3> look_at;
    /// Vertical, in radians. It makes the projection a perspective.
    std::optional<float> fov;
    /// Without `focus_distance`, the focus lies on `look_at`, else where the camera's own lens had it, else on the
    /// centre of the model.
    std::optional<float> aperture_radius;
    std::optional<float> focus_distance;
    /// Radians above the horizon, and from +Z towards +X.
    std::optional<float> elevation, azimuth;
    /// The share of the frame's width and height that stays free on each side; less than a half.
    std::optional<float> margin;

    /// Whether the model is framed also where the scene has a view.
    bool frames_anew() const { return elevation || azimuth || margin; }
};

/// Leaves the scene with a view: its own, changed by `aim`, or else one that shows the whole model from three quarters
/// and fills an image of this width over height. Existing nodes and cameras stay as they are. Throws an input error for
/// an impossible aim. The meshes of `subject` stand for the model.
void aim_camera(Scene& scene, const Aim& aim, double aspect, const Scene& subject);
inline void aim_camera(Scene& scene, const Aim& aim, double aspect) { aim_camera(scene, aim, aspect, scene); }

} // namespace angara::engine
