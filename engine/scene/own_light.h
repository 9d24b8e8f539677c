// Whether a scene has light enough of its own, or is a model that needs a studio.
#pragma once

#include "scene/scene.h"

namespace angara::engine {

/// Whether the scene has a sky, a lamp or a surface that emits, however faint.
bool has_light(const Scene& scene);

/// Whether the scene has a sky, or its lamps and emitters show it: in one of its cameras or from some side, at rest or
/// in its animation, it mostly glows or is visibly lit. `exposure` is its own, in stops. The view that is chosen does
/// not matter.
bool lights_itself(const Scene& scene, float exposure = 0);

} // namespace angara::engine
