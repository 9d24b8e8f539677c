#pragma once

#include <optional>
#include <string_view>

#include "scene/scene.h"

namespace angara::engine {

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
    /// Radians above the horizon. It frames the model also where the scene has a view.
    std::optional<float> elevation;
};

/// Leaves the scene with a view: its own, changed by `aim`, or else one that shows the whole model from three quarters
/// and fills an image of this width over height. Existing nodes and cameras stay as they are. Throws an input error for
/// an impossible aim. The meshes of `subject` stand for the model.
void aim_camera(Scene& scene, const Aim& aim, double aspect, const Scene& subject);
inline void aim_camera(Scene& scene, const Aim& aim, double aspect) { aim_camera(scene, aim, aspect, scene); }

/// Lays a wide, matte shadow catcher just under the model. Returns false, and adds nothing, where there is no model or
/// the view lies below it. Aim the camera first, or the ground is framed too.
bool add_shadow_ground(Scene& scene, const Scene& subject);
inline bool add_shadow_ground(Scene& scene) { return add_shadow_ground(scene, scene); }

/// Whether the scene has a sky, a lamp or a surface that emits.
bool has_light(const Scene& scene);

/// Three grey soft boxes on a gradient, placed for the view of `aim_camera`. A white matte surface that faces the
/// brightest way returns a little less than 1.
Sky studio_sky();

} // namespace angara::engine
