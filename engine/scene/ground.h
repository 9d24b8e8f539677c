// The shadow catcher that is laid under a model. The meshes of `subject` stand for the model.
#pragma once

#include "scene/hull.h"

namespace angara::engine {

/// Lays a matte shadow catcher just under the model. In the product studio, whose sky has a floor of its own, it is
/// white and fades away around the model, and the shadow with it; under any other light it is grey and wide. Returns
/// false, and adds nothing, where there is no model or the view lies below it. Aim the camera first, or the ground is
/// framed too.
bool add_shadow_ground(Scene& scene, const Subject& subject);
inline bool add_shadow_ground(Scene& scene) { return add_shadow_ground(scene, scene); }

/// What a framing must show of a model in the product studio: the model, and its shadow as far as that can be seen.
Scene with_room_for_shadow(const Subject& subject);

} // namespace angara::engine
